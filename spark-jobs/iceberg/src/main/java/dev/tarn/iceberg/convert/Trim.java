package dev.tarn.iceberg.convert;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.LeftOutFolders;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.mirror.OldSchemas;
import dev.tarn.iceberg.convert.register.SourcePins;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.convert.trim.EmptyFolders;
import dev.tarn.iceberg.convert.trim.History;
import dev.tarn.iceberg.convert.trim.Sweep;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.Snapshot;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last step of a sync: removes old snapshots, and frees the files and pins that nothing needs.
 */
record Trim(SyncRun run, SourcePins pins, ResultBuilder result) {
  private static final Logger LOG = LoggerFactory.getLogger(Trim.class);

  /** Whether an up-to-date table has snapshots or pins to remove, or options to store. */
  boolean isDue() {
    CowTable base = run.base();
    return !run.options().dryRun()
        && (base.named().dropsHistory()
            || !base.withOptions(base.metadata()).changes().isEmpty()
            || History.hasExpired(base.metadata(), base)
            || OldSchemas.areDue(base)
            || pins.anyUnused());
  }

  /** Records the table in the result without trimming it. */
  void skip() {
    LoadedTable cow = run.base().table();
    result.recordTable(
        run, pins, cow, requireNonNull(cow.head()), requireNonNull(run.base().lastMarker()));
  }

  /**
   * Returns the trimmed table. It must have been loaded after the sync's snapshot was published.
   */
  LoadedTable removeUnused(LoadedTable cow, Snapshot shown, SyncMarker marker, Runnable onTrimmed) {
    pins.requireKept(marker, cow);
    LoadedTable trimmed = cow;
    try {
      trimmed = History.trim(run.catalog(), cow, run.base());
      onTrimmed.run();
      TableFolder folder = new TableFolder(trimmed, run.base().files());
      trimmed = pins.release(cow, trimmed, folder.neverCreated());
      if (!new Sweep(folder).afterSync(run.base().ownership(), run.base().named().dropsHistory())) {
        run.notes()
            .add(
                "Unused files in %s could not be deleted. A later sync tries again."
                    .formatted(folder.location()));
      }
      if (new LeftOutFolders(run.base()).wereEmptied(cow, trimmed)) {
        EmptyFolders.delete(trimmed, SparkSession.active());
      }
      trimmed = OldSchemas.remove(run.catalog(), trimmed, run.base());
      reportLeftovers(folder, trimmed);
    } catch (RuntimeException | FSError e) {
      if (TableFailure.of(e).code() == ErrorCode.STORAGE_FULL) {
        throw e;
      }
      // The table is right whether or not this works.
      LOG.warn("Cannot trim {}", run.base().name(), e);
      run.notes()
          .add(
              "Old snapshots were not trimmed, and the next sync tries again: "
                  + TableFailure.of(e).getMessage());
    }
    result.recordTable(run, pins, trimmed, shown, marker);
    return trimmed;
  }

  /** Trims before publishing, to free a full disk. Returns whether it removed anything. */
  boolean makeRoom() {
    LoadedTable trimmed =
        run.options().dryRun() ? null : History.makeRoom(run.catalog(), run.base());
    if (trimmed != null) {
      pins.release(run.base().table(), trimmed, Set.of());
    }
    return trimmed != null;
  }

  private void reportLeftovers(TableFolder folder, LoadedTable cow) {
    // A table of the same name in the source's catalog has pins of its own.
    boolean sameCatalog = cow.name().catalog().equals(run.base().source().name().catalog());
    Leftovers leftovers =
        new Leftovers(
            folder.withEarlierFolders(),
            sameCatalog ? List.of(pins.of(cow).leftovers()) : List.of());
    result.leftovers(leftovers.describe());
    if (!leftovers.isEmpty() && run.base().table().head() == null) {
      run.notes()
          .add(
              "An earlier table of this name left files or pins. They stay, in case it was renamed. If it was dropped, drop with onlyLeftovers.");
    }
  }
}
