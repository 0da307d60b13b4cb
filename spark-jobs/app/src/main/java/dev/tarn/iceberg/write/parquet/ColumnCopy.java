package dev.tarn.iceberg.write.parquet;

import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;

/** One leaf column of a copy, which moves on by a row at a time. */
sealed interface ColumnCopy permits StoredColumn, LineageColumn {
  void readFrom(PageReadStore rowGroup);

  void writeTo(ColumnWriteStore rowGroup);

  void copyRow();

  void skipRow();

  /** What Iceberg cannot take from the file's footer. */
  Stream<FieldMetrics<?>> metrics();
}
