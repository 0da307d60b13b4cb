package dev.tarn.iceberg.deletes.index;

import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.BinPacking;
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

  private static final Logger LOG = LoggerFactory.getLogger(KeyIndex.class);

  private final FileWorkers workers;
  private final TableView source;
  private final TableView owner;
  private final IndexRules rules;
  private final IndexFolder folder;
  private final Set<String> names = new HashSet<>();
  private final List<Segment> segments = new ArrayList<>();
  private boolean wasListed;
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

  /**
   * Narrows the searches that would be costly to scan.
   *
   * @param isLive whether the snapshot has a data file at this location
   */
  public void narrow(List<KeySearch> searches, Predicate<String> isLive) {
    long configured = workers.bytesSetting(LEAST_ROWS);
    long leastRows = configured > 0 ? configured : DEFAULT_LEAST_ROWS;
    for (Lookup lookup : Lookup.among(searches, leastRows)) {
      if (!isHidden(lookup.key.columns().ids()) && list()) {
        coverageOf(lookup, isLive).forEach(covered -> answer(lookup, covered.segment()));
        if (rules.growth().isWorthIt(lookup.deletedKeys(), lookup.cost())) {
          grow(lookup, coverageOf(lookup, isLive), leastRows / STEPS);
        }
      }
    }
  }

  /** The entries of the indexed files, whose footers need no second look. */
  public Stream<KeySearch.Checked> checkedEntries() {
    list();
    return segments.stream()
        .flatMap(segment -> segment.files().stream())
        .flatMap(file -> Stream.ofNullable(file.checked()));
  }

  /** Whether this run has seen any file in the folder. */
  public boolean sawFiles() {
    return !names.isEmpty();
  }

  public long bytesWritten() {
    return bytesWritten;
  }

  /** Deletes the files that are of no more use, and returns whether an index is left. */
  public boolean tidy(Predicate<String> isLive) {
    if (!list()) {
      return false;
    }
    Set<String> unused = new HashSet<>(names);
    List<Coverage> kept = Coverage.of(segments, isLive);
    kept.forEach(covered -> covered.segment().fileNames().forEach(unused::remove));
    attempt("tidy", () -> folder.delete(unused));
    names.removeAll(unused);
    return !kept.isEmpty();
  }

  /** Deletes what this run wrote. A run that failed may have read rows that are now erased. */
  public void discard() {
    if (wrote) {
      folder.delete(
          folder.names().stream().filter(name -> name.startsWith(rules.prefix())).toList());
    }
  }

  private void grow(Lookup lookup, List<Coverage> covered, long leastRows) {
    List<KeySearch> files = lookup.uncovered();
    boolean isDue =
        (!files.isEmpty() && files.stream().mapToLong(Lookup::costOf).sum() >= leastRows)
            || covered.stream().anyMatch(Coverage::isWasteful);
    if (!isDue || covered.stream().anyMatch(one -> one.segment().crowded())) {
      return;
    }
    List<List<KeySearch>> groups =
        new BinPacking.ListPacker<KeySearch>(SegmentBuild.MAX_ROWS, 1, false)
            .pack(files, KeyIndex::rowsOf);
    if (groups.size() > 1) {
      groups.forEach(group -> build(lookup, group, List.of()));
    } else {
      build(
          lookup,
          files,
          Coverage.toMerge(covered, files.stream().mapToLong(KeyIndex::rowsOf).sum()));
    }
  }

  private static long rowsOf(KeySearch search) {
    return search.file().rows();
  }

  private void build(Lookup lookup, List<KeySearch> files, List<Coverage> merged) {
    SegmentBuild build = new SegmentBuild();
    merged.forEach(build::add);
    files.forEach(build::add);
    // They go even if the build fails, since one of them may be the cause.
    merged.forEach(old -> segments.removeIf(old.segment()::isSameAs));
    wrote = true;
    attempt(
        "extend",
        () -> {
          Segment segment = build.run(workers, source, owner, lookup.key, rules.prefix());
          folder.write(segment);
          segments.add(segment);
          bytesWritten += segment.bytes();
          answer(lookup, segment);
        });
    attempt("list", () -> names.addAll(folder.names()));
  }

  private void answer(Lookup lookup, Segment segment) {
    if (!attempt("read", () -> lookup.answerFrom(segment, workers, source, owner))) {
      segments.removeIf(segment::isSameAs);
    }
  }

  private List<Coverage> coverageOf(Lookup lookup, Predicate<String> isLive) {
    String reading = Segment.readingOf(source, lookup.key.columns());
    return Coverage.of(
        segments.stream().filter(segment -> segment.reading().equals(reading)).toList(), isLive);
  }

  /** Returns false if the folder cannot be listed, so that nothing in it would be found again. */
  private boolean list() {
    if (!wasListed && owner.io() instanceof SupportsPrefixOperations) {
      wasListed = attempt("list", () -> names.addAll(folder.names()));
      if (!rules.startsAnew()) {
        folder.segmentsAmong(names).stream().filter(this::fits).forEach(segments::add);
      }
    }
    return wasListed;
  }

  private boolean fits(Segment segment) {
    try {
      return !isHidden(segment.key())
          && segment
              .reading()
              .equals(Segment.readingOf(source, KeyColumns.of(source, segment.key())));
    } catch (TableFailure columnsAreGone) {
      return false;
    }
  }

  private boolean isHidden(List<Integer> key) {
    return !Collections.disjoint(key, rules.hidden());
  }

  private boolean attempt(String verb, Runnable work) {
    try {
      work.run();
      return true;
    } catch (Exception | FSError e) {
      // Spark throws checked exceptions that it does not declare, and a cancel must get through.
      if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      LOG.warn(
          "Cannot {} the key index in {}: {}",
          verb,
          folder.location(),
          TableFailure.of(e).getMessage());
      return false;
    }
  }
}
