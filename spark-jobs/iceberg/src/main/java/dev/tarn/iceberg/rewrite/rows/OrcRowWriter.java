package dev.tarn.iceberg.rewrite.rows;

import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.parquet.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.orc.ORC;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes an ORC data file. */
public final class OrcRowWriter implements RowWriter {
  /** Thrown if ORC's writer would change a value, or lacks a type. No file is left behind. */
  public static final class CannotHold extends RuntimeException {}

  private static final Set<Type.TypeID> LACKING =
      Set.of(Type.TypeID.VARIANT, Type.TypeID.GEOMETRY, Type.TypeID.GEOGRAPHY);

  private final String location;
  private final ListedFile like;
  private final FileIO io;
  private final Schema columns;
  private final FileAppender<Object[]> appender;

  /** Writes in the partition of {@code like}. The properties replace the table's. */
  public OrcRowWriter(
      OutputFile file,
      ListedFile like,
      Table table,
      Schema columns,
      Map<String, String> properties) {
    if (TypeUtil.indexById(columns.asStruct()).values().stream()
        .anyMatch(field -> LACKING.contains(field.type().typeId()))) {
      throw new CannotHold();
    }
    this.location = file.location();
    this.like = like;
    this.io = table.io();
    this.columns = columns;
    this.appender =
        ORC.write(file)
            .metricsConfig(MetricsConfig.forTable(table))
            .schema(columns)
            .setAll(properties)
            .createWriterFunc((schema, stored) -> new OrcVectors(schema))
            .build();
  }

  @Override
  public void write(@Nullable Object[] values) throws IOException {
    try {
      appender.add(values);
    } catch (CannotHold e) {
      appender.close();
      TableFiles.delete(List.of(location), io);
      throw e;
    }
  }

  @Override
  public DataFile finish() throws IOException {
    appender.close();
    Metrics metrics = appender.metrics();
    dropAltered(metrics.lowerBounds());
    dropAltered(metrics.upperBounds());
    return like.sibling(location, FileFormat.ORC)
        .withFileSizeInBytes(appender.length())
        .withMetrics(metrics)
        .withSplitOffsets(appender.splitOffsets())
        .build();
  }

  /** ORC decodes bounds into Java strings, which changes bytes that are not valid UTF-8. */
  private void dropAltered(Map<Integer, ByteBuffer> bounds) {
    bounds
        .entrySet()
        .removeIf(
            bound ->
                Types.StringType.get().equals(columns.findType(bound.getKey()))
                    && Utf8.mayBeAltered(bound.getValue()));
  }

  @Override
  public void close() throws IOException {
    appender.close();
  }
}
