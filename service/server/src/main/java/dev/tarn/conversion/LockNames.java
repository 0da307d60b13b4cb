package dev.tarn.conversion;

import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.security.Hashes;
import java.util.Locale;

/**
 * The names by which jobs on one CoW table wait for each other. A job on a whole schema also waits
 * for those on its tables.
 */
public final class LockNames {
  private LockNames() {}

  public static String table(TableName table) {
    return "iceberg-table:" + Hashes.sha256(table.key());
  }

  public static String schema(String catalog, Namespace schema) {
    return "iceberg-schema:"
        + Hashes.sha256((Namespace.quote(catalog) + "." + schema).toLowerCase(Locale.ROOT));
  }
}
