package dev.tarn.iceberg.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.files.KeyColumns;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.PositionDeletes;
import dev.tarn.iceberg.files.RowReader;
import dev.tarn.iceberg.files.Slice;
import dev.tarn.iceberg.files.TableView;
import dev.tarn.iceberg.tasks.FileWorkers;
import dev.tarn.iceberg.tasks.SharedTable;
import dev.tarn.iceberg.tasks.TaskCache;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the positions that a data file's deletes remove, on an executor. It reads the deletes and
 * the columns that they match on, and nothing else.
 *
 * @param keys for the field ids of each kind of equality delete, those columns
 */
record DeletedRows(SharedTable table, Map<Set<Integer>, KeyColumns> keys)
    implements FileWorkers.Task<SourceFile, RoaringBitmap> {

  static DeletedRows of(FileWorkers workers, TableView source, Collection<SourceFile> files) {
    Map<Set<Integer>, KeyColumns> keys = new HashMap<>();
    for (SourceFile file : files) {
      equalityDeletes(file)
          .keySet()
          .forEach(
              ids -> keys.computeIfAbsent(ids, absent -> KeyColumns.of(source, List.copyOf(ids))));
    }
    return new DeletedRows(workers.share(source), keys);
  }

  @Override
  public RoaringBitmap apply(SourceFile file) {
    RoaringBitmap removed = new RoaringBitmap();
    for (DeleteFile delete : file.deletes()) {
      if (!DeleteScopes.isEquality(delete)) {
        removed.or(PositionDeletes.read(table.get(), table.cache(), delete, file.location()));
      }
    }
    equalityDeletes(file)
        .forEach(
            (ids, deletes) ->
                addHits(file.file(), requireNonNull(keys.get(ids)), deletes, removed));
    removed.remove(file.file().rows(), 1L << Integer.SIZE);
    removed.runOptimize();
    return removed;
  }

  private static Map<Set<Integer>, List<DeleteFile>> equalityDeletes(SourceFile file) {
    return file.deletes().stream()
        .filter(DeleteScopes::isEquality)
        .collect(Collectors.groupingBy(DeleteScopes::keyOf));
  }

  private void addHits(
      ListedFile file, KeyColumns columns, List<DeleteFile> deletes, RoaringBitmap removed) {
    RowReader reader = new RowReader(table.get(), columns.schema());
    Set<Object> deleted = deletedKeys(reader, columns, deletes);
    reader.forEach(
        file,
        Slice.WHOLE,
        row -> {
          if (deleted.contains(key(columns, row))) {
            removed.add(RowReader.position(row));
          }
        });
  }

  private Set<Object> deletedKeys(RowReader reader, KeyColumns columns, List<DeleteFile> deletes) {
    TaskCache cache = table.cache();
    return cache.get(
        deletes.stream().map(DeleteFile::location).collect(Collectors.toSet()),
        () -> {
          Set<Object> union = new HashSet<>();
          for (DeleteFile delete : deletes) {
            union.addAll(
                cache.get(delete.location(), () -> keysOf(reader, columns, delete), List::size));
          }
          return union;
        },
        Set::size);
  }

  private static List<Object> keysOf(RowReader reader, KeyColumns columns, DeleteFile delete) {
    List<Object> deleted = new ArrayList<>();
    reader.forEach(delete, row -> deleted.add(key(columns, row)));
    return deleted;
  }

  /** Java's equality is Iceberg's: null matches null and NaN matches NaN, and -0.0 is not 0.0. */
  private static Object key(KeyColumns columns, Record row) {
    @Nullable Object[] values = columns.valuesOf(row);
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof byte[] bytes) {
        values[i] = ByteBuffer.wrap(bytes);
      }
    }
    Object first = values[0];
    return values.length == 1 && first != null ? first : Arrays.asList(values);
  }
}
