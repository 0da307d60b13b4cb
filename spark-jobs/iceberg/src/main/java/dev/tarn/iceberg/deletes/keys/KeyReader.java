package dev.tarn.iceberg.deletes.keys;

import com.google.common.collect.Iterators;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.rows.Constants;
import dev.tarn.iceberg.table.rows.Row;
import dev.tarn.iceberg.table.rows.RowReader;
import dev.tarn.parquet.pages.Slice;
import dev.tarn.parquet.pages.StoredFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads the keys of a data file or an equality delete, and no other column. */
final class KeyReader {
  private KeyReader() {}

  /** Each batch overwrites the one before. With {@code only}, it may pass over the other rows. */
  static CloseableIterable<Keys> open(
      Table table,
      KeyColumns columns,
      ListedFile file,
      Slice slice,
      boolean isDelete,
      @Nullable RoaringBitmap only) {
    FileFormat format = file.entry().format();
    if (format == FileFormat.PARQUET) {
      StoredKeys keys = stored(table.io().newInputFile(file.location(), file.bytes()), slice, only);
      boolean selected = false;
      try {
        selected =
            keys.select(
                columns,
                Constants.ofPartition(file, columns.schema()),
                RowReader.nameMapping(table));
      } finally {
        IOUtils.closeQuietly(selected ? null : keys);
      }
      if (selected) {
        return CloseableIterable.combine(() -> keys, keys);
      }
    }
    RowReader reader = new RowReader(table, columns.schema());
    CloseableIterable<Row> rows =
        isDelete ? reader.ofDeletes(file.location(), format, slice) : reader.ofData(file, slice);
    return CloseableIterable.combine(() -> ofRows(rows.iterator(), columns), rows);
  }

  private static StoredKeys stored(InputFile file, Slice slice, @Nullable RoaringBitmap only) {
    try {
      return new StoredKeys(new StoredFile(file, slice), only);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Iterator<Keys> ofRows(Iterator<Row> rows, KeyColumns columns) {
    Keys keys = new Keys();
    return Iterators.transform(
        Iterators.partition(rows, Keys.MAX_COUNT),
        batch -> {
          keys.startAt(batch.get(0).position());
          for (Row row : batch) {
            for (Object value : columns.valuesOf(row.values())) {
              keys.add(value);
            }
            keys.endKey();
          }
          return keys;
        });
  }
}
