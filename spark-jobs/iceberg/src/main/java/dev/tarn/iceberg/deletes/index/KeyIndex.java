package dev.tarn.iceberg.deletes.index;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.BinPacking;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's use of a key index: look up, grow, tidy. The index is only a cache. What it cannot
 * answer, for any reason, is left to a scan of the data files.
 */
public final class KeyIndex {
  /** The rows that a scan must cost before the index is used. */
  private static final String LEAST_ROWS = "spark.tarn.keyIndexAbove";

  private static final long DEFAULT_LEAST_ROWS = 1 << 20;

  /** New files are indexed once their scan costs that many rows, divided by this. */
  private static final long STEPS = 8;

  /** The folders in which a build has failed. A lasting fault must not cost each sync a build. */
  private static final Cache<String, Boolean> PAUSED =
      CacheBuilder.newBuilder().expireAfterWrite(10, TimeUnit.MINUTES).build();

  private static final Logger LOG = LoggerFactory.getLogger(KeyIndex.class);

  private final FileWorkers workers;
  private final TableView source;
  private final TableView owner;
  private final IndexRules rules;
  private final IndexFolder folder;
  private @Nullable Segments segments;
  private boolean wasOpened;
  private boolean wrote;
  private long bytesWritten;

  /** The index of the source's files that lies in the owner's folder. Nothing is read yet. */
  public KeyIndex(FileWorkers workers, TableView source, TableView owner, IndexRules rules) {
    this.workers = workers;
    this.source = source;
    this.owner = owner;
    this.rules = rules;
    this.folder = IndexFolder.of(owner);
  }

  /** Lists the folder, once. Where the storage cannot list, nothing would be found again. */
  public void open() {
    if (!wasOpened && owner.io() instanceof SupportsPrefixOperations) {
      wasOpened = true;
      attempt("list", () -> segments = new Segments(folder, source, rules));
    }
  }

  /**
   * Narrows the searches that would be costly to scan.
   *
   * @param isLive whether the snapshot has a data file at this location
   */
  public void narrow(List<KeySearch> searches, Predicate<String> isLive) {
    long configured = workers.bytesSetting(LEAST_ROWS);
    long leastRows = configured > 0 ? configured : DEFAULT_LEAST_ROWS;
    if (searches.stream().mapToLong(Lookup::costOf).sum() < leastRows) {
      return;
    }
    for (Lookup lookup : Lookup.byKey(searches)) {
      if (lookup.cost() >= leastRows
          && Collections.disjoint(lookup.key.columns().ids(), rules.hidden())) {
        open();
        Segments known = segments;
        if (known != null) {
          List<Coverage> covered = coverageOf(lookup, known, isLive);
          int usable = known.usable().size();
          if (!covered.stream().allMatch(one -> answer(lookup, one.segment(), known))) {
            // What the segment covers is scanned this time, and not indexed a second time.
            continue;
          }
          if (known.usable().size() < usable) {
            covered = coverageOf(lookup, known, isLive);
          }
          grow(lookup, covered, leastRows / STEPS, known);
        }
      }
    }
  }

  /** The entries of the indexed files, whose footers need no second look. */
  public Stream<KeySearch.Entry> entries() {
    open();
    return Stream.ofNullable(segments)
        .flatMap(known -> known.usable().stream())
        .flatMap(segment -> segment.files().stream())
        .map(IndexedFile::entry);
  }

  /** Whether the folder was opened, and not found empty. A delete may fail, so none counts. */
  public boolean mayHaveFiles() {
    return wasOpened && (segments == null || wrote || segments.hasFiles());
  }

  public long bytesWritten() {
    return bytesWritten;
  }

  /** Deletes the segments that are damaged, or that the rules forbid. */
  public void deleteUnfit() {
    tidy(Segments::deleteUnfit);
  }

  /**
   * Lets other runs use what this one has indexed. Call this only once it is known that no erasure
   * has removed the rows that it read, so that a kill cannot leave their keys in use.
   */
  public void save() {
    attempt("save", () -> Stream.ofNullable(segments).forEach(Segments::save));
  }

