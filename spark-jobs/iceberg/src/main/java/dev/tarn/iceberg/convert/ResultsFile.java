package dev.tarn.iceberg.convert;

import dev.tarn.contract.conversion.ConversionResult;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Adds one Parquet file of results to a folder. Spark's writer is not used, since jobs that share
 * the folder would delete each other's temporary files.
 */
final class ResultsFile {
  // These go last, so that each column has the same position and field id in all of a folder.
  private static final List<String> ADDED_LATER =
      List.of(
          "cowCatalog",
          "deletes",
          "retainedBytes",
          "rewriteAbove",
          "retain",
          "retainCount",
          "mergeSmallFiles",
          "primaryKey",
          "leftovers",
          "sourceVersion",
          "lagSeconds",
          "columns",
          "excludeColumns",
          "branch",
          "tags");
  private static final List<RecordComponent> FIELDS =
      Stream.of(ConversionResult.class.getRecordComponents())
          .sorted(Comparator.comparingInt(field -> ADDED_LATER.indexOf(field.getName())))
          .toList();

  /** The field ids of list elements start here, above those of all columns. */
  private static final int ELEMENT_IDS = 1000;

  /** A field of any other class is stored as text. */
  private static final Map<Class<?>, Type> TYPES =
      Map.of(
          Long.class, Types.LongType.get(),
          long.class, Types.LongType.get(),
          Integer.class, Types.IntegerType.get(),
          Double.class, Types.DoubleType.get(),
          Boolean.class, Types.BooleanType.get(),
          Instant.class, Types.TimestampType.withZone());

  private ResultsFile() {}

  static void write(String folder, String jobId, List<ConversionResult> results, Configuration conf)
      throws IOException {
    String name = "results-" + UUID.randomUUID() + ".parquet";
    // Readers skip names with a leading dot, and so never see half a file.
    Path hidden = new Path(folder, "." + name);
    Schema schema = schema();
    try (FileAppender<Record> file =
        Parquet.write(HadoopOutputFile.fromPath(hidden, conf))
            .schema(schema)
            .createWriterFunc(type -> GenericParquetWriter.create(schema, type))
            .build()) {
      for (ConversionResult result : results) {
        Record row = GenericRecord.create(schema);
        row.set(0, jobId);
        for (int i = 0; i < FIELDS.size(); i++) {
          row.set(i + 1, value(FIELDS.get(i), result));
        }
        file.add(row);
      }
    }
    if (!hidden.getFileSystem(conf).rename(hidden, new Path(folder, name))) {
      throw new IOException("cannot rename " + hidden);
    }
  }

  private static Schema schema() {
    List<Types.NestedField> columns = new ArrayList<>();
    columns.add(Types.NestedField.optional(1, "job_id", Types.StringType.get()));
    for (RecordComponent field : FIELDS) {
      String name = field.getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
      int id = columns.size() + 1;
      columns.add(Types.NestedField.optional(id, name, type(field.getType(), id)));
    }
    return new Schema(columns);
  }

  private static Type type(Class<?> type, int id) {
    return type == List.class
        ? Types.ListType.ofRequired(ELEMENT_IDS + id, Types.StringType.get())
        : TYPES.getOrDefault(type, Types.StringType.get());
  }

  private static @Nullable Object value(RecordComponent field, ConversionResult result) {
    Object value;
    try {
      value = field.getAccessor().invoke(result);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read " + field, e);
    }
    if (value instanceof Instant instant) {
      return instant.atOffset(ZoneOffset.UTC);
    }
    return value instanceof Enum<?> constant ? constant.name() : value;
  }
}
