package dev.tarn.iceberg.upkeep;

import dev.tarn.iceberg.deletes.index.IndexFolder;
import dev.tarn.iceberg.deletes.index.IndexRules;
import dev.tarn.iceberg.deletes.index.KeyIndex;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.upkeep.commit.UpkeepFiles;
import dev.tarn.iceberg.upkeep.expiry.Expiry;
import java.util.Set;
import org.apache.hadoop.fs.FSError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The key index that upkeep keeps in a table's own folder. */
final class UpkeepIndex {
  private static final Logger LOG = LoggerFactory.getLogger(UpkeepIndex.class);

  /** A larger backlog suggests that upkeep is too rare for an index to pay. */
  private static final long ROWS_PER_DELETED_KEY = 100;

  /** The index may then take about a quarter of maxBytes. */
  private static final long BUDGET_PER_ROW = 40;

  private UpkeepIndex() {}

  static KeyIndex of(FileWorkers workers, LoadedTable table, long maxBytes) {
    long maxRows = Expiry.isAllowed(table.metadata()) ? maxBytes / BUDGET_PER_ROW : 0;
    return new KeyIndex(
        workers,
        table.view(),
        table.view(),
        new IndexRules(false, UpkeepFiles.prefix(table), Set.of(), maxRows, ROWS_PER_DELETED_KEY));
  }

  /** Deletes what killed runs indexed from snapshots that have expired, as in an erasure. */
  static void deleteStrays(LoadedTable table) {
    try {
      IndexFolder.of(table.view())
          .deleteStrays(
              file -> {
                Long read = UpkeepFiles.snapshotRead(file, table);
                return read != null && table.metadata().snapshot(read) == null;
              });
    } catch (RuntimeException | FSError e) {
      LOG.warn(
          "Cannot tidy the key index of {}: {}", table.name(), TableFailure.of(e).getMessage());
    }
  }
}
