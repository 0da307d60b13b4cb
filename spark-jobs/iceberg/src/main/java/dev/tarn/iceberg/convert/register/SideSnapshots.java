package dev.tarn.iceberg.convert.register;

import dev.tarn.iceberg.table.files.TableFiles;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * Cleans up the snapshots that earlier releases added to the source, on no branch. Those of Tarn's
 * format 1 also list the CoW table's copies, which lie in the source's folder.
 */
final class SideSnapshots {
  /** The summary key of a side snapshot. Its value is the name of the snapshot's tag. */
  private static final String PIN = "tarn.side-snapshot-pin";

  private SideSnapshots() {}

  /**
   * Returns the side snapshots of these tags that nothing else refers to. One whose parent has
   * expired is left to the owner's next expiry: it may be the last to list some source files, and
   * Tarn deletes only what it wrote.
   */
  static List<Snapshot> removable(TableMetadata source, Collection<String> releasedTags) {
    Set<Long> referred = new HashSet<>();
    source.refs().values().forEach(ref -> referred.add(ref.snapshotId()));
    source.snapshotLog().forEach(entry -> referred.add(entry.snapshotId()));
    source.snapshots().forEach(snapshot -> referred.add(snapshot.parentId()));
    return source.snapshots().stream()
        .filter(snapshot -> isSide(snapshot) && releasedTags.contains(snapshot.summary().get(PIN)))
        .filter(snapshot -> !referred.contains(snapshot.snapshotId()))
        .filter(snapshot -> source.snapshot(snapshot.parentId()) != null)
        .toList();
  }

  /** Deletes the files that Tarn wrote for these snapshots, unless the source still lists them. */
  static void deleteFiles(List<Snapshot> removed, TableMetadata source, FileIO io) {
    List<Snapshot> others = source.snapshots().stream().filter(SideSnapshots::isSide).toList();
    Set<String> files = rewrittenFiles(removed, io);
    // The oldest of the others usually lists them all, and then no other need be read.
    if (!files.isEmpty() && others.size() > 1) {
      files.removeAll(rewrittenFiles(others.subList(0, 1), io));
    }
    if (!files.isEmpty()) {
      files.removeAll(rewrittenFiles(others, io));
    }
    // The owner may once have made a side snapshot the current one.
    if (!files.isEmpty() && source.currentSnapshot() != null) {
      files.removeAll(TableFiles.liveLocations(source.currentSnapshot().dataManifests(io), io));
    }
    removed.forEach(snapshot -> files.addAll(TableFiles.ownMetadata(snapshot, io)));
    TableFiles.delete(files, io);
  }

  /** Side snapshots merge no manifests, so their own list rewritten files and nothing else. */
  private static Set<String> rewrittenFiles(List<Snapshot> snapshots, FileIO io) {
    Set<Long> ids = snapshots.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
    Set<ManifestFile> manifests = TableFiles.manifests(snapshots, io);
    manifests.removeIf(
        manifest -> !ids.contains(manifest.snapshotId()) || !manifest.hasAddedFiles());
    return TableFiles.liveLocations(manifests, io);
  }

  private static boolean isSide(Snapshot snapshot) {
    return snapshot.summary() != null && snapshot.summary().containsKey(PIN);
  }
}
