package dev.tarn.oms.store;

import dev.tarn.contract.oms.SmallFiles;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import scala.collection.JavaConverters;

/** The Spark settings that a store, and upkeep of its tables, need. */
public final class DeltaSessions {
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final String EXTENSION = "io.delta.sql.DeltaSparkSessionExtension";

  private static final String DELTA = "spark.databricks.delta.";

  /** Settings that every job needs to be correct. They override the engine's. */
  private static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry(
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog"),
          Map.entry("spark.sql.defaultCatalog", "spark_catalog"),
          Map.entry("spark.sql.datetime.java8API.enabled", "true"),
          Map.entry("spark.sql.parser.escapedStringLiterals", "false"),
          Map.entry("spark.sql.variable.substitute", "false"),
          Map.entry("spark.sql.files.ignoreMissingFiles", "false"),
          Map.entry("spark.sql.files.ignoreCorruptFiles", "false"));

  /** The store's logs are small; Delta's defaults spread them over 50 or 10,000 tasks. */
  private static final Map<String, String> TUNING =
      Map.of(
          DELTA + "snapshotPartitions",
          "1",
          // What a checksum file lists takes no Spark job to read.
          DELTA + "setTransactionsInCrc.maxAllowed",
          "50000",
          DELTA + "allFilesInCrc.thresholdNumFiles",
          "1000",
          DELTA + "optimize.minFileSize",
          String.valueOf(StoreTable.SMALL_FILE),
          DELTA + "optimize.maxFileSize",
          String.valueOf(8 * StoreTable.SMALL_FILE),
          "spark.sql.sources.parallelPartitionDiscovery.parallelism",
          "4");

  /** Settings that upkeep needs to be safe. They override the engine's too. */
  private static final Map<String, String> UPKEEP =
      Map.of(
          DELTA + "retentionDurationCheck.enabled", "true",
          // Or Delta 4 would ignore a RETAIN that is longer than the table's retention.
          DELTA + "vacuum.retentionWindowIgnore.enabled", "false",
          DELTA + "vacuum.relativize.ignoreError", "false",
          DELTA + "vacuum.lite.enabled", "false",
          // A finding clears only once the log shows the VACUUM, which on S3 it does not by
          // default.
          DELTA + "vacuum.logging.enabled", "true");

  private DeltaSessions() {}

  /** Adds what can only be set before Spark starts. An engine's own choice stands. */
  public static SparkConf prepare(SparkConf conf) {
    conf.set(
        EXTENSIONS,
        Stream.concat(Arrays.stream(conf.get(EXTENSIONS, "").split(",")), Stream.of(EXTENSION))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .distinct()
            .collect(Collectors.joining(",")));
    conf.setIfMissing("spark.scheduler.mode", "FAIR");
    // A refresh generates more classes than the default cache holds, and an isolated session would
    // compile them all anew.
    conf.setIfMissing("spark.sql.codegen.cache.maxEntries", "500");
    conf.setIfMissing("spark.sql.artifact.isolation.enabled", "false");
    for (String scheme : List.of("file", "s3", "s3a", "s3n")) {
      if (logStoreKeys(scheme).noneMatch(conf::contains)) {
        conf.set("spark.delta.logStore." + scheme + ".impl", ExclusiveLogStore.class.getName());
      }
    }
    return conf;
  }

  /** The settings by which Delta picks a scheme's log store. */
  static Stream<String> logStoreKeys(String scheme) {
    return Stream.of("delta.logStore." + scheme + ".impl", "delta.logStore.class")
        .flatMap(key -> Stream.of(key, "spark." + key));
  }

  /** A session of its own, so that the engine's spark_catalog stays as it is for other jobs. */
  public static SparkSession open(SparkSession engine) {
    SparkSession spark = engine.newSession();
    Map<String, String> given = JavaConverters.mapAsJavaMap(engine.conf().getAll());
    // A default such as setTransactionRetentionDuration would make the store forget its progress.
    given.keySet().stream()
        .filter(key -> key.startsWith(DELTA + "properties.defaults."))
        .forEach(spark.conf()::unset);
    TUNING.forEach((key, value) -> spark.conf().set(key, given.getOrDefault(key, value)));
    override(spark, FIXED);
    override(spark, Map.of("spark.sql.session.timeZone", "UTC"));
    return spark;
  }

  /**
   * A session for users' tables. It keeps the engine's time zone, in which their timestamp
   * partitions are read and written again.
   */
  public static SparkSession openForUpkeep(SparkSession engine) {
    SparkSession spark = engine.newSession();
    // By default, Delta would rewrite every file of less than 1 GiB, and read each log in 50 tasks.
    Map.of(
            DELTA + "optimize.minFileSize", String.valueOf(SmallFiles.BYTES),
            DELTA + "snapshotPartitions",
                String.valueOf(engine.sparkContext().defaultParallelism()))
        .forEach((key, value) -> spark.conf().set(key, engine.conf().get(key, value)));
    override(spark, FIXED);
    override(spark, UPKEEP);
    return spark;
  }

  // Spark warns of some settings whenever they are set.
  private static void override(SparkSession spark, Map<String, String> settings) {
    settings.forEach(
        (key, value) -> {
          if (!spark.conf().getOption(key).contains(value)) {
            spark.conf().set(key, value);
          }
        });
  }
}
