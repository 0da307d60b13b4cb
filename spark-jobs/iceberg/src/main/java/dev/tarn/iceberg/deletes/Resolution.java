package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.Ledger.FileState;
import dev.tarn.iceberg.deletes.Ledger.Rewrite;
import dev.tarn.iceberg.deletes.index.KeyIndex;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.Range;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * The data files of a snapshot, and the deleted rows of each. Every kind of delete becomes one
 * bitmap of positions per data file, which builds on the last run's.
 */
public final class Resolution {

  private final FileWorkers workers;
  private final TableView source;
  private final Map<Integer, PartitionSpec> specs;
  private final Ledger earlier;
  private final SourceManifests manifests;
  private final SnapshotListing listing;
  private final DeleteProgress progress;
  private final Map<String, SourceFile> files;
  private final Map<String, SourceDelete> soleDeletes;
  private @Nullable Map<String, SourceDelete> deletes;

  /**
   * Resolves the deletes of a snapshot, which is null for an empty table.
   *
   * @param earlier what an earlier run on the same table learned, or {@link Ledger#EMPTY}
   */
  public Resolution(
      FileWorkers workers, TableView source, @Nullable Snapshot snapshot, Ledger earlier) {
    this(workers, source, snapshot, earlier, null);
  }

  /** The same with the help of a key index. */
  public Resolution(
      FileWorkers workers,
      TableView source,
      @Nullable Snapshot snapshot,
      Ledger earlier,
      @Nullable KeyIndex index) {
    this(
        workers,
        source,
        snapshot,
        earlier,
        index,
        location -> false,
        new SourceManifests(
            workers, source, earlier.listing(), wholeManifests(source, earlier.hidden())));
  }

  private Resolution(
      FileWorkers workers,
      TableView source,
      @Nullable Snapshot snapshot,
      Ledger earlier,
      @Nullable KeyIndex index,
      Predicate<String> isAlsoLive,
      SourceManifests manifests) {
    this.workers = workers;
    this.source = source;
    this.specs = source.specs();
    this.earlier = earlier;
    this.manifests = manifests;
    this.listing = manifests.list(snapshot);

    this.progress = new DeleteProgress(specs, listing, earlier);
    DeletedRows rows = new DeletedRows(workers, source);
    this.files = resolve(listing, progress, rows);
    rows.find(index, isAlsoLive.or(files::containsKey));
    this.soleDeletes = rows.soleDeletes();
  }

  /**
   * Resolves some of the current snapshot's data files, with no earlier run to build on.
   *
   * @param isLive whether the snapshot has a data file at this location
   * @param entries gives those of a manifest's entries that count. With a data file it must give
   *     every delete file that may apply to it
   */
  public static Resolution ofSome(
      FileWorkers workers,
      TableView source,
      KeyIndex index,
      Predicate<String> isLive,
      Function<ManifestFile, List<? extends Listed>> entries) {
    SourceManifests manifests =
        new SourceManifests(workers, source, Ledger.EMPTY.listing(), entries);
    index.entries().forEach(manifests::trust);
    return new Resolution(
        workers,
        source,
        source.metadata().currentSnapshot(),
        Ledger.EMPTY,
        index,
        isLive,
        manifests);
  }

  public TableView table() {
    return source;
  }

  /** Returns the data files by location. */
  public Map<String, SourceFile> files() {
    return files;
  }

  /** Resolves an earlier snapshot. Unlike time travel, it reads by the current schema. */
  public Map<String, SourceFile> filesAt(Snapshot snapshot) {
    SnapshotListing then = manifests.list(snapshot);
    DeletedRows rows = new DeletedRows(workers, source);
    Map<String, SourceFile> resolved =
        resolve(then, new DeleteProgress(specs, then, earlier), rows);
    rows.find(null, resolved::containsKey);
    return resolved;
  }

  /** Returns null unless this entry, with its sequence number, is among the deletes applied. */
  public synchronized @Nullable SourceDelete applied(ListedDelete delete) {
    if (deletes == null) {
      deletes = new HashMap<>();
      for (FileEntry entry : listing.deletes().toList()) {
        deletes.put(
            keyOf(entry.location(), entry.offset(), entry.sequence()), SourceDelete.of(entry));
      }
    }

    Long offset = delete.isVector() ? delete.entry().contentOffset() : null;
    return deletes.get(keyOf(delete.location(), offset, requireNonNull(delete.sequence())));
  }

