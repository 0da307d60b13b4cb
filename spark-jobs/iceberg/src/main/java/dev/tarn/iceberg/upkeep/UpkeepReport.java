package dev.tarn.iceberg.upkeep;

import org.jspecify.annotations.Nullable;

/**
 * What upkeep did to one table, or would do.
 *
 * @param filesRewritten the data files that were replaced or dropped
 * @param deferred why some of the work is left; null if all is done that was due at the start
 */
public record UpkeepReport(
    FileTotals before,
    FileTotals after,
    long filesRewritten,
    long deleteFilesDropped,
    long bytesWritten,
    int commits,
    @Nullable String deferred) {

  static UpkeepReport unchanged(FileTotals totals, @Nullable String deferred) {
    return new UpkeepReport(totals, totals, 0, 0, 0, 0, deferred);
  }

  public boolean hasWork() {
    return commits > 0 || deferred != null;
  }
}
