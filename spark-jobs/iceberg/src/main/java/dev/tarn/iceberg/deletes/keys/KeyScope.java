package dev.tarn.iceberg.deletes.keys;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.tasks.FileIterator;
import dev.tarn.iceberg.table.tasks.SharedTable;
import dev.tarn.parquet.pages.Slice;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Equality deletes that match on the same columns and apply to the same partitions. Each applies to
 * the data files there that are older than it. The id is the key in the executors' cache.
 */
public record KeyScope(String id, KeyColumns columns, List<ListedFile> deletes)
    implements Serializable {
  private static final long MIN_BUDGET = 8L << 20;
  private static final long MAX_BUDGET = 512L << 20;

  /**
   * The rows that a scope removes from a data file.
   *
   * @param positions null if the deleted keys exceed the memory budget, and need a {@link KeyJoin}
   * @param keyLength the mean length of the keys that were read, in bytes
   */
  public record Hits(@Nullable RoaringBitmap positions, int keyLength) implements Serializable {}

  private record Loaded(@Nullable DeletedKeys keys, int keyLength) {}

  /**
   * Looks up the file's keys among the scope's deleted keys, which each executor loads once.
   *
   * @param only the rows that can match, or null if any can
   * @param budget the bytes that those may take, or 0 for each core's share of an eighth of the
   *     heap
   */
  public Hits hitsIn(
      ListedFile file, @Nullable RoaringBitmap only, SharedTable table, long budget) {
    Loaded loaded =
        table.cached(
            id, () -> load(table.get(), budget), all -> all.keys == null ? 0 : all.keys.bytes());
    DeletedKeys deleted = loaded.keys();
    if (deleted == null) {
      return new Hits(null, loaded.keyLength());
    }
    long sequence = requireNonNull(file.sequence());
    RoaringBitmap positions = new RoaringBitmap();
    keysOf(file, table.get(), false, only)
        .forEachRemaining(keys -> addHits(keys, deleted, sequence, positions));
    return new Hits(positions, loaded.keyLength());
  }

  private static void addHits(Keys keys, DeletedKeys deleted, long sequence, RoaringBitmap hits) {
    for (int i = 0; i < keys.count(); i++) {
      if (deleted.removes(keys.array(), keys.offset(i), keys.length(i), sequence)) {
        hits.add(keys.position(i));
      }
    }
  }

  private Loaded load(Table table, long budget) {
    Runtime jvm = Runtime.getRuntime();
    long share = Math.max(MIN_BUDGET, jvm.maxMemory() / 8 / jvm.availableProcessors());
    long limit = Math.min(MAX_BUDGET, budget > 0 ? budget : share);
    DeletedKeys deleted = new DeletedKeys();
    for (ListedFile delete : deletes) {
      long sequence = requireNonNull(delete.sequence());
      for (Iterator<Keys> batches = keysOf(delete, table, true, null); batches.hasNext(); ) {
        Keys keys = batches.next();
        for (int i = 0; i < keys.count(); i++) {
          deleted.add(keys.array(), keys.offset(i), keys.length(i), sequence);
        }
        if (deleted.bytes() > limit) {
          return new Loaded(null, deleted.meanLength());
        }
      }
    }
    return new Loaded(deleted, deleted.meanLength());
  }

  private Iterator<Keys> keysOf(
      ListedFile file, Table table, boolean isDelete, @Nullable RoaringBitmap only) {
    return new FileIterator<>(
        file.location(), () -> KeyReader.open(table, columns, file, Slice.WHOLE, isDelete, only));
  }
}
