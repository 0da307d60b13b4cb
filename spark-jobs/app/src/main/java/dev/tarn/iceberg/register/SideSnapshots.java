package dev.tarn.iceberg.register;

import dev.tarn.iceberg.lake.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/** The source snapshots, on no branch, that hold Tarn's rewritten files. */
final class SideSnapshots {
  /** The summary key of a side snapshot. Its value is the name of the snapshot's tag. */
  static final String PIN = "tarn.side-snapshot-pin";

  private SideSnapshots() {}

  /**
   * The side snapshots of these tags that nothing else refers to.
   *
   * <p>One whose parent has expired may be the last to list files of the source's own. Tarn deletes
   * only what it wrote, so it leaves that one to the owner's next expiry.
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

  /** Deletes what Tarn wrote for these snapshots and the source lists nowhere else. */
  static void deleteFiles(List<Snapshot> removed, TableMetadata source, FileIO io) {
    List<String> files = new ArrayList<>();
    Set<String> rewritten = Storage.dataLocations(manifestsOfRewrites(removed, io), io);
    // The next side snapshot usually lists them all, and then no other need be read.
    for (Snapshot snapshot : source.snapshots()) {
      if (!rewritten.isEmpty() && isSide(snapshot)) {
        rewritten.removeAll(Storage.dataLocations(manifestsOfRewrites(List.of(snapshot), io), io));
      }
    }
    // The owner may once have made a side snapshot the current one.
    if (!rewritten.isEmpty() && source.currentSnapshot() != null) {
      rewritten.removeAll(Storage.dataLocations(source.currentSnapshot().dataManifests(io), io));
    }
    files.addAll(rewritten);
    for (Snapshot snapshot : removed) {
      snapshot.allManifests(io).stream()
          .filter(manifest -> manifest.snapshotId() == snapshot.snapshotId())
          .forEach(manifest -> files.add(manifest.path()));
      files.add(snapshot.manifestListLocation());
    }
    Storage.delete(files, io);
  }

  /** Side snapshots merge no manifests, so these list rewritten files and nothing else. */
  static List<ManifestFile> manifestsOfRewrites(List<Snapshot> snapshots, FileIO io) {
    List<ManifestFile> manifests = new ArrayList<>();
    for (Snapshot snapshot : snapshots) {
      snapshot.dataManifests(io).stream()
          .filter(manifest -> manifest.snapshotId() == snapshot.snapshotId())
          .filter(ManifestFile::hasAddedFiles)
          .forEach(manifests::add);
    }
    return manifests;
  }

  static boolean isSide(Snapshot snapshot) {
    return snapshot.summary() != null && snapshot.summary().containsKey(PIN);
  }
}
