package dev.tarn.iceberg.write.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import java.util.stream.Stream;
import org.apache.iceberg.DoubleFieldMetrics;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.FloatFieldMetrics;
import org.apache.iceberg.parquet.ColumnIterator;
import org.apache.iceberg.parquet.ParquetValueReaders;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriter;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Passes values on as Parquet stores them, with their nesting levels. */
final class StoredColumn implements ColumnCopy {
  private final ColumnDescriptor column;
  private final int[] levels;
  private final PrimitiveTypeName type;
  private final ParquetValueReaders.UnboxedReader<Object> reader;
  private final ColumnIterator<?> in;
  private final FloatFieldMetrics.Builder floats;
  private final DoubleFieldMetrics.Builder doubles;
  private @Nullable ColumnWriter writer;
  private long nulls;

  StoredColumn(ColumnPair pair) {
    this.column = pair.to();
    this.levels = Ints.toArray(pair.levels());
    this.type = column.getPrimitiveType().getPrimitiveTypeName();
    this.reader = new ParquetValueReaders.UnboxedReader<>(pair.from());
    this.in = (ColumnIterator<?>) reader.column();
    // The parts of a variant have no id, and are never floating point.
    Type.ID id = column.getPrimitiveType().getId();
    this.floats = new FloatFieldMetrics.Builder(id == null ? 0 : id.intValue());
    this.doubles = new DoubleFieldMetrics.Builder(id == null ? 0 : id.intValue());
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
    ColumnWriter out = requireNonNull(writer);
    copyValue(out, 0, levels[in.currentDefinitionLevel()]);
    while (rowGoesOn()) {
      copyValue(out, in.currentRepetitionLevel(), levels[in.currentDefinitionLevel()]);
    }
  }

  @Override
  public void skipRow() {
    do {
      if (levels[in.currentDefinitionLevel()] < column.getMaxDefinitionLevel()) {
        in.nextNull();
      } else {
        in.next();
      }
    } while (rowGoesOn());
  }

  private boolean rowGoesOn() {
    return column.getMaxRepetitionLevel() > 0 && in.hasNext() && in.currentRepetitionLevel() > 0;
  }

  private void copyValue(ColumnWriter out, int repetition, int definition) {
    if (definition < column.getMaxDefinitionLevel()) {
      in.nextNull();
      out.writeNull(repetition, definition);
      nulls++;
      return;
    }
    switch (type) {
      case BOOLEAN -> out.write(in.nextBoolean(), repetition, definition);
      case INT32 -> out.write(in.nextInteger(), repetition, definition);
      case INT64 -> out.write(in.nextLong(), repetition, definition);
      case FLOAT -> {
        float value = in.nextFloat();
        floats.addValue(value);
        out.write(value, repetition, definition);
      }
      case DOUBLE -> {
        double value = in.nextDouble();
        doubles.addValue(value);
        out.write(value, repetition, definition);
      }
      // The writer copies what it keeps of a reused value. Its statistics would otherwise hold
      // every page that was read.
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          out.write(
              Binary.fromReusedByteBuffer(in.nextBinary().toByteBuffer()), repetition, definition);
    }
  }

  @Override
  public Stream<FieldMetrics<?>> metrics() {
    if (type != PrimitiveTypeName.FLOAT && type != PrimitiveTypeName.DOUBLE) {
      return Stream.empty();
    }
    FieldMetrics<?> values = type == PrimitiveTypeName.FLOAT ? floats.build() : doubles.build();
    return Stream.of(
        new FieldMetrics<Object>(
            values.id(),
            values.valueCount() + nulls,
            nulls,
            values.nanValueCount(),
            values.lowerBound(),
            values.upperBound()));
  }
}
