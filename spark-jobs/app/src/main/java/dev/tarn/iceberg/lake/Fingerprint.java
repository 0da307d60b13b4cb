package dev.tarn.iceberg.lake;

import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.FileScanTask;

/** Short digests that stored formats hold. What goes into them must not change. */
public final class Fingerprint {
  private Fingerprint() {}

  public static String of(String text) {
    return DigestUtils.sha256Hex(text).substring(0, 24);
  }

  /** Differs whenever other deletes apply to the file. Deletion vectors share a location. */
  public static String ofDeletes(FileScanTask task) {
    List<String> deletes =
        task.deletes().stream()
            .map(delete -> delete.location() + "#" + delete.contentOffset())
            .sorted()
            .toList();
    return of(String.join("\n", deletes));
  }
}
