package dev.tarn.iceberg.deletes.index;

import dev.tarn.parquet.pages.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import scala.Tuple2;

/** Collects entries for the shuffle, in chunks that each go to one part of the new segment. */
final class Chunks {
  /** An entry is a code and a row number. */
  static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  /** The chunks that are being filled have room for about this many entries in all. */
  private static final int PENDING_ROWS = 1 << 18;

  private final Buckets buckets;
  private final int chunkBytes;
  private final Bytes[] pending;
  private List<Tuple2<Integer, byte[]>> done = new ArrayList<>();

  Chunks(Buckets buckets, long rows) {
    this.buckets = buckets;
    this.pending = new Bytes[buckets.parts()];
    this.chunkBytes = (int) (Math.min(rows, PENDING_ROWS) / pending.length + 1) * ENTRY_BYTES;
    Arrays.setAll(pending, part -> new Bytes());
  }

  void add(long code, int row) {
    int part = buckets.partOf(code);
    Bytes chunk = pending[part];
    if (chunk.size == 0) {
      chunk.array = new byte[chunkBytes];
    }
    int at = chunk.extend(ENTRY_BYTES);
    chunk.setLong(at, code);
    chunk.setInt(at + Long.BYTES, row);
    if (chunk.size == chunkBytes) {
      done.add(new Tuple2<>(part, chunk.array));
      chunk.size = 0;
    }
  }

  /** Returns the chunks that were filled since the last call, by the number of their part. */
  Iterator<Tuple2<Integer, byte[]>> takeFull() {
    Iterator<Tuple2<Integer, byte[]>> full = done.iterator();
    done = new ArrayList<>();
    return full;
  }

  /** Call this last. */
  Iterator<Tuple2<Integer, byte[]>> takeAll() {
    for (int part = 0; part < pending.length; part++) {
      if (pending[part].size > 0) {
        done.add(new Tuple2<>(part, Arrays.copyOf(pending[part].array, pending[part].size)));
      }
    }
    return takeFull();
  }
}
