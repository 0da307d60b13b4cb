package dev.tarn.iceberg.convert.trim;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.SnapshotSizes;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Removes a CoW table's old snapshots. Iceberg's expiry refuses to while gc.enabled is false. */
public final class History {

  private History() {}

  /**
   * Removes the snapshots that its {@link Retention} does not keep, with their files, and returns
   * the table without them.
   *
   * @param base the table as the sync found it
   */
  public static LoadedTable trim(LakeCatalog catalog, LoadedTable cow, CowTable base) {
    if (!hasExpired(cow.metadata(), base)) {
      return cow;
    }
    return catalog
        .commits()
        .retrying(catalog.reload(cow), current -> trimOnce(catalog, current, base));
  }

  private static LoadedTable trimOnce(LakeCatalog catalog, LoadedTable cow, CowTable base) {
    TableMetadata before = cow.metadata();
    List<Snapshot> removed = expired(before, base);
    Predicate<TableMetadata> isTrimmed =
        now -> removed.stream().allMatch(old -> now.snapshot(old.snapshotId()) == null);
    TableMetadata trimmed =
        TableMetadata.buildFrom(before)
            .removeSnapshots(removed)
            .setProperties(shorterLog(before, base.optionsIn(before).retainCount()))
            .build();
    catalog.commits().change(cow, RetainedBytes.withMeasurements(trimmed, cow.io()), isTrimmed);
    LoadedTable after = catalog.reload(cow);
    if (base.ownership().mayDeleteFiles(before) && isTrimmed.test(after.metadata())) {
      deleteFiles(before, removed, after.metadata().snapshots(), after.io(), base.files());
    }
    return after;
  }

  /**
   * Trims on a full disk. It first deletes superseded metadata files, because the commit needs room
   * for a new one. Returns null if a trim would free nothing.
   */
  public static @Nullable LoadedTable makeRoom(LakeCatalog catalog, CowTable base) {
    TableMetadata table = base.metadata();
    if (!hasExpired(table, base) || !base.ownership().mayDeleteFiles(table)) {
      return null;
    }
    List<String> superseded = new ArrayList<>();
    if (catalog.isHadoop()) {
      // The version hint may name a deleted file. Without a hint, Iceberg lists the folder.
      TableFiles.delete(List.of(base.files().folder() + "/metadata/version-hint.text"), base.io());
    }
    table.previousFiles().forEach(previous -> superseded.add(previous.file()));
    TableFiles.delete(ownOnly(superseded, table), base.io());
    return trim(catalog, base.table(), base);
  }

  public static boolean hasExpired(TableMetadata table, CowTable base) {
    return !expired(table, base).isEmpty();
  }

  private static List<Snapshot> expired(TableMetadata table, CowTable base) {
    Set<Long> kept = Retention.idsToKeep(table, base.optionsIn(table), base.named().dropsHistory());
    return table.snapshots().stream().filter(old -> !kept.contains(old.snapshotId())).toList();
  }

  /** Shortens the metadata log to what the kept snapshots need, which is two files per sync. */
  private static Map<String, String> shorterLog(TableMetadata table, @Nullable Integer count) {
    String property = TableProperties.METADATA_PREVIOUS_VERSIONS_MAX;

    long wanted = count == null ? Long.MAX_VALUE : 2L * count + 2;
    return wanted
            < table.propertyAsInt(property, TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT)
        ? Map.of(property, String.valueOf(wanted))
        : Map.of();
  }

  /** The name of every file that a snapshot of the table needs. */
  public static Set<String> fileNames(TableMetadata table, FileIO io) {
    return filesOf(table, table.snapshots(), List.of(), io).stream()
        .map(TableFiles::fileName)
        .collect(Collectors.toSet());
  }

  /** If a file stays, it leaves a note of the run that calls for a sweep. */
  public static void deleteFiles(
      TableMetadata table,
      Collection<Snapshot> removed,
      Collection<Snapshot> kept,
      FileIO io,
      RunFiles run) {
    if (!removed.isEmpty()
        && !TableFiles.delete(ownOnly(filesOf(table, removed, kept, io), table), io)) {
      RunFiles.write(run.closedNote(), io);
    }
  }

