package dev.tarn.iceberg.watch;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.errors.TableFailure;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept of a source between two polls.
 *
 * @param version null if the catalog has no such table
 * @param absence why there is no version
 * @param lastWrite stands for the newest commit of a writer; null if its history has none
 * @param mergeOnRead false also if no pair needs to know, since finding out may read a file
 */
record Head(
    @Nullable String version,
    @Nullable String absence,
    @Nullable String lastWrite,
    boolean mergeOnRead,
    boolean madeByTarn) {
  static Head of(LoadedTable table, boolean inWholeSchema) {
    boolean madeByTarn = SourceTables.isMadeByTarn(table);
    return new Head(
        SourceVersion.of(table),
        null,
        lastWrite(table),
        inWholeSchema && !madeByTarn && table.isMergeOnRead(),
        madeByTarn);
  }

  static Head absent(TableFailure why) {
    return new Head(null, why.getMessage(), null, false, false);
  }

  /** False for a compaction and for Tarn's own commits, which change no row. */
  static boolean isWrite(@Nullable Snapshot snapshot) {
    return snapshot == null
        || snapshot.summary() == null
        || !(DataOperations.REPLACE.equals(snapshot.operation())
            || snapshot.summary().containsKey(SourceTables.UPKEEP_MARK));
  }

  private static @Nullable String lastWrite(LoadedTable table) {
    Snapshot snapshot = table.head();
    while (snapshot != null && !isWrite(snapshot)) {
      snapshot =
          snapshot.parentId() == null ? null : table.metadata().snapshot(snapshot.parentId());
    }
    return snapshot == null ? null : table.uuid() + "/" + snapshot.snapshotId();
  }
}
