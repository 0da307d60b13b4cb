package dev.tarn.e2e;

import dev.tarn.samples.DeltaLogWriter;
import dev.tarn.samples.DemoLake;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Delta tables from outside Tarn: logs that are written directly, and a Spark session in this JVM
 * that reads stores.
 */
final class DeltaTables {
  private static final String SCHEMA = StructType.fromDDL("id BIGINT").json();
  private static final DeltaLogWriter.Author AUTHOR = new DeltaLogWriter.Author("etl", "cluster-1");

  private DeltaTables() {}

  /** Adds commits of one file of 100 bytes and 10 rows each. The files are only named. */
  static Path append(Path table, int commits) {
    DeltaLogWriter log = new DeltaLogWriter(table, SCHEMA);
    for (int i = 0; i < commits; i++) {
      log.commit(
          Instant.now(),
          AUTHOR,
          List.of(new DeltaLogWriter.DataFile(log.version() + ".parquet", 100, 10)),
          List.of());
    }
    return table;
  }

  static SparkSession spark() {
    return DemoLake.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toAbsolutePath().toString())
        .getOrCreate();
  }

  /** Each row's values, with spaces between them. The query names a store's table as {table}. */
  static List<String> query(Path store, String sql) {
    return spark()
        .sql(sql.replaceAll("\\{(\\w+)}", "delta.`" + store + "/$1`"))
        .collectAsList()
        .stream()
        .map(row -> row.mkString(" "))
        .toList();
  }
}
