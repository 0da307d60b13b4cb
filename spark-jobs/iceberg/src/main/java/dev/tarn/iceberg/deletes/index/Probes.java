package dev.tarn.iceberg.deletes.index;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.keys.KeyCodes;
import dev.tarn.iceberg.deletes.keys.KeyScope;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The codes of deleted keys, each with its scope and the sequence number of its last delete. */
final class Probes implements Serializable {
  final long[] codes;
  final int[] scopes;
  final long[] sequences;

  private Probes(int count) {
    this.codes = new long[count];
    this.scopes = new int[count];
    this.sequences = new long[count];
  }

  /** Returns them in the order of their codes. A scope's number is its place in the list. */
  static Probes read(FileWorkers workers, TableView source, KeyCodes key, List<KeyScope> scopes) {
    List<ListedFile> deletes = scopes.stream().flatMap(scope -> scope.deletes().stream()).toList();
    List<long[]> read =
        workers.read(
            source,
            deletes,
            ListedFile::bytes,
            ListedFile::bytes,
            table -> delete -> codesOf(delete, table, key));
    long[] distinct = distinct(read.stream().flatMapToLong(Arrays::stream).toArray());

    // Each is a code's rank and a delete's place, so that numbers can be sorted in place of
    // objects.
    LongStream.Builder pairs = LongStream.builder();
    int[] scopeOf = new int[deletes.size()];
    int place = 0;
    for (int scope = 0; scope < scopes.size(); scope++) {
      for (int end = place + scopes.get(scope).deletes().size(); place < end; place++) {
        scopeOf[place] = scope;
        for (long code : read.get(place)) {
          pairs.add(pair(Arrays.binarySearch(distinct, code), place));
        }
      }
    }
    long[] sorted = pairs.build().sorted().toArray();
    Probes all = new Probes(sorted.length);
    int last = -1;
    for (long pair : sorted) {
      long code = distinct[(int) (pair >>> Integer.SIZE)];
      int scope = scopeOf[(int) pair];
      if (last < 0 || all.codes[last] != code || all.scopes[last] != scope) {
        all.codes[++last] = code;
        all.scopes[last] = scope;
      }
      all.sequences[last] =
          Math.max(all.sequences[last], requireNonNull(deletes.get((int) pair).sequence()));
    }
    return all.select(IntStream.rangeClosed(0, last).toArray());
  }

  /** Splits them by part. Each part's are in the order of their buckets, and then as before. */
  Map<Integer, Probes> byPart(Buckets buckets) {
    long[] sorted = new long[codes.length];
    Arrays.setAll(sorted, i -> pair(buckets.of(codes[i]), i));
    Arrays.sort(sorted);
    Map<Integer, Probes> parts = new TreeMap<>();
    for (int start = 0, end = 0; start < sorted.length; start = end) {
      int part = buckets.partOf(codes[(int) sorted[start]]);
      while (end < sorted.length && buckets.partOf(codes[(int) sorted[end]]) == part) {
        end++;
      }
      parts.put(part, select(Arrays.stream(sorted, start, end).mapToInt(i -> (int) i).toArray()));
    }
    return parts;
  }

  private Probes select(int[] places) {
    Probes some = new Probes(places.length);
    for (int i = 0; i < places.length; i++) {
      some.codes[i] = codes[places[i]];
      some.scopes[i] = scopes[places[i]];
      some.sequences[i] = sequences[places[i]];
    }
    return some;
  }

  private static long pair(int high, int low) {
    return (long) high << Integer.SIZE | low;
  }

  /** A stream's distinct() would box each of them. */
  private static long[] distinct(long[] codes) {
    Arrays.sort(codes);
    return IntStream.range(0, codes.length)
        .filter(i -> i == 0 || codes[i] != codes[i - 1])
        .mapToLong(i -> codes[i])
        .toArray();
  }

  private static long[] codesOf(ListedFile delete, SharedTable table, KeyCodes key) {
    List<long[]> batches = new ArrayList<>();
    for (Iterator<KeyCodes.Batch> read = key.read(table.get(), delete, true); read.hasNext(); ) {
      batches.add(read.next().codes);
    }
    return batches.stream().flatMapToLong(Arrays::stream).toArray();
  }
}
