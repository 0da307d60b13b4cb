package dev.tarn.iceberg.erase.check;

import com.google.common.collect.Sets;
import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/**
 * Tells whether a snapshot, of a source or of a CoW table, holds a value that the source had
 * removed when its erasure began. A file is <i>clean</i> once it is known to hold none. Every other
 * counts as holding one, so the verdict does not depend on what the erasure's steps claim to have
 * done.
 */
public final class Baseline {
  private final LakeCatalog catalog;
  private final LoadedTable start;
  private final long startSequence;
  private final DroppedColumns dropped;
  private final LiveRows liveRows;
  private final Set<Map<Integer, String>> livePartitions = new HashSet<>(Set.of(Map.of()));
  private final Set<String> clean = new HashSet<>();

  /** By location, the dropped columns of the files that would otherwise be clean. */
  private final Map<String, Set<Integer>> withDropped = new HashMap<>();

  /** Files from compactions that read the source before the erasure began, and landed after. */
  private final Set<String> lateCopies = new HashSet<>();

  /** By manifest or manifest list, one entry that was not clean when it was last read, or none. */
  private final Map<String, List<StoredEntry>> witnesses = new ConcurrentHashMap<>();

  private final Set<Long> cleanSourceSnapshots = new HashSet<>();
  private LoadedTable source;
  private boolean sawWriter;

  public Baseline(FileWorkers workers, LakeCatalog catalog, LoadedTable source) {
    this.catalog = catalog;
    this.start = source;
    this.source = source;
    Snapshot head = source.head();
    this.startSequence = head == null ? 0 : head.sequenceNumber();
    this.dropped = new DroppedColumns(workers, source.view());
    Map<String, SourceFile> files =
        new Resolution(workers, source.view(), head, Ledger.EMPTY).files();
    this.liveRows = new LiveRows(workers, source.view(), files.values());
    List<StoredEntry> whole = new ArrayList<>();
    for (StoredEntry entry :
        entriesOf(head == null ? List.of() : head.dataManifests(source.io()), source)) {
      SourceFile file = files.get(entry.location());
      if (entry.isLive() && file != null && file.liveRows() > 0) {
        livePartitions.add(entry.partition());
      }
      if (entry.isLive() && file != null && !file.hasLostRows()) {
        whole.add(entry);
      }
    }
    admit(whole, source);
  }

  public DroppedColumns dropped() {
    return dropped;
  }

  /** The source as {@link #follow} last loaded it. */
  public LoadedTable source() {
    return source;
  }

  /** Whether another program has committed to the source since the erasure began. */
  public boolean sawWriter() {
    return sawWriter;
  }

  /**
   * Loads the source again, and learns the files that were added to its main branch meanwhile.
   * Fails if that was rolled back, since removed rows may be current again.
   */
  public LoadedTable follow() {
    LoadedTable now = catalog.reload(source);
    List<ManifestFile> manifests = new ArrayList<>();
    for (Long id = now.headId(); !Objects.equals(id, source.headId()); ) {
      Snapshot added = id == null ? null : now.metadata().snapshot(id);
      if (added == null || start.metadata().snapshot(added.snapshotId()) != null) {
        throw ErrorCode.CONFLICT.because(
            "%s was rolled back, or its new snapshots were expired, during the erasure."
                .formatted(now.name()));
      }
      added.allManifests(now.io()).stream()
          .filter(
              manifest ->
                  manifest.hasAddedFiles()
                      && Objects.equals(manifest.snapshotId(), added.snapshotId()))
          .forEach(manifests::add);
      sawWriter |=
          added.summary() == null || !added.summary().containsKey(SourceTables.UPKEEP_MARK);
      id = added.parentId();
    }
    List<StoredEntry> fresh = new ArrayList<>();
    for (StoredEntry entry : entriesOf(manifests, now)) {
      // A copy keeps the sequence number that was read, and needs the deletes that came after it.
      boolean isLate =
          entry.sequence() < startSequence + (entry.content() == FileContent.DATA ? 0 : 1);
      if (entry.status() == StoredEntry.Status.ADDED && isLate) {
        lateCopies.add(entry.location());
      } else if (entry.status() == StoredEntry.Status.ADDED) {
        fresh.add(entry);
      }
    }
    admit(fresh, now);
    source = now;
    return now;
  }

  /** Takes files that hold no removed row as clean, unless they store a dropped column. */
  void admit(List<StoredEntry> entries, LoadedTable table) {
    List<StoredEntry> unknown =
        entries.stream()
            .filter(
                entry ->
                    !clean.contains(entry.location()) && !withDropped.containsKey(entry.location()))
            .toList();
    if (dropped.isEmpty()) {
      unknown.forEach(entry -> clean.add(entry.location()));
      return;
    }
    dropped
        .fieldsIn(table.view(), unknown)
        .forEach(
            (entry, fields) -> {
              Set<Integer> held = Set.copyOf(dropped.among(Sets.union(fields, entry.bounded())));
              if (held.isEmpty()) {
                clean.add(entry.location());
              } else {
                withDropped.put(entry.location(), held);
              }
            });
  }

