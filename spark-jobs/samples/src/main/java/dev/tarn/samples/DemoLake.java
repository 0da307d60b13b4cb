package dev.tarn.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.LongSupplier;
import org.apache.spark.sql.SparkSession;

/**
 * Makes the demo's tables. Its arguments are a catalog, a schema for the Iceberg ones, another for
 * the upsert stream's, and a folder for the Delta ones. The schemas of three guides are named after
 * the first.
 *
 * <p>Then it commits upserts for each line of its input, which spares the demo a start of Spark for
 * each commit. It prints "ready" whenever it waits for a line, after a commit with the snapshot's
 * id.
 */
public final class DemoLake {
  private DemoLake() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 4) {
      throw new IllegalArgumentException(
          "Cannot make sample tables: give a catalog, two schemas and a folder");
    }
    try (SparkSession spark = builder().getOrCreate()) {
      DemoTables.create(spark, args[0], args[1]);
      GuideTables.forUpkeep(spark, args[0], args[1] + "_upkeep");
      GuideTables.forErasure(spark, args[0], args[1] + "_erasure");
      GuideTables.forAnalysts(spark, args[0], args[1] + "_analysts");
      DemoDeltaTables.create(spark, Path.of(args[3]), Clock.systemUTC().instant());
      LongSupplier upsert = DemoTables.upsertStream(spark, args[0], args[2]);
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      System.out.println("ready");
      while (input.readLine() != null) {
        System.out.println("ready " + upsert.getAsLong());
      }
    }
  }

  /**
   * A session for small Delta tables. The defaults would spread their few files over thousands of
   * tasks.
   */
  public static SparkSession.Builder builder() {
    return SparkSession.builder()
        .appName("Tarn sample tables")
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.databricks.delta.snapshotPartitions", 1)
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1);
  }
}
