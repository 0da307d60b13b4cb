package dev.tarn.iceberg.write.parquet;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.files.ListedFile;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.parquet.ParquetValueReaders;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriter;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Writes out the row ids or sequence numbers that a reader of the original would see. */
final class LineageColumn implements ColumnCopy {
  private final ColumnDescriptor column;
  private final ParquetValueReader<Long> reader;
  private @Nullable ColumnWriter writer;

  private LineageColumn(ColumnDescriptor column, ParquetValueReader<Long> reader) {
    this.column = column;
    this.reader = reader;
  }

  /** The two lineage columns of the copy, which the original may lack. */
  static List<ColumnCopy> both(ListedFile file, MessageType original) {
    List<ColumnDescriptor> copy =
        ParquetSchemaUtil.convert(
                new Schema(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER),
                "table")
            .getColumns();
    Long firstRowId = file.entry().firstRowId();
    Long sequence = file.sequence();
    ColumnDescriptor ids = copy.get(0);
    ColumnDescriptor sequences = copy.get(1);
    return List.of(
        new LineageColumn(ids, ParquetValueReaders.rowIds(firstRowId, stored(original, ids))),
        new LineageColumn(
            sequences,
            ParquetValueReaders.lastUpdated(firstRowId, sequence, stored(original, sequences))));
  }

  private static ParquetValueReader<Long> stored(MessageType original, ColumnDescriptor column) {
    Type field = ColumnPair.counterpart(original, column.getPrimitiveType());
    return field == null
        ? ParquetValueReaders.nulls()
        : ParquetValueReaders.option(
            field,
            0,
            new ParquetValueReaders.UnboxedReader<>(
                original.getColumnDescription(new String[] {field.getName()})));
  }

  @Override
  public void readFrom(PageReadStore rowGroup) {
    reader.setPageSource(rowGroup);
  }

  @Override
  public void writeTo(ColumnWriteStore rowGroup) {
    writer = rowGroup.getColumnWriter(column);
  }

  @Override
  public void copyRow() {
    Long value = reader.read(null);
    if (value == null) {
      requireNonNull(writer).writeNull(0, 0);
    } else {
      requireNonNull(writer).write(value.longValue(), 0, 1);
    }
  }

  @Override
  public void skipRow() {
    reader.read(null);
  }

  @Override
  public Stream<FieldMetrics<?>> metrics() {
    return Stream.empty();
  }
}