  /** Deletes all that is of no more use. Call this once the run has succeeded. */
  public void deleteUnused(Predicate<String> isLive) {
    tidy(known -> known.deleteUnused(isLive));
  }

  /** Deletes what this run wrote. A run that failed may have read rows that are now erased. */
  public void discard() {
    if (wrote) {
      tidy(known -> known.deleteWritten(rules.prefix(), /* evenIfUsable= */ true));
    }
  }

  private void tidy(Consumer<Segments> deletion) {
    attempt("tidy", () -> Stream.ofNullable(segments).forEach(deletion));
  }

  private List<Coverage> coverageOf(Lookup lookup, Segments known, Predicate<String> isLive) {
    String reading = Segment.readingOf(source, lookup.key.columns());
    return Coverage.of(
        known.usable().stream().filter(segment -> segment.reading().equals(reading)).toList(),
        isLive);
  }

  /** Returns false if the segment could not be reached, which says nothing against it. */
  private boolean answer(Lookup lookup, Segment segment, Segments known) {
    // A delete file that cannot be read is no fault of the segment.
    lookup.readKeys(workers, source);
    TableFailure failure = attempt("read", () -> lookup.answerFrom(segment, workers, owner));
    if (failure != null && (failure.code().isDamage() || failure.code() == ErrorCode.UNEXPECTED)) {
      known.reject(segment);
      return true;
    }
    return failure == null;
  }

  private void grow(Lookup lookup, List<Coverage> covered, long leastCost, Segments known) {
    List<KeySearch> files = lookup.uncovered();
    long rows = files.stream().mapToLong(KeyIndex::rowsOf).sum();
    if (rows > rules.maxRows()
        || lookup.deletedKeys() * rules.rowsPerKey() > lookup.cost()
        || covered.stream().anyMatch(one -> one.segment().crowded())
        || PAUSED.getIfPresent(folder.location()) != null) {
      return;
    }
    List<Coverage> merged =
        Coverage.toMerge(covered, rows, Math.min(rules.maxRows(), SegmentBuild.MAX_ROWS));
    if (rows > SegmentBuild.MAX_ROWS) {
      new BinPacking.ListPacker<KeySearch>(SegmentBuild.MAX_ROWS, 1, false)
          .pack(files, KeyIndex::rowsOf)
          .forEach(group -> build(lookup, group, List.of(), known));
    } else if (files.stream().mapToLong(Lookup::costOf).sum() >= Math.max(1, leastCost)
        || merged.stream().anyMatch(Coverage::isWasteful)) {
      build(lookup, files, merged, known);
    }
  }

  private void build(Lookup lookup, List<KeySearch> files, List<Coverage> merged, Segments known) {
    lookup.readKeys(workers, source);
    SegmentBuild build = new SegmentBuild();
    merged.forEach(build::add);
    files.forEach(build::add);
    wrote = true;
    TableFailure failure =
        attempt(
            "extend",
            () -> {
              Segment segment = build.run(workers, source, owner, lookup.key, rules.prefix());
              known.add(segment);
              merged.forEach(old -> known.supersede(old.segment()));
              bytesWritten += segment.bytes();
              answer(lookup, segment, known);
            });
    if (failure != null) {
      String blamed = TableFiles.fileName(requireNonNullElse(failure.file(), ""));
      List<Segment> damaged =
          merged.stream()
              .map(Coverage::segment)
              .filter(old -> old.fileNames().anyMatch(blamed::equals))
              .toList();
      damaged.forEach(known::reject);
      if (damaged.isEmpty()) {
        PAUSED.put(folder.location(), true);
      }
      tidy(all -> all.deleteWritten(rules.prefix(), /* evenIfUsable= */ false));
    }
  }

  private static long rowsOf(KeySearch search) {
    return search.file().rows();
  }

  /** Returns the failure, if there was one. */
  private @Nullable TableFailure attempt(String verb, Runnable work) {
    try {
      work.run();
      return null;
    } catch (Exception | FSError e) {
      // Spark throws checked exceptions that it does not declare, and a cancel must get through.
      if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      TableFailure failure = TableFailure.of(e);
      LOG.warn("Cannot {} the key index in {}: {}", verb, folder.location(), failure.getMessage());
      return failure;
    }
  }
}
