package dev.tarn.iceberg.deletes.index;

import dev.tarn.iceberg.deletes.keys.KeyCodes;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.io.FileIO;
import org.roaringbitmap.RoaringBitmap;

/** Looks up deleted keys in one segment. It reads one bucket for each key. */
final class SegmentSearch implements Serializable {
  /** The driver looks up this many keys in less time than a Spark job takes to start. */
  private static final int ON_THE_DRIVER = 10_000;

  private final KeyCodes key;
  private final Buckets buckets;

  /** By the number of their first row, the files that are searched. */
  private final TreeMap<Integer, Target> targets = new TreeMap<>();

  private record Target(int endRow, long sequence, List<Integer> scopes) implements Serializable {}

  private record Request(Part part, Probes probes) implements Serializable {}

  /** The numbers of the rows that are deleted, and of those that only the file can tell about. */
  record Matches(RoaringBitmap certain, RoaringBitmap possible) implements Serializable {
    Matches() {
      this(new RoaringBitmap(), new RoaringBitmap());
    }
  }

  SegmentSearch(KeyCodes key, Buckets buckets) {
    this.key = key;
    this.buckets = buckets;
  }

  /** Adds a file, to which the deletes of the scopes with these numbers may apply. */
  void add(IndexedFile file, int firstRow, List<Integer> scopes) {
    targets.put(firstRow, new Target(firstRow + file.rows(), file.sequence(), scopes));
  }

  Matches run(FileWorkers workers, TableView owner, Map<Integer, Part> parts, Probes probes) {
    List<Request> requests = new ArrayList<>();
    probes
        .byPart(buckets)
        .forEach(
            (number, some) -> {
              Part part = parts.get(number);
              if (part != null) {
                requests.add(new Request(part, some));
              }
            });
    String folder = IndexFolder.of(owner).location();
    List<Matches> found;
    if (probes.codes.length <= ON_THE_DRIVER) {
      found = FileWorkers.mapOnDriver(requests, request -> search(request, owner.io(), folder));
    } else {
      SharedTable shared = workers.share(owner);
      found =
          workers.map(
              requests,
              request -> request.part.bytes(buckets),
              request -> search(request, shared.get().io(), folder));
    }
    Matches all = new Matches();
    for (Matches some : found) {
      all.certain.or(some.certain);
      all.possible.or(some.possible);
    }
    return all;
  }

  private Matches search(Request request, FileIO io, String folder) throws IOException {
    Matches matches = new Matches();
    long[] codes = request.probes.codes;
    try (PartReader reader = new PartReader(io, folder, buckets, request.part)) {
      for (int start = 0, end = 0; start < codes.length; start = end) {
        int bucket = buckets.of(codes[start]);
        while (end < codes.length && buckets.of(codes[end]) == bucket) {
          end++;
        }
        int from = start;
        int to = end;
        reader.read(
            bucket,
            (code, row) -> {
              int probe = Arrays.binarySearch(codes, from, to, code);
              if (probe >= 0 && removes(request.probes, probe, row)) {
                (key.isExact(code) ? matches.certain : matches.possible).add(row);
              }
            });
      }
    }
    return matches;
  }

  /** Whether a delete of this probe's code applies to the row. Each scope has its own probe. */
  private boolean removes(Probes probes, int probe, int row) {
    Map.Entry<Integer, Target> below = targets.floorEntry(row);
    if (below == null || row >= below.getValue().endRow) {
      return false;
    }
    Target file = below.getValue();
    long code = probes.codes[probe];
    int first = probe;
    while (first > 0 && probes.codes[first - 1] == code) {
      first--;
    }
    for (int i = first; i < probes.codes.length && probes.codes[i] == code; i++) {
      if (probes.sequences[i] > file.sequence && file.scopes.contains(probes.scopes[i])) {
        return true;
      }
    }
    return false;
  }
}