  /** Returns the removed snapshots' files, except the table's own that a kept snapshot needs. */
  static List<String> filesOf(
      TableMetadata table, Collection<Snapshot> removed, Collection<Snapshot> kept, FileIO io) {
    long oldest = removed.stream().mapToLong(Snapshot::sequenceNumber).min().orElse(0);
    Map<Boolean, List<Snapshot>> isOlder =
        mayShareFiles(kept, removed).stream()
            .collect(Collectors.partitioningBy(snapshot -> snapshot.sequenceNumber() < oldest));
    List<Snapshot> newer = requireNonNull(isOlder.get(false));
    Set<ManifestFile> keptManifests = TableFiles.manifests(newer, io);
    Set<ManifestFile> manifests = TableFiles.manifests(removed, io);
    manifests.removeAll(keptManifests);
    Set<String> files = new LinkedHashSet<>(TableFiles.liveLocations(manifests, io));
    if (!ownOnly(files, table).isEmpty()) {
      Set<ManifestFile> shared =
          sharedBySyncs(Stream.concat(removed.stream(), newer.stream()).toList(), io);
      shared.retainAll(keptManifests);
      keptManifests.removeAll(shared);
      files.removeAll(TableFiles.liveLocations(keptManifests, io));
      // A sync lists a file in only one manifest, unless it is a Puffin file of several vectors.
      if (files.stream().anyMatch(file -> FileFormat.fromFileName(file) == FileFormat.PUFFIN)) {
        shared.removeIf(manifest -> manifest.content() == ManifestContent.DATA);
        files.removeAll(TableFiles.liveLocations(shared, io));
      }
    }

    manifests.forEach(manifest -> files.add(manifest.path()));
    spareFilesOf(requireNonNull(isOlder.get(true)), files, table, io);
    files.addAll(SyncMarker.ledgerFiles(removed, kept));
    for (Snapshot snapshot : removed) {
      files.add(snapshot.manifestListLocation());

      table.statisticsFiles().stream()
          .filter(statistics -> statistics.snapshotId() == snapshot.snapshotId())
          .forEach(statistics -> files.add(statistics.path()));
    }
    return List.copyOf(files);
  }

  /**
   * A table may keep hundreds of old tags. Only those that came after one of the files was written
   * are read.
   */
  private static void spareFilesOf(
      List<Snapshot> older, Set<String> files, TableMetadata table, FileIO io) {
    List<Snapshot> newestFirst =
        older.stream()
            .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).reversed())
            .toList();
    for (Snapshot snapshot : newestFirst) {
      if (ownOnly(files, table).stream()
          .map(RunFiles::stampOf)
          .allMatch(stamp -> stamp != null && stamp.base() >= snapshot.sequenceNumber())) {
        return;
      }
      List<ManifestFile> manifests = snapshot.allManifests(io);
      manifests.forEach(manifest -> files.remove(manifest.path()));
      files.removeAll(TableFiles.liveLocations(manifests, io));
    }
  }

  /**
   * Returns the kept snapshots that may share a file with a removed one. A sync reuses own files
   * only from its parent, so a newer sync whose parent is a kept sync need not be read.
   */
  private static List<Snapshot> mayShareFiles(
      Collection<Snapshot> kept, Collection<Snapshot> removed) {
    long newest = removed.stream().mapToLong(Snapshot::sequenceNumber).max().orElse(0);
    Set<Long> syncs =
        kept.stream().filter(History::isSync).map(Snapshot::snapshotId).collect(Collectors.toSet());
    return kept.stream()
        .filter(
            snapshot ->
                snapshot.sequenceNumber() <= newest
                    || !syncs.contains(snapshot.snapshotId())
                    || !syncs.contains(snapshot.parentId()))
        .toList();
  }

  private static boolean isSync(Snapshot snapshot) {
    return SnapshotSizes.of(snapshot) != null;
  }

  /** Returns the manifests that all of the snapshots list, or none unless all are syncs. */
  private static Set<ManifestFile> sharedBySyncs(List<Snapshot> snapshots, FileIO io) {
    Set<ManifestFile> shared = new HashSet<>();
    if (snapshots.stream().allMatch(History::isSync)) {
      shared.addAll(snapshots.get(0).allManifests(io));
      snapshots.forEach(snapshot -> shared.retainAll(new HashSet<>(snapshot.allManifests(io))));
    }
    return shared;
  }

  /** Keeps the files in the CoW table's folder. A sync refuses a source that has a file there. */
  static List<String> ownOnly(Collection<String> files, TableMetadata table) {
    return files.stream().filter(file -> TableFiles.isWithin(file, table.location())).toList();
  }
}
