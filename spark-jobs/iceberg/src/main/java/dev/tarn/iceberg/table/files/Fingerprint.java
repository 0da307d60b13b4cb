package dev.tarn.iceberg.table.files;

import dev.tarn.contract.conversion.TableName;
import org.apache.commons.codec.digest.DigestUtils;

/** Short digests. They are stored in tables, so their inputs must not change. */
public final class Fingerprint {
  private Fingerprint() {}

  public static String of(String text) {
    return DigestUtils.sha256Hex(text).substring(0, 24);
  }

  /** Twelve hex digits, for the names of files and tags. */
  public static String shortOf(String text) {
    return of(text).substring(12);
  }

  /** The catalog is left out: each engine may know it by another name. */
  public static String of(TableName name) {
    return shortOf(name.schema() + "/" + name.table());
  }
}