  /**
   * Reads the files of these snapshots that are not known to be clean, and admits those whose every
   * row the source still has. Call it before any file is deleted.
   */
  public void compareRows(Collection<Snapshot> snapshots, LoadedTable table) {
    Map<String, StoredEntry> unknown = new HashMap<>();
    snapshots.forEach(
        snapshot ->
            suspectsIn(snapshot, table).forEach(entry -> unknown.put(entry.location(), entry)));
    Map<StoredEntry, Set<Integer>> fields =
        dropped.fieldsIn(table.view(), List.copyOf(unknown.values()));
    fields
        .keySet()
        .removeIf(
            entry ->
                entry.content() != FileContent.DATA && !livePartitions.contains(entry.partition()));
    fields.values().removeIf(stored -> !dropped.among(stored).isEmpty());
    admit(liveRows.filesWithNoOthers(fields, table.view()), table);
  }

  public boolean isClean(String location) {
    return clean.contains(location);
  }

  /** Whether the source has, or had during the erasure, such a snapshot, and it is clean. */
  public boolean isCleanInSource(long snapshotId) {
    Snapshot snapshot = source.metadata().snapshot(snapshotId);
    if (snapshot != null && !holdsRemoved(snapshot, source)) {
      cleanSourceSnapshots.add(snapshotId);
    }
    return cleanSourceSnapshots.contains(snapshotId);
  }

  /** The dropped columns that the file is known to store, or its entry has bounds for. */
  public Set<Integer> droppedIn(StoredEntry entry) {
    return Sets.union(
        withDropped.getOrDefault(entry.location(), Set.of()), dropped.among(entry.bounded()));
  }

  public boolean isLateCopy(StoredEntry entry) {
    return lateCopies.contains(entry.location());
  }

  /** A snapshot whose manifests are gone counts as holding one, since its files may not be. */
  boolean holdsRemoved(Snapshot snapshot, LoadedTable table) {
    try {
      return witness(
              String.valueOf(snapshot.manifestListLocation()),
              table,
              () ->
                  TableFiles.mapInParallel(
                          snapshot.allManifests(table.io()),
                          manifest -> witness(manifest, snapshot, table))
                      .stream()
                      .flatMap(Optional::stream))
          .isPresent();
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
      return true;
    }
  }

  /**
   * The entries of the snapshot, live or not, that may hold a removed value or name a file that
   * does.
   */
  public List<StoredEntry> suspectsIn(Snapshot snapshot, LoadedTable table) {
    return TableFiles.flatMapInParallel(
        snapshot.allManifests(table.io()),
        manifest ->
            witness(manifest, snapshot, table).isEmpty()
                ? List.of()
                : suspectsIn(manifest, snapshot, table).toList());
  }

  static List<StoredEntry> entriesOf(List<ManifestFile> manifests, LoadedTable table) {
    return TableFiles.flatMapInParallel(
        manifests, manifest -> StoredEntry.readAll(manifest, table.io()));
  }

  private Optional<StoredEntry> witness(
      ManifestFile manifest, Snapshot snapshot, LoadedTable table) {
    String key = manifest.path() + " " + isLosslessRewrite(manifest, snapshot);
    return witness(key, table, () -> suspectsIn(manifest, snapshot, table));
  }

  /**
   * A clean file stays clean, so only a witness that has since become clean calls for another read.
   */
  private Optional<StoredEntry> witness(
      String key, LoadedTable table, Supplier<Stream<StoredEntry>> read) {
    List<StoredEntry> known = witnesses.get(key);
    if (known == null || !known.stream().allMatch(entry -> isSuspect(entry, table))) {
      known = read.get().limit(1).toList();
      witnesses.put(key, known);
    }
    return known.stream().findFirst();
  }

  private Stream<StoredEntry> suspectsIn(
      ManifestFile manifest, Snapshot snapshot, LoadedTable table) {
    boolean isLossless = isLosslessRewrite(manifest, snapshot);
    return StoredEntry.readAll(manifest, table.io()).stream()
        .filter(entry -> (entry.isLive() || !isLossless) && isSuspect(entry, table));
  }

  private boolean isSuspect(StoredEntry entry, LoadedTable table) {
    return showsDropped(entry, table)
        || !(clean.contains(entry.location()) || isBareCowEntry(entry, table));
  }

  private boolean showsDropped(StoredEntry entry, LoadedTable table) {
    return !dropped.among(entry.bounded()).isEmpty()
        || !dropped.partitioning(table.metadata().spec(entry.specId())).isEmpty();
  }

  /**
   * A sync marks a file as deleted without its bounds, and the erasure finds the file itself by its
   * name. The CoW table's specs leave out dropped columns, whose values may still be in the path.
   */
  private boolean isBareCowEntry(StoredEntry entry, LoadedTable table) {
    return !entry.isLive()
        && entry.bounded().isEmpty()
        && livePartitions.contains(entry.partition())
        && SourceTables.isMadeByTarn(table)
        && start.metadata().specs().stream().allMatch(spec -> dropped.partitioning(spec).isEmpty());
  }

  /**
   * Whether the data files that the manifest marks as deleted had only rows of the snapshot's own.
   */
  private boolean isLosslessRewrite(ManifestFile manifest, Snapshot snapshot) {
    return dropped.isEmpty()
        && manifest.content() == ManifestContent.DATA
        && Objects.equals(manifest.snapshotId(), snapshot.snapshotId())
        && DataOperations.REPLACE.equals(snapshot.operation())
        && Snapshots.summaryValue(snapshot, SnapshotSummary.ADDED_RECORDS_PROP) > 0
        && Snapshots.summaryValue(snapshot, SnapshotSummary.ADDED_RECORDS_PROP)
            == Snapshots.summaryValue(snapshot, SnapshotSummary.DELETED_RECORDS_PROP);
  }
}
