package dev.tarn.iceberg.deletes.keys;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.rows.ParquetFields;
import dev.tarn.iceberg.table.rows.StoredField;
import dev.tarn.iceberg.table.rows.StoredField.Kind;
import dev.tarn.parquet.Utf8;
import dev.tarn.parquet.pages.Codecs;
import dev.tarn.parquet.pages.StoredChunk;
import dev.tarn.parquet.pages.StoredFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Takes keys of the usual types straight from Parquet's pages, with no row in between. Each batch
 * overwrites the one before.
 */
final class StoredKeys extends AbstractIterator<Keys> implements Closeable {
  private final StoredFile file;
  private final @Nullable RoaringBitmap only;
  private final Codecs codecs = new Codecs(CompressionCodecName.UNCOMPRESSED, null);
  private final Iterator<BlockMetaData> rowGroups;
  private final List<Origin> origins = new ArrayList<>();
  private final Keys keys = new Keys();
  private Column[] columns = {};
  private int position;
  private int end;

  /** Gives one column's part of each key of a row group. */
  interface Column {
    void addTo(Keys keys) throws IOException;

    /** Passes over rows, without decoding a page that has no others. A row must follow them. */
    default void skip(int rows) throws IOException {}
  }

  private interface Origin {
    Column in(BlockMetaData rowGroup) throws IOException;
  }

  /** With {@code only}, it gives the keys of just those rows. */
  StoredKeys(StoredFile file, @Nullable RoaringBitmap only) {
    this.file = file;
    this.only = only;
    this.rowGroups = file.reader().getRowGroups().iterator();
  }

  /**
   * Returns false if a column is missing, lies in a struct, or needs a conversion.
   *
   * @param constants the values that the file's partition gives, by field id
   */
  boolean select(
      KeyColumns key, Map<Integer, @Nullable Object> constants, @Nullable NameMapping mapping) {
    StoredField root = ParquetFields.of(file.schema()).withIds(mapping);
    for (int id : key.ids()) {
      Types.NestedField field = key.schema().asStruct().field(id);
      StoredField stored = root.child(id);
      Object constant = constants.get(id);
      if (field == null) {
        return false;
      } else if (constants.containsKey(id) && isExact(constant)) {
        origins.add(rowGroup -> batch -> batch.add(constant));
      } else if (stored != null && holds(stored, field)) {
        ColumnDescriptor column = columnOf(stored);
        origins.add(rowGroup -> read(column, rowGroup));
      } else {
        return false;
      }
    }
    return true;
  }

  /** Whether all rows have exactly this value. Invalid UTF-8, or 0.0 and -0.0, may share one. */
  private static boolean isExact(@Nullable Object partitionValue) {
    return partitionValue instanceof byte[] bytes
        ? !Utf8.mayBeAltered(ByteBuffer.wrap(bytes))
        : !(partitionValue instanceof Float || partitionValue instanceof Double);
  }

  private boolean holds(StoredField stored, Types.NestedField field) {
    Kind kind = stored.kind();
    return switch (field.type().typeId()) {
      case INTEGER -> kind == Kind.INT;
      case LONG -> kind == Kind.INT || kind == Kind.LONG;
      case DATE -> kind == Kind.DATE;
      case STRING, BINARY -> kind == Kind.TEXT || kind == Kind.BYTES;
      case UUID ->
          (kind == Kind.UUID || kind == Kind.BYTES)
              && columnOf(stored).getPrimitiveType().getTypeLength() == 16;
      default -> false;
    };
  }

  private ColumnDescriptor columnOf(StoredField leaf) {
    return file.schema().getColumnDescription(leaf.path().toArray(String[]::new));
  }

  @Override
  protected @Nullable Keys computeNext() {
    try {
      while (!wants(position, end) && rowGroups.hasNext()) {
        start(rowGroups.next());
      }
      return wants(position, end) ? nextBatch() : endOfData();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean wants(long from, long to) {
    return from < to && (only == null || only.intersects(from, to));
  }

  private void start(BlockMetaData rowGroup) throws IOException {
    long first = rowGroup.getRowIndexOffset();
    if (wants(first, first + rowGroup.getRowCount())) {
      position = Math.toIntExact(first);
      end = Math.toIntExact(position + rowGroup.getRowCount());
      columns = new Column[origins.size()];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = origins.get(i).in(rowGroup);
      }
    }
  }

  private Column read(ColumnDescriptor column, BlockMetaData rowGroup) throws IOException {
    ColumnChunkMetaData chunk =
        Iterables.find(
            rowGroup.getColumns(),
            other -> other.getPath().equals(ColumnPath.get(column.getPath())));
    StoredChunk pages =
        only == null
            ? file.read(chunk)
            : file.read(chunk, (from, to) -> wants(position + from, position + to));
    return new StoredColumn(column, pages, codecs);
  }

  private Keys nextBatch() throws IOException {
    int rows = Math.min(Keys.MAX_COUNT, end - position);
    if (only != null) {
      int next = (int) only.nextValue(position);
      for (Column column : columns) {
        column.skip(next - position);
      }
      position = next;
      rows = 1;
    }
    keys.startAt(position);
    for (int row = 0; row < rows; row++) {
      for (Column column : columns) {
        column.addTo(keys);
      }
      keys.endKey();
    }
    position += rows;
    return keys;
  }

  @Override
  public void close() throws IOException {
    codecs.close();
    file.close();
  }
}
