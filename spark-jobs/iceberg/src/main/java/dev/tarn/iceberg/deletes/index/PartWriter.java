package dev.tarn.iceberg.deletes.index;

import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.parquet.pages.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.io.OutputFile;

/** Sorts the entries of one part into their buckets. */
final class PartWriter {
  /** In a chunk, an entry is a code and a row number. */
  static final int CHUNK_ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  private final Buckets buckets;
  private final List<byte[]> chunks = new ArrayList<>();
  private final int[] counts;
  private int rows;
  private int number;
  private long lowestRest = Long.MAX_VALUE;
  private long highestRest = Long.MIN_VALUE;

  PartWriter(Buckets buckets) {
    this.buckets = buckets;
    this.counts = new int[buckets.perPart()];
  }

  void add(byte[] chunk) {
    chunks.add(chunk);
    rows += chunk.length / CHUNK_ENTRY_BYTES;
    number = buckets.partOf(Bytes.longAt(chunk, 0));
    for (int at = 0; at < chunk.length; at += CHUNK_ENTRY_BYTES) {
      long code = Bytes.longAt(chunk, at);
      counts[buckets.of(code) & (counts.length - 1)]++;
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
    int restBytes = bytesFor(highestRest - lowestRest);
    int rowBytes = bytesFor(segmentRows);
    int[] ends = new int[counts.length];
    for (int bucket = 1; bucket < ends.length; bucket++) {
      ends[bucket] = ends[bucket - 1] + counts[bucket - 1] * (restBytes + rowBytes);
    }
    byte[] entries = new byte[rows * (restBytes + rowBytes)];
    chunks.forEach(chunk -> place(chunk, entries, ends, restBytes, rowBytes));

    Bytes directory = new Bytes();
    int start = 0;
    for (int end : ends) {
      directory.writeInt(end);
      directory.writeInt(Part.checksumOf(entries, start, end - start));
      start = end;
    }
    try (OutputStream out = file.create()) {
      out.write(directory.array, 0, directory.size);
      out.write(entries);
    }
    return new Part(
        TableFiles.fileName(file.location()),
        rows,
        lowestRest,
        restBytes,
        rowBytes,
        Part.checksumOf(directory.array, 0, directory.size));
  }

  private void place(byte[] chunk, byte[] entries, int[] ends, int restBytes, int rowBytes) {
    for (int at = 0; at < chunk.length; at += CHUNK_ENTRY_BYTES) {
      long code = Bytes.longAt(chunk, at);
      long row = Bytes.longAt(chunk, at + Integer.BYTES) >>> Integer.SIZE;
      int bucket = buckets.of(code) & (ends.length - 1);
      put(entries, ends[bucket], buckets.restOf(code) - lowestRest, restBytes);
      put(entries, ends[bucket] + restBytes, row, rowBytes);
      ends[bucket] += restBytes + rowBytes;
    }
  }

  private static void put(byte[] entries, int offset, long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      entries[offset + i] = (byte) (value >>> (Byte.SIZE * i));
    }
  }

  private static int bytesFor(long unsigned) {
    return Long.BYTES - Long.numberOfLeadingZeros(unsigned | 1) / Byte.SIZE;
  }
}
