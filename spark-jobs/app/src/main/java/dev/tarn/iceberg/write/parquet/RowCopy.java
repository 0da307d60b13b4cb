package dev.tarn.iceberg.write.parquet;

import dev.tarn.iceberg.files.ListedFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.TripleWriter;
import org.apache.iceberg.parquet.VectorizedReader;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/**
 * Sits between Iceberg's Parquet reader, which gives it row groups, and Iceberg's writer, which
 * asks it for rows.
 */
public final class RowCopy implements VectorizedReader<RowCopy>, ParquetValueWriter<RowCopy> {
  private final ColumnCopy[] columns;
  private long position;
  private long end;
  private long copied;
  private long skipped;

  private RowCopy(List<ColumnCopy> columns) {
    this.columns = columns.toArray(ColumnCopy[]::new);
  }

  /** It has no columns unless the file holds all of the table's, with their present types. */
  public static RowCopy of(Schema table, boolean lineage, ListedFile file, MessageType original) {
    MessageType data = ParquetSchemaUtil.convert(table, "table");
    List<ColumnCopy> columns = new ArrayList<>();
    for (ColumnDescriptor column : data.getColumns()) {
      ColumnPair pair = ColumnPair.of(original, data, column);
      if (pair == null) {
        return new RowCopy(List.of());
      }
      columns.add(new StoredColumn(pair));
    }
    if (lineage) {
      columns.addAll(LineageColumn.both(file, original));
    }
    return new RowCopy(columns);
  }

  /** How many rows were copied or skipped so far. */
  public long read() {
    return copied + skipped;
  }

  public long skipped() {
    return skipped;
  }

  public boolean fits() {
    return columns.length > 0;
  }

  /**
   * Moves to the row group's next row that is not deleted, if it has one. The positions must rise.
   */
  public boolean findRow(PeekableIntIterator deleted) {
    for (; position < end && isNext(deleted); position++, skipped++) {
      for (ColumnCopy column : columns) {
        column.skipRow();
      }
    }
    return position < end;
  }

  private boolean isNext(PeekableIntIterator deleted) {
    while (deleted.hasNext() && deleted.peekNext() < position) {
      deleted.next();
    }
    return deleted.hasNext() && deleted.peekNext() == position;
  }

  @Override
  public void setRowGroupInfo(PageReadStore rowGroup, Map<ColumnPath, ColumnChunkMetaData> chunks) {
    position = rowGroup.getRowIndexOffset().orElseThrow();
    end = position + rowGroup.getRowCount();
    for (ColumnCopy column : columns) {
      column.readFrom(rowGroup);
    }
  }

  @Override
  public RowCopy read(@Nullable RowCopy reuse, int rows) {
    return this;
  }

  @Override
  public void setBatchSize(int rows) {}

  @Override
  public void close() {}

  @Override
  public void setColumnStore(ColumnWriteStore rowGroup) {
    for (ColumnCopy column : columns) {
      column.writeTo(rowGroup);
    }
  }

  @Override
  public void write(int repetition, RowCopy row) {
    for (ColumnCopy column : columns) {
      column.copyRow();
    }
    position++;
    copied++;
  }

  @Override
  public List<TripleWriter<?>> columns() {
    return List.of();
  }

  @Override
  public Stream<FieldMetrics<?>> metrics() {
    return Stream.of(columns).flatMap(ColumnCopy::metrics);
  }
}
