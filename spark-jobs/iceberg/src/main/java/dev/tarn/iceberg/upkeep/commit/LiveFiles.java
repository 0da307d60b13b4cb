package dev.tarn.iceberg.upkeep.commit;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.ManifestCache;
import dev.tarn.iceberg.table.files.ManifestEntries;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;

/** The manifest entries of a table's current snapshot. */
public record LiveFiles(List<ListedFile> data, List<ListedDelete> deletes) {

  /**
   * Reads with Iceberg's own specs, because Iceberg finds the entries to remove by the partition
   * values that it reads.
   */
  public static LiveFiles of(LoadedTable table, ManifestCache cache) {
    Snapshot head = table.head();
    List<Listed> all =
        cache.list(
            ManifestEntries.manifestsOf(head, table.io()),
            table.view(),
            table.metadata().specsById());
    return new LiveFiles(Listed.only(ListedFile.class, all), Listed.only(ListedDelete.class, all));
  }

  /** Lists a table without the statistics of its data files, which take most of the memory. */
  public static LiveFiles outlineOf(LoadedTable table) {
    Snapshot head = table.head();
    TableView view = table.view();
    Map<Integer, PartitionSpec> specs = view.specs();
    return new LiveFiles(
        TableFiles.flatMapInParallel(
            ManifestEntries.manifestsOf(head, ManifestContent.DATA, table.io()),
            manifest ->
                view.dataFiles(manifest, specs).stream()
                    .map(ListedFile::withoutStatistics)
                    .toList()),
        view.deleteFiles(head));
  }

  /** Returns the data files by location. Fails the table if it lists one twice. */
  public Map<String, ListedFile> byLocation() {
    Map<String, ListedFile> files = new HashMap<>();
    for (ListedFile file : data) {
      if (files.put(file.location(), file) != null) {
        throw file.listedTwice();
      }
    }
    return files;
  }
}
