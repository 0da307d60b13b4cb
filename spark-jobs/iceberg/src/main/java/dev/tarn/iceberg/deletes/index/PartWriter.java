package dev.tarn.iceberg.deletes.index;

import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.parquet.pages.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.iceberg.io.OutputFile;

/**
 * Sorts the entries of one part into their buckets. It takes two passes, first by groups of
 * buckets, since writing to all buckets at once would miss the processor's cache for every entry.
 */
final class PartWriter {
  private static final int BUCKETS_PER_GROUP = 128;

  private final Buckets buckets;
  private final int segmentRows;
  private final int[] counts;
  private final Bytes[] groups;
  private int rows;
  private int number;
  private long lowestRest = Long.MAX_VALUE;
  private long highestRest = Long.MIN_VALUE;

  PartWriter(Buckets buckets, int segmentRows) {
    this.buckets = buckets;
    this.segmentRows = segmentRows;
    this.counts = new int[buckets.perPart()];
    this.groups = new Bytes[Math.max(1, counts.length / BUCKETS_PER_GROUP)];
    int each = segmentRows / buckets.parts() / groups.length;
    for (int group = 0; group < groups.length; group++) {
      groups[group] = new Bytes();
      groups[group].array = new byte[(each + each / 32) * Chunks.ENTRY_BYTES];
    }
  }

  void add(byte[] chunk) {
    rows += chunk.length / Chunks.ENTRY_BYTES;
    number = buckets.partOf(Bytes.longAt(chunk, 0));
    for (int at = 0; at < chunk.length; at += Chunks.ENTRY_BYTES) {
      long code = Bytes.longAt(chunk, at);
      int bucket = bucketOf(code);
      counts[bucket]++;
      lowestRest = Math.min(lowestRest, buckets.restOf(code));
      highestRest = Math.max(highestRest, buckets.restOf(code));
      Bytes group = groups[bucket / BUCKETS_PER_GROUP];
      int place = group.extend(Chunks.ENTRY_BYTES);
      group.setLong(place, code);
      group.setInt(place + Long.BYTES, Bytes.intAt(chunk, at + Long.BYTES));
    }
  }

  int rows() {
    return rows;
  }

  /** Which of its segment's parts this is. */
  int number() {
    return number;
  }

  Part write(OutputFile file) throws IOException {
    int restBytes = bytesFor(highestRest - lowestRest);
    int rowBytes = bytesFor(segmentRows);
    Bytes directory = new Bytes();
    Bytes sorted = new Bytes();
    int end = 0;
    try (OutputStream out = file.create()) {
      for (int group = 0; group < groups.length; group++) {
        int start = 0;
        for (int next : sort(group, restBytes, rowBytes, sorted)) {
          directory.writeInt(end + next);
          directory.writeInt(Part.checksumOf(sorted.array, start, next - start));
          start = next;
        }
        out.write(sorted.array, 0, start);
        end += start;
      }
      out.write(directory.array, 0, directory.size);
    }
    return new Part(
        TableFiles.fileName(file.location()),
        rows,
        lowestRest,
        restBytes,
        rowBytes,
        Part.checksumOf(directory.array, 0, directory.size));
  }

  /** Packs a group's entries in the order of their buckets, and returns where each bucket ends. */
  private int[] sort(int group, int restBytes, int rowBytes, Bytes sorted) {
    Bytes entries = groups[group];
    int first = group * BUCKETS_PER_GROUP;
    int[] next = new int[Math.min(BUCKETS_PER_GROUP, counts.length)];
    for (int bucket = 1; bucket < next.length; bucket++) {
      next[bucket] = next[bucket - 1] + counts[first + bucket - 1];
    }
    int[] order = new int[entries.size / Chunks.ENTRY_BYTES];
    for (int at = 0; at < entries.size; at += Chunks.ENTRY_BYTES) {
      order[next[bucketOf(entries.longAt(at)) - first]++] = at;
    }
    int entryBytes = restBytes + rowBytes;
    sorted.size = 0;
    sorted.extend(order.length * entryBytes + Long.BYTES);
    // Each number is written as eight bytes, of which the next overwrites the surplus.
    for (int i = 0; i < order.length; i++) {
      sorted.setLong(i * entryBytes, buckets.restOf(entries.longAt(order[i])) - lowestRest);
      sorted.setLong(i * entryBytes + restBytes, entries.intAt(order[i] + Long.BYTES));
    }
    return Arrays.stream(next).map(count -> count * entryBytes).toArray();
  }

  private int bucketOf(long code) {
    return buckets.of(code) & (buckets.perPart() - 1);
  }

  private static int bytesFor(long unsigned) {
    return Long.BYTES - Long.numberOfLeadingZeros(unsigned | 1) / Byte.SIZE;
  }
}
