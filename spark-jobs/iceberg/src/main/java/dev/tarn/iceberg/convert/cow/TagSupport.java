package dev.tarn.iceberg.convert.cow;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;

/** Refuses the two things that set tags, pins and copied tags, on a table that takes none. */
public final class TagSupport {
  private TagSupport() {}

  public static void requireForPins(LoadedTable source) {
    String noTags = source.whyNoTags();
    if (noTags != null) {
      throw ErrorCode.UNSUPPORTED_CATALOG.because(
          "REGISTER keeps the source's files by a tag, and %s Use the MIRROR method, which only reads the source."
              .formatted(noTags));
    }
  }

  public static TableFailure cannotCopy(String whyNoTags) {
    return ErrorCode.UNSUPPORTED_CATALOG.because(
        whyNoTags + " Give tags default, or choose another cowCatalog.");
  }
}
