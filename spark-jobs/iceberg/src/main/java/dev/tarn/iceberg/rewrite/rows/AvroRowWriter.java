package dev.tarn.iceberg.rewrite.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.files.ListedFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.shaded.org.apache.avro.Schema;
import org.apache.iceberg.shaded.org.apache.avro.io.DatumWriter;
import org.apache.iceberg.shaded.org.apache.avro.io.Encoder;
import org.apache.iceberg.util.DecimalUtil;
import org.jspecify.annotations.Nullable;

/** Writes an Avro data file. */
public final class AvroRowWriter implements RowWriter {
  private final DataFiles.Builder entry;
  private final FileAppender<Object> appender;

  /** Writes in the partition of {@code like}. The properties replace the table's. */
  public AvroRowWriter(
      OutputFile file,
      ListedFile like,
      Table table,
      org.apache.iceberg.Schema columns,
      Map<String, String> properties)
      throws IOException {
    this.entry = like.sibling(file.location(), FileFormat.AVRO);
    this.appender =
        Avro.write(file)
            .metricsConfig(MetricsConfig.forTable(table))
            .schema(columns)
            .setAll(properties)
            .createWriterFunc(Datums::new)
            .build();
  }

  @Override
  public void write(@Nullable Object[] values) {
    appender.add(values);
  }

  @Override
  public DataFile finish() throws IOException {
    appender.close();
    return entry.withFileSizeInBytes(appender.length()).withMetrics(appender.metrics()).build();
  }

  @Override
  public void close() throws IOException {
    appender.close();
  }

  private record Datums(Schema schema) implements DatumWriter<Object> {
    @Override
    public void setSchema(Schema same) {
      // The constructor already got this schema.
    }

    @Override
    public void write(Object row, Encoder out) throws IOException {
      encode(schema, row, out);
    }
  }

  private static void encode(Schema type, @Nullable Object value, Encoder out) throws IOException {
    if (type.isUnion()) {
      // Iceberg makes only unions of null and one type, in that order.
      out.writeIndex(value == null ? 0 : 1);
    }
    if (value == null) {
      return;
    }
    Schema stored = type.isUnion() ? type.getTypes().get(1) : type;
    switch (stored.getType()) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case INT -> out.writeInt((Integer) value);
      case LONG -> out.writeLong((Long) value);
      case FLOAT -> out.writeFloat((Float) value);
      case DOUBLE -> out.writeDouble((Double) value);
      case STRING, BYTES -> out.writeBytes((byte[]) value);
      case FIXED ->
          out.writeFixed(
              value instanceof BigDecimal decimal
                  ? DecimalUtil.toReusedFixLengthBytes(
                      decimal.precision(),
                      decimal.scale(),
                      decimal,
                      new byte[stored.getFixedSize()])
                  : (byte[]) value);
      case RECORD -> {
        for (Schema.Field field : stored.getFields()) {
          encode(field.schema(), ((Object[]) value)[field.pos()], out);
        }
      }
      case ARRAY, MAP -> encodeAll(stored, (List<?>) value, out);
      case NULL, ENUM, UNION -> throw new IllegalStateException("Cannot write a value as " + type);
    }
  }

  /** Avro encodes a map's entries in blocks, like an array's elements. */
  private static void encodeAll(Schema type, List<?> elements, Encoder out) throws IOException {
    out.writeArrayStart();
    out.setItemCount(elements.size());
    for (Object element : elements) {
      out.startItem();
      if (type.getType() == Schema.Type.ARRAY) {
        encode(type.getElementType(), element, out);
      } else {
        Object[] entry = (Object[]) requireNonNull(element);
        out.writeBytes((byte[]) entry[0]);
        encode(type.getValueType(), entry[1], out);
      }
    }
    out.writeArrayEnd();
  }
}
