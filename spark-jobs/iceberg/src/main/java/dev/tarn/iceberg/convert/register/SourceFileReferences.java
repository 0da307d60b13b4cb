package dev.tarn.iceberg.convert.register;

import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Tells whether a mirror that was a REGISTER table still refers to files of the source. */
final class SourceFileReferences {
  private SourceFileReferences() {}

  /**
   * Whether any snapshot names a file outside the table's folder. An entry that is marked as
   * deleted counts, since purges and Iceberg's expiry delete its file too.
   */
  static boolean existIn(LoadedTable cow) {
    TableMetadata table = cow.metadata();
    List<Snapshot> unsure = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      SyncMarker marker = SyncMarker.of(snapshot);
      if (marker == null) {
        unsure.add(snapshot);
      } else if (marker.extraBytes() < Snapshots.totalBytes(snapshot)) {
        return true;
      } else if (!marker.pins().tags().isEmpty()) {
        unsure.add(snapshot);
      }
    }
    List<String> named =
        TableFiles.flatMapInParallel(
            List.copyOf(TableFiles.manifests(unsure, cow.io())),
            manifest ->
                StoredEntry.readAll(manifest, cow.io()).stream()
                    .map(StoredEntry::location)
                    .toList());
    return named.stream().anyMatch(file -> !TableFiles.isWithin(file, table.location()));
  }
}
