package dev.tarn.samples;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import org.apache.spark.sql.SparkSession;

/**
 * Makes the demo's tables. Its arguments are a catalog and a schema for the Iceberg ones, and a
 * folder for the Delta ones.
 */
public final class DemoLake {
  private DemoLake() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 3) {
      throw new IllegalArgumentException(
          "Cannot make sample tables: give a catalog, a schema and a folder");
    }
    try (SparkSession spark = builder().getOrCreate()) {
      DemoTables.create(spark, args[0], args[1]);
      DemoDeltaTables.create(spark, Path.of(args[2]), Clock.systemUTC().instant());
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
