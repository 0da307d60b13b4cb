package dev.tarn.iceberg.cow;

import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SnapshotUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes a CoW table's old snapshots. Iceberg's expiry refuses to while gc.enabled is false. */
public final class History {
  private static final Logger LOG = LoggerFactory.getLogger(History.class);

  private History() {}

  /** Removes the snapshots that were superseded at least {@code retain} ago, with their files. */
  public static void trim(LakeCatalog catalog, LoadedTable cow, Duration retain) {
    LakeCatalog.retryingConflicts(
        () -> {
          LoadedTable current = catalog.reload(cow);
          TableMetadata before = current.metadata();
          Set<Long> kept = idsToKeep(before, retain);
          List<Snapshot> removed =
              before.snapshots().stream().filter(old -> !kept.contains(old.snapshotId())).toList();
          TableMetadata after = TableMetadata.buildFrom(before).removeSnapshots(removed).build();
          current.commit(after);
          deleteFiles(before, removed, after.snapshots(), current.io());
          return after;
        });
  }

  /** Whether a trim would remove a snapshot. */
  public static boolean hasExpired(TableMetadata table, Duration retain) {
    return idsToKeep(table, retain).size() < table.snapshots().size();
  }

  /** Drops the table and deletes the files that are its own. */
  public static void drop(LakeCatalog catalog, LoadedTable cow) {
    TableMetadata metadata = cow.metadata();
    // A Hadoop catalog deletes the table's folder, so its manifests are read first.
    List<String> files = new ArrayList<>();
    try {
      files.addAll(unusedFiles(metadata, metadata.snapshots(), List.of(), cow.io()));
    } catch (NotFoundException e) {
      LOG.warn(
          "{} is damaged, so some of its files stay in {}", cow.name(), metadata.location(), e);
    }
    metadata.previousFiles().forEach(previous -> files.add(previous.file()));
    files.add(metadata.metadataFileLocation());
    catalog.dropWithoutPurge(cow.name());
    Storage.delete(ownOnly(files, metadata), cow.io());
  }

  static void deleteFiles(
      TableMetadata table, Collection<Snapshot> removed, Collection<Snapshot> kept, FileIO io) {
    if (!removed.isEmpty()) {
      Storage.delete(ownOnly(unusedFiles(table, removed, kept, io), table), io);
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

  private static List<String> unusedFiles(
      TableMetadata table, Collection<Snapshot> removed, Collection<Snapshot> kept, FileIO io) {
    Set<ManifestFile> keptManifests = Storage.manifests(kept, io);
    Set<ManifestFile> manifests = Storage.manifests(removed, io);
    manifests.removeAll(keptManifests);
    List<String> files = new ArrayList<>(ownOnly(Storage.liveLocations(manifests, io), table));
    if (!files.isEmpty()) {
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
  private static List<String> ownOnly(Collection<String> files, TableMetadata table) {
    return files.stream().filter(file -> Storage.isWithin(file, table.location())).toList();
  }
}
