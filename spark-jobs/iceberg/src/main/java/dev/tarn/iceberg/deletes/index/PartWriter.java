package dev.tarn.iceberg.deletes.index;

import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.parquet.pages.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.apache.iceberg.io.OutputFile;

/**
 * Sorts the entries of one part into their buckets. It takes two passes, first by groups of
 * buckets, since writing to all buckets at once would miss the processor's cache for every entry.
 */
final class PartWriter {
  /** In a chunk, an entry is a code and a row number. */
  static final int CHUNK_ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  private static final int BUCKETS_PER_GROUP = 128;

  private final Buckets buckets;
  private final Queue<byte[]> chunks = new ArrayDeque<>();

  /** At first, each bucket's count is in the place after its own. Then each has its first entry. */
  private final int[] starts;

  private int rows;
  private int number;
  private long lowestRest = Long.MAX_VALUE;
  private long highestRest = Long.MIN_VALUE;

  PartWriter(Buckets buckets) {
    this.buckets = buckets;
    this.starts = new int[buckets.perPart() + 1];
  }

  void add(byte[] chunk) {
    chunks.add(chunk);
    rows += chunk.length / CHUNK_ENTRY_BYTES;
    number = buckets.partOf(Bytes.longAt(chunk, 0));
    for (int at = 0; at < chunk.length; at += CHUNK_ENTRY_BYTES) {
      long code = Bytes.longAt(chunk, at);
      starts[bucketOf(code) + 1]++;
      lowestRest = Math.min(lowestRest, buckets.restOf(code));
      highestRest = Math.max(highestRest, buckets.restOf(code));
    }
  }

  int rows() {
    return rows;
  }

  /** Which of its segment's parts this is. */
  int number() {
    return number;
  }

  Part write(OutputFile file, int segmentRows) throws IOException {
    Arrays.parallelPrefix(starts, Integer::sum);
    long[] codes = new long[rows];
    int[] rowNumbers = new int[rows];
    int[] next = starts.clone();
    while (!chunks.isEmpty()) {
      addToGroups(chunks.remove(), next, codes, rowNumbers);
    }

    int restBytes = bytesFor(highestRest - lowestRest);
    int entryBytes = restBytes + bytesFor(segmentRows);
    Bytes entries = new Bytes();
    entries.extend(rows * entryBytes + Long.BYTES);
    for (int first = 0; first < buckets.perPart(); first += BUCKETS_PER_GROUP) {
      int at = starts[first] * entryBytes;
      // Each number is written as eight bytes, of which the next overwrites the surplus.
      for (int entry : orderOfGroup(first, codes)) {
        entries.setLong(at, buckets.restOf(codes[entry]) - lowestRest);
        entries.setLong(at + restBytes, rowNumbers[entry]);
        at += entryBytes;
      }
    }

    Bytes directory = new Bytes();
    for (int bucket = 0; bucket < buckets.perPart(); bucket++) {
      int start = starts[bucket] * entryBytes;
      int end = starts[bucket + 1] * entryBytes;
      directory.writeInt(end);
      directory.writeInt(Part.checksumOf(entries.array, start, end - start));
    }
    try (OutputStream out = file.create()) {
      out.write(directory.array, 0, directory.size);
      out.write(entries.array, 0, rows * entryBytes);
    }
    return new Part(
        TableFiles.fileName(file.location()),
        rows,
        lowestRest,
        restBytes,
        entryBytes - restBytes,
        Part.checksumOf(directory.array, 0, directory.size));
  }

  /** {@code next} has the next free place of each group, at the number of its first bucket. */
  private void addToGroups(byte[] chunk, int[] next, long[] codes, int[] rowNumbers) {
    for (int at = 0; at < chunk.length; at += CHUNK_ENTRY_BYTES) {
      long code = Bytes.longAt(chunk, at);
      int place = next[bucketOf(code) & -BUCKETS_PER_GROUP]++;
      codes[place] = code;
      rowNumbers[place] = (int) (Bytes.longAt(chunk, at + Integer.BYTES) >>> Integer.SIZE);
    }
  }

  /**
   * The places of the entries of the group that begins with this bucket, in the order of buckets.
   */
  private int[] orderOfGroup(int first, long[] codes) {
    int end = Math.min(first + BUCKETS_PER_GROUP, buckets.perPart());
    int[] next = Arrays.copyOfRange(starts, first, end);
    int[] order = new int[starts[end] - starts[first]];
    for (int entry = starts[first]; entry < starts[end]; entry++) {
      order[next[bucketOf(codes[entry]) - first]++ - starts[first]] = entry;
    }
    return order;
  }

  private int bucketOf(long code) {
    return buckets.of(code) & (buckets.perPart() - 1);
  }

  private static int bytesFor(long unsigned) {
    return Long.BYTES - Long.numberOfLeadingZeros(unsigned | 1) / Byte.SIZE;
  }
}
