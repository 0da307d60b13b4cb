package dev.tarn.iceberg.deletes.keys;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.tasks.FileIterator;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import dev.tarn.parquet.pages.Bytes;
import dev.tarn.parquet.pages.Slice;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/**
 * Applies equality deletes whose keys do not fit in a task's memory. It shuffles the keys of data
 * and delete files to buckets by hash, so that a task holds the deleted keys of only one bucket.
 */
public final class KeyJoin implements Serializable {
  private static final long BUCKET_BYTES = 16L << 20;
  private static final long SLICE_BYTES = 32L << 20;
  private static final int PENDING_BYTES = 4 << 20;
  private static final int CHUNK_HEADER = Integer.BYTES + Long.BYTES;
  private static final int DELETE = -1;

  private final SharedTable table;
  private final KeyColumns columns;
  private final int buckets;
  private final int seed = ThreadLocalRandom.current().nextInt();

  /**
   * A part of a file.
   *
   * @param index the data file's place in the list, or {@link #DELETE}
   */
  private record Input(int index, ListedFile file, Slice slice) implements Serializable {}

  private KeyJoin(SharedTable table, KeyColumns columns, int buckets) {
    this.table = table;
    this.columns = columns;
    this.buckets = buckets;
  }

  /** Returns the deleted rows of each file, by its index in the list. */
  public static Map<Integer, RoaringBitmap> hits(
      FileWorkers workers,
      SharedTable table,
      KeyScope scope,
      int keyLength,
      List<ListedFile> files) {
    long keys = scope.deletes().stream().mapToLong(ListedFile::rows).sum();
    long needed = keys * (keyLength + DeletedKeys.BYTES_PER_KEY) / BUCKET_BYTES + 1;
    KeyJoin join =
        new KeyJoin(table, scope.columns(), Math.toIntExact(Math.max(needed, workers.cores())));
    List<Input> inputs = new ArrayList<>();
    scope.deletes().forEach(delete -> inputs.addAll(slices(DELETE, delete)));
    for (int i = 0; i < files.size(); i++) {
      inputs.addAll(slices(i, files.get(i)));
    }
    return workers.join(
        inputs,
        input -> Math.min(input.slice().length(), input.file().bytes()),
        join.buckets,
        join::scatter,
        KeyJoin::gather);
  }

  private static List<Input> slices(int index, ListedFile file) {
    return Slice.cut(file.bytes(), SLICE_BYTES).stream()
        .map(slice -> new Input(index, file, slice))
        .toList();
  }

  private Iterator<Tuple2<Integer, byte[]>> scatter(Input input) {
    Iterator<Keys> batches =
        new FileIterator<>(
            input.file().location(),
            () ->
                KeyReader.open(
                    table.get(),
                    columns,
                    input.file(),
                    input.slice(),
                    input.index() == DELETE,
                    null));
    return Iterators.concat(
        new AbstractIterator<Iterator<Tuple2<Integer, byte[]>>>() {
          @Override
          protected @Nullable Iterator<Tuple2<Integer, byte[]>> computeNext() {
            return batches.hasNext() ? nextChunks(input, batches).iterator() : endOfData();
          }
        });
  }

  /** A chunk is an input's index and sequence number, and then positions, lengths and keys. */
  private List<Tuple2<Integer, byte[]>> nextChunks(Input input, Iterator<Keys> batches) {
    @Nullable Bytes[] pending = new Bytes[buckets];
    for (int size = 0; size < PENDING_BYTES && batches.hasNext(); ) {
      Keys keys = batches.next();
      for (int i = 0; i < keys.count(); i++) {
        int hash = MurmurHash3.hash32x86(keys.array(), keys.offset(i), keys.length(i), seed);
        int bucket = Math.floorMod(hash, buckets);
        Bytes chunk = pending[bucket];
        if (chunk == null) {
          chunk = new Bytes();
          chunk.writeInt(input.index());
          chunk.writeLong(requireNonNull(input.file().sequence()));
          pending[bucket] = chunk;
        }
        chunk.writeInt(input.index() == DELETE ? 0 : keys.position(i));
        chunk.writeInt(keys.length(i));
        chunk.write(keys.array(), keys.offset(i), keys.length(i));
      }
      size += keys.offset(keys.count());
    }
    List<Tuple2<Integer, byte[]>> chunks = new ArrayList<>();
    for (int bucket = 0; bucket < buckets; bucket++) {
      Bytes chunk = pending[bucket];
      if (chunk != null) {
        chunks.add(
            new Tuple2<>(
                input.index() == DELETE ? bucket : buckets + bucket,
                Arrays.copyOf(chunk.array, chunk.size)));
      }
    }
    return chunks;
  }

  private static Map<Integer, RoaringBitmap> gather(Iterator<byte[]> chunks) {
    DeletedKeys deleted = new DeletedKeys();
    Map<Integer, RoaringBitmap> hits = new HashMap<>();
    chunks.forEachRemaining(chunk -> addChunk(chunk, deleted, hits));
    return hits;
  }

  private static void addChunk(
      byte[] chunk, DeletedKeys deleted, Map<Integer, RoaringBitmap> hits) {
    ByteBuffer numbers = ByteBuffer.wrap(chunk).order(ByteOrder.LITTLE_ENDIAN);
    int index = numbers.getInt(0);
    long sequence = numbers.getLong(Integer.BYTES);
    for (int at = CHUNK_HEADER; at < chunk.length; ) {
      int length = numbers.getInt(at + Integer.BYTES);
      int key = at + 2 * Integer.BYTES;
      if (index == DELETE) {
        deleted.add(chunk, key, length, sequence);
      } else if (deleted.removes(chunk, key, length, sequence)) {
        hits.computeIfAbsent(index, file -> new RoaringBitmap()).add(numbers.getInt(at));
      }
      at = key + length;
    }
  }
}
