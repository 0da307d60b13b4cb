package dev.tarn.iceberg.trim;

import dev.tarn.iceberg.catalog.LakeCatalog;
import dev.tarn.iceberg.catalog.LoadedTable;
import dev.tarn.iceberg.cow.Ownership;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.files.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SnapshotUtil;

/** Removes a CoW table's old snapshots. Iceberg's expiry refuses to while gc.enabled is false. */
public final class History {

  private History() {}

  /**
   * Removes the snapshots that were superseded at least {@code retain} ago, with their files, and
   * returns the table without them.
   */
  public static LoadedTable trim(
      LakeCatalog catalog, LoadedTable cow, Ownership ownership, Duration retain) {
    if (!hasExpired(cow.metadata(), retain)) {
      return cow;
    }
    return catalog
        .commits()
        .retrying(
            catalog.reload(cow),
            current -> {
              TableMetadata before = current.metadata();
              Set<Long> kept = idsToKeep(before, retain);
              List<Snapshot> removed =
                  before.snapshots().stream()
                      .filter(old -> !kept.contains(old.snapshotId()))
                      .toList();
              Predicate<TableMetadata> isTrimmed =
                  now -> removed.stream().allMatch(old -> now.snapshot(old.snapshotId()) == null);
              catalog
                  .commits()
                  .change(
                      current,
                      TableMetadata.buildFrom(before).removeSnapshots(removed).build(),
                      isTrimmed)
                  .requireLanded();
              LoadedTable after = catalog.reload(current);
              if (ownership.mayDeleteFiles(before) && isTrimmed.test(after.metadata())) {
                deleteFiles(before, removed, after.metadata().snapshots(), after.io());
              }
              return after;
            });
  }

  /** Whether a trim would remove a snapshot. */
  public static boolean hasExpired(TableMetadata table, Duration retain) {
    return idsToKeep(table, retain).size() < table.snapshots().size();
  }

  /** The name of every file that a snapshot of the table needs. */
  static Set<String> fileNames(TableMetadata table, FileIO io) {
    return filesOf(table, table.snapshots(), List.of(), io).stream()
        .map(Storage::fileName)
        .collect(Collectors.toSet());
  }

  public static void deleteFiles(
      TableMetadata table, Collection<Snapshot> removed, Collection<Snapshot> kept, FileIO io) {
    if (!removed.isEmpty()) {
      Storage.delete(ownOnly(filesOf(table, removed, kept, io), table), io);
    }
  }

  private static Set<Long> idsToKeep(TableMetadata table, Duration retain) {
    Map<Long, Long> supersededAt = new HashMap<>();
    List<HistoryEntry> log = table.snapshotLog();
    for (int i = 1; i < log.size(); i++) {
      supersededAt.put(log.get(i - 1).snapshotId(), log.get(i).timestampMillis());
    }
    Set<Long> inUse = new HashSet<>();
    table.refs().values().stream().map(SnapshotRef::snapshotId).forEach(inUse::add);
    for (Snapshot snapshot : table.snapshots()) {
      long since = supersededAt.getOrDefault(snapshot.snapshotId(), snapshot.timestampMillis());
      Duration age = Duration.ofMillis(Math.max(0, System.currentTimeMillis() - since));
      if (age.compareTo(retain) < 0) {
        inUse.add(snapshot.snapshotId());
      }
    }
    // Somebody else's snapshot relies on the pins of the last one that Tarn published before it.
    Set<Long> kept = new HashSet<>();
    for (long id : inUse) {
      for (Snapshot ancestor : SnapshotUtil.ancestorsOf(id, table::snapshot)) {
        if (!kept.add(ancestor.snapshotId()) || SyncMarker.of(ancestor) != null) {
          break;
        }
      }
    }
    return kept;
  }

  /**
   * The files that the removed snapshots need, less those of the table's own that the kept ones do.
   */
  static List<String> filesOf(
      TableMetadata table, Collection<Snapshot> removed, Collection<Snapshot> kept, FileIO io) {
    Set<ManifestFile> keptManifests = Storage.manifests(kept, io);
    Set<ManifestFile> manifests = Storage.manifests(removed, io);
    manifests.removeAll(keptManifests);
    List<String> files = new ArrayList<>(Storage.liveLocations(manifests, io));
    if (!ownOnly(files, table).isEmpty()) {
      files.removeAll(Storage.liveLocations(keptManifests, io));
    }
    manifests.forEach(manifest -> files.add(manifest.path()));
    for (Snapshot snapshot : removed) {
      files.add(snapshot.manifestListLocation());
      SyncMarker marker = SyncMarker.of(snapshot);
      if (marker != null && marker.ledger() != null) {
        files.add(marker.ledger());
      }
      table.statisticsFiles().stream()
          .filter(statistics -> statistics.snapshotId() == snapshot.snapshotId())
          .forEach(statistics -> files.add(statistics.path()));
    }
    return files;
  }

  /** No file of the source lies in the CoW table's folder: a sync refuses to list one there. */
  static List<String> ownOnly(Collection<String> files, TableMetadata table) {
    return files.stream().filter(file -> Storage.isWithin(file, table.location())).toList();
  }
}
