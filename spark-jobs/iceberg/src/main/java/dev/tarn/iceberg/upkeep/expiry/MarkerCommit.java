package dev.tarn.iceberg.upkeep.expiry;

import dev.tarn.iceberg.table.catalog.CommitOutcome;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.upkeep.commit.UpkeepFiles;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;

/** Commits snapshots that change no data or delete file. */
public final class MarkerCommit {
  private MarkerCommit() {}

  /**
   * Builds the snapshots on the table as it is, and again whenever a writer gets in between.
   * Iceberg does not commit them, because after a failure it would delete files without knowing
   * whether the commit had landed.
   */
  public static void run(
      LakeCatalog catalog, LoadedTable table, BiConsumer<LoadedTable, Transaction> build) {
    catalog
        .commits()
        .retrying(
            catalog.reload(table),
            now -> {
              BaseTransaction draft = draftOf(now);
              build.accept(now, draft);
              List<Snapshot> added =
                  draft.currentMetadata().snapshots().stream()
                      .filter(snapshot -> now.metadata().snapshot(snapshot.snapshotId()) == null)
                      .toList();
              if (!added.isEmpty()) {
                CommitOutcome outcome =
                    catalog.commits().addSnapshot(now, draft.currentMetadata(), added.get(0));
                if (outcome.didNotLand()) {
                  TableFiles.delete(
                      added.stream()
                          .flatMap(snapshot -> TableFiles.ownMetadata(snapshot, now.io()).stream())
                          .toList(),
                      now.io());
                }
                outcome.requireLanded();
              }
              return now;
            });
  }

  /**
   * Returns where a manifest of such a snapshot goes. An erasure finds those of a killed run by
   * name.
   */
  public static String metadataFile(LoadedTable table, String name) {
    return table.operations().metadataFileLocation(UpkeepFiles.prefix(table) + name);
  }

  private static BaseTransaction draftOf(LoadedTable table) {
    TableOperations unchanging =
        new StaticTableOperations(table.metadata(), table.io(), table.view().locations()) {
          @Override
          public String metadataFileLocation(String name) {
            return metadataFile(table, name);
          }
        };
    return (BaseTransaction) Transactions.newTransaction(table.name().toString(), unchanging);
  }
}
