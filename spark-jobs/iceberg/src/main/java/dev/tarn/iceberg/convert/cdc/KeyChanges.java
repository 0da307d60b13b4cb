package dev.tarn.iceberg.convert.cdc;

import dev.tarn.iceberg.convert.cdc.KeyedRows.Entry;
import dev.tarn.iceberg.convert.cdc.KeyedRows.Side;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.rows.Digest;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The changes to the mirror, for the keys of one bucket or of all buckets. */
final class KeyChanges implements Serializable {
  /** By input index: the rows to copy from a source file, or to remove from a mirror file. */
  final Map<Integer, RoaringBitmap> rows = new HashMap<>();

  long upserted;
  long deleted;
  @Nullable Fault fault;

  /** A row whose key is null or repeated. */
  record Fault(ErrorCode code, int input, int position) implements Serializable {}

  /** With {@code listRows} false it only counts, and looks for bad keys. */
  static KeyChanges ofBucket(Iterator<byte[]> chunks, boolean listRows) {
    Map<Digest, List<Entry>> byKey = new HashMap<>();
    while (chunks.hasNext()) {
      for (ByteBuffer in = ByteBuffer.wrap(chunks.next()); in.hasRemaining(); ) {
        Entry entry = Entry.read(in);
        byKey.computeIfAbsent(entry.key(), key -> new ArrayList<>(1)).add(entry);
      }
    }
    KeyChanges changes = new KeyChanges();
    byKey.values().forEach(changes::addKey);
    if (!listRows) {
      changes.rows.clear();
    }
    return changes;
  }

  KeyChanges plus(KeyChanges other) {
    other.rows.forEach((input, positions) -> rowsOf(input).or(positions));
    upserted += other.upserted;
    deleted += other.deleted;
    if (other.fault != null) {
      report(other.fault);
    }
    return this;
  }

  RoaringBitmap rowsOf(int input) {
    return rows.computeIfAbsent(input, absent -> new RoaringBitmap());
  }

  private void addKey(List<Entry> entries) {
    List<Entry> gone = on(Side.GONE, entries);
    List<Entry> added = on(Side.ADDED, entries);
    List<Entry> inMirror = on(Side.MIRROR, entries);
    if (added.isEmpty()) {
      if (!gone.isEmpty()) {
        deleted++;
        inMirror.forEach(this::list);
      }
      return;
    }
    Entry row = added.get(0);
    // If an added key is in the mirror and no row with it is gone, the source has it twice.
    if (row.nullKey() || added.size() > 1 || (gone.isEmpty() && !inMirror.isEmpty())) {
      report(
          new Fault(
              row.nullKey() ? ErrorCode.NULL_KEY : ErrorCode.DUPLICATE_KEY,
              row.input(),
              row.position()));
    } else if (gone.isEmpty() || !gone.get(0).values().equals(row.values())) {
      upserted++;
      list(row);
      inMirror.forEach(this::list);
    }
  }

  private static List<Entry> on(Side side, List<Entry> entries) {
    List<Entry> found = new ArrayList<>(entries);
    found.removeIf(entry -> entry.side() != side);
    return found;
  }

  private void list(Entry entry) {
    rowsOf(entry.input()).add(entry.position());
  }

  private void report(Fault found) {
    if (fault == null || found.code() == ErrorCode.NULL_KEY) {
      fault = found;
    }
  }
}