  /**
   * Returns the file's own position delete file or vector, if this run read it and it names every
   * row that the file has lost. No other delete then matters to the file.
   */
  public @Nullable SourceDelete soleDeleteOf(SourceFile file) {
    return soleDeletes.get(file.location());
  }

  public long rowCount() {
    return files.values().stream().mapToLong(SourceFile::liveRows).sum();
  }

  /** Whether the file's manifest entry is the very one that the last run read. */
  public boolean isListedAsBefore(SourceFile file) {
    return manifests.ifRead(file.entry()) == null;
  }

  /** Returns the files' full manifest entries, in order. It may have to read their manifests. */
  public List<ListedFile> withStatistics(Collection<SourceFile> wanted) {
    manifests.readThoseOf(wanted.stream().map(SourceFile::entry).toList());
    return wanted.stream().map(file -> requireNonNull(manifests.ifRead(file.entry()))).toList();
  }

  /** Returns each file's bounds for these columns, leaving out those that cannot be trusted. */
  public List<Map<Integer, Range>> boundsOf(List<SourceFile> wanted, Map<Integer, Type> columns) {
    if (listing.columns().containsAll(columns.keySet())) {
      return wanted.stream().map(file -> file.entry().bounds()).toList();
    }
    Iterator<ListedFile> whole = withStatistics(wanted).iterator();
    List<Map<Integer, Range>> bounds = new ArrayList<>();
    for (SourceFile file : wanted) {
      Map<Integer, Range> claimed = Range.of(whole.next().entry(), columns);
      bounds.add(file.entry().boundsHold() ? claimed : Map.of());
    }
    return bounds;
  }

  /** How many delete files apply to any of these files of the current snapshot. */
  public long deleteFilesOf(Collection<SourceFile> some) {
    return some.isEmpty()
        ? 0
        : progress.all().countApplyingTo(some.stream().map(SourceFile::entry).toList());
  }

  public Ledger earlier() {
    return earlier;
  }

  /** Returns the ledger for the next run. */
  public Ledger ledger(List<Rewrite> rewrites) {
    Map<String, FileState> states = new HashMap<>();
    for (SourceFile file : files.values()) {
      if (file.hasLostRows()) {
        states.put(file.location(), new FileState(file.removed()));
      }
    }
    Map<String, Rewrite> copies = new LinkedHashMap<>(2 * rewrites.size());
    rewrites.forEach(rewrite -> copies.put(rewrite.key(), rewrite));
    return new Ledger(listing, states, copies, Set.of(), earlier.hidden(), earlier.parts());
  }

  /** Returns a warning for each manifest entry that its file contradicts. */
  public List<String> warnings() {
    return manifests.warnings();
  }

  private static Function<ManifestFile, List<? extends Listed>> wholeManifests(
      TableView source, Set<Integer> hidden) {
    Map<Integer, PartitionSpec> specs = source.specs();
    return manifest ->
        source.files(manifest, specs).stream()
            .map(file -> hidden.isEmpty() ? file : file.withoutStatisticsOf(hidden))
            .toList();
  }

  private static String keyOf(String location, @Nullable Long offset, long sequence) {
    return location + " " + offset + " " + sequence;
  }

  private Map<String, SourceFile> resolve(
      SnapshotListing snapshot, DeleteProgress known, DeletedRows rows) {
    List<FileEntry> entries = snapshot.dataFiles().toList();
    Function<FileEntry, ListedFile> describe = describer();
    Map<String, SourceFile> resolved = new LinkedHashMap<>(2 * entries.size());
    for (FileEntry entry : entries) {
      DeleteProgress.Step step = known.of(entry);
      boolean done = step.unread().isEmpty() || step.removed().getLongCardinality() == entry.rows();
      SourceFile file =
          new SourceFile(
              entry,
              describe,
              done ? step.removed() : step.removed().clone(),
              step.removedEarlier());
      if (!done) {
        rows.ask(entry, file.file(), step.unread(), file.removed());
      }
      if (resolved.put(entry.location(), file) != null) {
        throw file.file().listedTwice();
      }
    }
    return resolved;
  }

  /** A builder is slow to make, so the files of a spec share one. */
  private Function<FileEntry, ListedFile> describer() {
    Map<Integer, DataFiles.Builder> builders = new HashMap<>();
    return entry -> {
      PartitionSpec spec = requireNonNull(specs.get(entry.specId()));
      synchronized (builders) {
        return entry.asDataFile(
            spec,
            builders.computeIfAbsent(spec.specId(), id -> DataFiles.builder(spec)),
            source.metadata().defaultSortOrderId());
      }
    };
  }
}
