package dev.tarn.iceberg.watch;

import dev.tarn.contract.watch.Refs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.errors.TableFailure;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept of a source between two polls, for the followers of one branch and list of tags.
 *
 * @param version null if the catalog has no such table, and so is the uuid
 * @param absence why there is no version
 * @param lastWrite stands for the newest commit of a writer; null if its history has none
 * @param hasBranch false if the table lacks the branch
 * @param mergeOnRead false also if no pair needs to know, since finding out may read a file
 */
record Head(
    @Nullable String uuid,
    @Nullable String version,
    @Nullable String absence,
    @Nullable String lastWrite,
    boolean hasBranch,
    boolean mergeOnRead,
    boolean madeByTarn) {
  static Head of(LoadedTable loaded, Refs refs, boolean inWholeSchema) {
    LoadedTable table = onBranch(loaded, refs);
    boolean madeByTarn = SourceTables.isMadeByTarn(table);
    return new Head(
        table.uuid(),
        SourceVersion.of(table, SourceVersion.tagsOf(table.metadata(), refs.tags())),
        null,
        lastWrite(table),
        SourceVersion.isOnBranch(table),
        inWholeSchema && !madeByTarn && table.isMergeOnRead(),
        madeByTarn);
  }

  static LoadedTable onBranch(LoadedTable table, Refs refs) {
    return refs.branch() == null ? table : table.at(refs.branch());
  }

  static Head absent(TableFailure why) {
    return new Head(null, null, why.getMessage(), null, false, false, false);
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
