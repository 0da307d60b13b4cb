package dev.tarn.iceberg.upkeep.commit;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * Lists one table again and again, and reads each manifest once. It reads with Iceberg's own specs,
 * because Iceberg finds the entries to remove by the partition values that it reads.
 */
public final class ManifestCache {

  private Map<Key, List<? extends Listed>> entries = Map.of();

  /**
   * A manifest's entries inherit from its place in a list, and take their types from the schema.
   */
  private record Key(String path, long sequence, @Nullable Long firstRowId, int schemaId) {

    static Key of(ManifestFile manifest, LoadedTable table) {
      return new Key(
          manifest.path(),
          manifest.sequenceNumber(),
          manifest.firstRowId(),
          table.metadata().currentSchemaId());
    }
  }

  /** Lists the current snapshot, and forgets the manifests that it lacks. */
  public LiveFiles list(LoadedTable table) {
    Snapshot head = table.head();
    List<ManifestFile> manifests = head == null ? List.of() : head.allManifests(table.io());
    List<List<? extends Listed>> read =
        TableFiles.mapInParallel(manifests, manifest -> entriesOf(manifest, table));
    Map<Key, List<? extends Listed>> current = new HashMap<>();
    List<ListedFile> data = new ArrayList<>();
    List<ListedDelete> deletes = new ArrayList<>();
    for (int i = 0; i < manifests.size(); i++) {
      current.put(Key.of(manifests.get(i), table), read.get(i));
      for (Listed file : read.get(i)) {
        if (file instanceof ListedFile rows) {
          data.add(rows);
        } else {
          deletes.add((ListedDelete) file);
        }
      }
    }
    entries = current;
    return new LiveFiles(data, deletes);
  }

  /** Like {@link TableView#files}, so with the partition values of dropped columns. */
  public List<? extends Listed> restoredEntriesOf(ManifestFile manifest, LoadedTable table) {
    PartitionSpec spec = table.metadata().spec(manifest.partitionSpecId());
    return TableView.hasColumns(table.metadata().schema(), spec)
        ? entriesOf(manifest, table)
        : table.view().files(manifest, table.view().specs());
  }

  private List<? extends Listed> entriesOf(ManifestFile manifest, LoadedTable table) {
    List<? extends Listed> known = entries.get(Key.of(manifest, table));
    return known != null ? known : table.view().files(manifest, table.metadata().specsById());
  }
}
