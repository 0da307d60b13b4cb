package dev.tarn.iceberg.deletes.index;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.keys.KeyCodes;
import dev.tarn.iceberg.deletes.keys.KeyScope;
import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The searches on one key, until segments have answered them. */
final class Lookup {
  /** Opening a file takes about as long as reading the keys of this many rows. */
  private static final long ROWS_PER_OPEN = 1 << 14;

  /** A lookup takes about as long as scanning this many rows. */
  private static final long ROWS_PER_KEY = 16;

  private static final long FEW_KEYS = 100_000;

  /** The driver holds the codes of the deleted keys. */
  private static final long MAX_KEYS = 1 << 20;

  final KeyCodes key;
  private final List<KeyScope> scopes = new ArrayList<>();
  private final Map<String, Integer> scopeNumbers = new HashMap<>();
  private final Map<IndexedFile, Question> uncovered = new LinkedHashMap<>();
  private long cost;
  private @Nullable Probes probes;

  private record Question(KeySearch search, List<Integer> scopes) {}

  private Lookup(KeyCodes key) {
    this.key = key;
  }

  static Collection<Lookup> byKey(List<KeySearch> searches) {
    Map<List<Integer>, Lookup> byKey = new HashMap<>();
    for (KeySearch search : searches) {
      for (KeySearch.Scan scan : search.scans()) {
        KeyScope scope = scan.scope();
        if (search.file().rows() > 0) {
          byKey
              .computeIfAbsent(
                  scope.columns().ids(), ids -> new Lookup(new KeyCodes(scope.columns())))
              .add(search, scope);
        }
      }
    }
    return byKey.values();
  }

  static long costOf(KeySearch search) {
    return search.file().rows() + ROWS_PER_OPEN;
  }

  long deletedKeys() {
    return scopes.stream().mapToLong(scope -> Listed.rowsOf(scope.deletes())).sum();
  }

  /** What a scan of all its files would cost, in rows. */
  long cost() {
    return cost;
  }

  /** The files that no segment has covered so far. */
  List<KeySearch> uncovered() {
    return uncovered.values().stream().map(Question::search).toList();
  }

  /** Reads the deleted keys, once, unless they are so many that a scan is quicker. */
  void readKeys(FileWorkers workers, TableView source) {
    if (probes == null
        && deletedKeys() <= Math.min(MAX_KEYS, Math.max(FEW_KEYS, cost / ROWS_PER_KEY))) {
      probes = Probes.read(workers, source, key, scopes);
    }
  }

  /**
   * Narrows the searches of the files that the segment covers. If no keys were read, it only notes
   * that they are covered.
   */
  void answerFrom(Segment segment, FileWorkers workers, TableView owner) {
    SegmentSearch search = new SegmentSearch(key, segment.buckets());
    Map<Integer, Question> byFirstRow = new HashMap<>();
    int[] firstRows = segment.firstRows();
    for (int place = 0; place < firstRows.length; place++) {
      IndexedFile file = segment.files().get(place);
      Question question = uncovered.get(file);
      if (question != null) {
        search.add(file, firstRows[place], question.scopes);
        byFirstRow.put(firstRows[place], question);
      }
    }
    if (!byFirstRow.isEmpty() && !segment.crowded() && probes != null) {
      SegmentSearch.Matches matches = search.run(workers, owner, segment.parts(), probes);
      byFirstRow.forEach((firstRow, question) -> narrow(question, firstRow, matches));
    }
    segment.files().forEach(uncovered::remove);
  }

  private void narrow(Question question, int firstRow, SegmentSearch.Matches matches) {
    long end = firstRow + question.search.file().rows();
    question.search.narrow(
        question.scopes.stream().map(scopes::get).toList(),
        positions(matches.certain(), firstRow, end),
        positions(matches.possible(), firstRow, end));
  }

  private static RoaringBitmap positions(RoaringBitmap rows, int first, long end) {
    RoaringBitmap positions = new RoaringBitmap();
    PeekableIntIterator next = rows.getIntIterator();
    next.advanceIfNeeded(first);
    while (next.hasNext() && next.peekNext() < end) {
      positions.add(next.next() - first);
    }
    return positions;
  }

  private void add(KeySearch search, KeyScope scope) {
    if (scopeNumbers.putIfAbsent(scope.id(), scopes.size()) == null) {
      scopes.add(scope);
    }
    IndexedFile file = IndexedFile.of(search);
    if (!uncovered.containsKey(file)) {
      uncovered.put(file, new Question(search, new ArrayList<>()));
      cost += costOf(search);
    }
    requireNonNull(uncovered.get(file)).scopes.add(scopeNumbers.get(scope.id()));
  }
}
