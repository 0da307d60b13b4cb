package dev.tarn.benchmark;

import dev.tarn.driver.LocalFiles;
import java.io.IOException;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** The baselines of conversions and of upkeep: Iceberg's own procedures. */
public final class Procedures {
  static final String EXTENSION =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";

  /** Compacts a table of the catalog "lake". It takes the schema and the table. */
  public static final class Compact {
    private Compact() {}

    public static void main(String[] args) throws IOException {
      try (SparkSession spark = session().getOrCreate()) {
        compact(spark, args[0], args[1]);
      }
    }
  }

  private Procedures() {}

  /** Takes a schema and a table of the catalog "lake". */
  public static void main(String[] args) throws IOException {
    try (SparkSession spark = session().getOrCreate()) {
      convert(spark, args[0], args[1], 1 << 20, false);
    }
  }

  static SparkSession.Builder session() {
    SparkConf conf = new SparkConf().setMaster("local[*]");
    LocalFiles.install(conf);
    return SparkSession.builder()
        .config(conf)
        .config("spark.sql.extensions", EXTENSION)
        .config("spark.ui.enabled", false)
        // Tarn copies pages at this level, which is quicker than the default.
        .config("spark.sql.iceberg.compression-level", 1)
        .config("spark.sql.shuffle.partitions", 2L * Runtime.getRuntime().availableProcessors())
        .config("spark.sql.codegen.cache.maxEntries", 500)
        .config("spark.sql.artifact.isolation.enabled", false);
  }

  /**
   * Leaves no delete that applies. Without the cache, which is off by default, each data file reads
   * all its delete files again.
   */
  static void compact(SparkSession spark, String schema, String table) {
    spark.sql(
        """
        CALL lake.system.rewrite_data_files(table => '%s.%s',
             options => map('delete-file-threshold', '1', 'cache-delete-files', 'true'))"""
            .formatted(schema, table));
  }

  /**
   * Runs rewrite_data_files, and then register_table on the result. Unless told to rewrite all, it
   * takes only files that have deletes. A target just above the files' size gives each its own
   * task; with the default, one core does all the work.
   */
  static void convert(
      SparkSession spark, String schema, String table, long fileBytes, boolean rewriteAll) {
    spark.sql(
        """
        CALL lake.system.rewrite_data_files(table => '%s.%s', options => map('rewrite-all', '%s', 'delete-file-threshold', '1',
             'min-file-size-bytes', '0', 'target-file-size-bytes', '%d'))"""
            .formatted(schema, table, rewriteAll, fileBytes * 11 / 10));
    Catalog catalog = Spark3Util.loadIcebergCatalog(spark, "lake");
    String metadata =
        ((HasTableOperations) catalog.loadTable(TableIdentifier.of(schema, table)))
            .operations()
            .current()
            .metadataFileLocation();
    catalog.dropTable(TableIdentifier.of(schema, table + "_cow"), false);
    spark.sql(
        "CALL lake.system.register_table('%s.%s_cow', '%s')".formatted(schema, table, metadata));
  }
}
