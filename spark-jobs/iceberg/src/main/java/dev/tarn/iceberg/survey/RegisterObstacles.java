package dev.tarn.iceberg.survey;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.TableFailure;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Finds reasons why REGISTER cannot work on a table, without writing anything. */
final class RegisterObstacles {
  private RegisterObstacles() {}

  /** What stands in the way of REGISTER, or null if nothing shows. */
  static @Nullable String obstacle(LoadedTable table) {
    String noTags = table.whyNoTags();
    if (noTags != null) {
      return noTags;
    }
    return isConfined(table)
        ? "the table's credentials do not reach the folder beside its own, as happens when a catalog gives credentials per table."
        : null;
  }

  /** Asks for a missing file beside the table. Credentials for one table get a refusal. */
  private static boolean isConfined(LoadedTable table) {
    // The table is a whole bucket, so a folder beside it would be somebody else's bucket.
    if (new Path(table.metadata().location()).depth() == 0) {
      return false;
    }
    String beside =
        LocationUtil.stripTrailingSlash(table.metadata().location()) + "_cow/tarn-survey";
    try {
      boolean unused = table.io().newInputFile(beside).exists();
      return false;
    } catch (RuntimeException e) {
      if (TableFailure.of(e).code().isRetryable()) {
        throw e;
      }
      return true;
    }
  }
}
