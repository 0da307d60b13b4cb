package dev.tarn.iceberg.deletes.index;

import dev.tarn.parquet.pages.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import scala.Tuple2;

/** Collects entries for the shuffle, in one chunk for each part of the new segment. */
final class Chunks {
  /** A task holds about this many entries at a time. */
  static final int PENDING_ROWS = 1 << 19;

  private final Buckets buckets;
  private final Bytes[] pending;
  private int rows;

  /** It makes room for about that many entries, since growing would copy each several times. */
  Chunks(Buckets buckets, long expected) {
    this.buckets = buckets;
    this.pending = new Bytes[buckets.parts()];
    long each = expected / pending.length;
    for (int part = 0; part < pending.length; part++) {
      pending[part] = new Bytes();
      pending[part].array = new byte[(int) (each + each / 8) * PartWriter.CHUNK_ENTRY_BYTES];
    }
  }

  void add(long code, int row) {
    Bytes chunk = pending[buckets.partOf(code)];
    int at = chunk.extend(PartWriter.CHUNK_ENTRY_BYTES);
    chunk.setLong(at, code);
    chunk.setInt(at + Long.BYTES, row);
    rows++;
  }

  boolean isFull() {
    return rows >= PENDING_ROWS;
  }

  /** Returns the chunks by the number of their part, and starts anew. */
  Iterator<Tuple2<Integer, byte[]>> take() {
    List<Tuple2<Integer, byte[]>> chunks = new ArrayList<>();
    for (int part = 0; part < pending.length; part++) {
      if (pending[part].size > 0) {
        chunks.add(new Tuple2<>(part, Arrays.copyOf(pending[part].array, pending[part].size)));
        pending[part].size = 0;
      }
    }
    rows = 0;
    return chunks.iterator();
  }
}
