package dev.tarn.e2e.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.ParameterTool;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.data.RowDataUtil;
import org.apache.iceberg.flink.sink.FlinkSink;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;

/**
 * Streams files of changes into Iceberg tables. Its arguments are a properties file of the
 * catalog's options, the number of changes per checkpoint, and the files. Each file is named after
 * its table, and each line holds a {@link RowKind} and the row's values, between tabs.
 */
public final class UpsertJob {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "parallelism.default", "2",
          "execution.checkpointing.interval", "100ms",
          "restart-strategy.type", "none",
          "jobmanager.bind-host", "127.0.0.1",
          "taskmanager.bind-host", "127.0.0.1",
          "taskmanager.host", "127.0.0.1",
          "rest.bind-address", "127.0.0.1",
          "rest.bind-port", "0");

  private UpsertJob() {}

  public static void main(String[] args) throws Exception {
    Map<String, String> options = ParameterTool.fromPropertiesFile(args[0]).toMap();
    CatalogLoader catalog =
        CatalogLoader.custom(
            "lake",
            options,
            new org.apache.hadoop.conf.Configuration(),
            options.get("catalog-impl"));
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(SETTINGS));
    for (String argument : List.of(args).subList(2, args.length)) {
      Path file = Path.of(argument);
      TableIdentifier table = TableIdentifier.parse(file.getFileName().toString());
      stream(flink, Files.readAllLines(file), Integer.parseInt(args[1]), catalog, table);
    }
    flink.execute();
  }

  private static void stream(
      StreamExecutionEnvironment flink,
      List<String> changes,
      int perCheckpoint,
      CatalogLoader catalog,
      TableIdentifier table) {
    Schema schema = catalog.loadCatalog().loadTable(table).schema();
    DataGeneratorSource<RowData> source =
        new DataGeneratorSource<>(
            index -> row(schema, changes.get(index.intValue())),
            changes.size(),
            RateLimiterStrategy.perCheckpoint(perCheckpoint),
            InternalTypeInfo.of(FlinkSchemaUtil.convert(schema)));
    // One reader keeps the changes of a key in order.
    FlinkSink.forRowData(
            flink.fromSource(source, WatermarkStrategy.noWatermarks(), "changes").setParallelism(1))
        .tableLoader(TableLoader.fromCatalog(catalog, table))
        .writeParallelism(2)
        .append();
  }

  private static RowData row(Schema schema, String change) {
    String[] words = change.split("\t", -1);
    GenericRowData row = new GenericRowData(RowKind.valueOf(words[0]), words.length - 1);
    for (int i = 0; i < row.getArity(); i++) {
      Type type = schema.columns().get(i).type();
      row.setField(
          i,
          RowDataUtil.convertConstant(type, Conversions.fromPartitionString(type, words[i + 1])));
    }
    return row;
  }
}
