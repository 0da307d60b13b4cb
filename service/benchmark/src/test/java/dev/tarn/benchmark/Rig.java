package dev.tarn.benchmark;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Method;
import dev.tarn.e2e.Command;
import dev.tarn.e2e.TarnProcess;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The service as it ships, and beside it the warm Spark of the baselines, on the same catalog and
 * disk.
 */
final class Rig implements AutoCloseable {

  /** For jobs whose driver is held to 1 GB. */
  static final Map<String, String> SMALL_HEAP = Map.of("spark.driver.memory", "1g");

  private static final String LAKE = "spark.sql.catalog.lake.";

  final TarnProcess tarn;
  final SparkSession spark;
  final Catalog catalog;

  private final Path folder = Files.createTempDirectory("tarn-benchmark");
  private final Properties lake = new Properties();
  private int names;
  private LargeTable large;
  private Backlog backlog;

  Rig() throws IOException {
    tarn =
        new TarnProcess(folder)
            .settings(
                """
        tarn.engines:
          local: {keep-warm: 30m}
          cold: {properties-file: lake.conf}
          bucket: {properties-file: spark-defaults.conf, allowed-roots: ['s3a://lake', '%s']}
        """
                    .formatted(folder))
            .start();
    SparkSession.Builder builder =
        Procedures.session()
            .config("spark.sql.warehouse.dir", data("warehouse").toString())
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config(
                "spark.sql.extensions",
                Procedures.EXTENSION + ",io.delta.sql.DeltaSparkSessionExtension");
    try (Reader reader = Files.newBufferedReader(folder.resolve("lake.conf"))) {
      lake.load(reader);
    }
    // Reconnects after a restart of Postgres.
    lake.setProperty(LAKE + "retryable_status_codes", "57P01");
    lake.stringPropertyNames().forEach(key -> builder.config(key, lake.getProperty(key)));
    spark = builder.getOrCreate();
    catalog = Spark3Util.loadIcebergCatalog(spark, "lake");
  }

  Path data(String name) {
    return folder.resolve("data").resolve(name);
  }

  /** A name that has not been used. */
  String name() {
    return "n" + names++;
  }

  Table create(String schema, String table, Schema columns) {
    return catalog
        .buildTable(TableIdentifier.of(schema, table), columns)
        .withProperty("write.delete.mode", "merge-on-read")
        .create();
  }

  Table load(String schema, String table) {
    return catalog.loadTable(TableIdentifier.of(schema, table));
  }

  /** The catalog, as a program without Spark opens it. */
  Map<String, String> catalogOptions() {
    Map<String, String> options = new HashMap<>();
    lake.stringPropertyNames().stream()
        .filter(key -> key.startsWith(LAKE))
        .forEach(key -> options.put(key.substring(LAKE.length()), lake.getProperty(key)));
    options.put("catalog-impl", CatalogUtil.ICEBERG_CATALOG_JDBC);
    return options;
  }

  /** Leaves the heap of earlier parts behind: a driver exits when its properties file changes. */
  void newDriver() throws IOException {
    tarn.sparkDefaults("spark.tarn.benchmark " + name());
  }

  /** The first column of a query of the service's database. */
  List<String> column(String query) throws IOException, SQLException {
    List<String> values = new ArrayList<>();
    try (Connection postgres = tarn.postgres();
        Statement statement = postgres.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  long number(String query) throws IOException, SQLException {
    return Long.parseLong(column(query).get(0));
  }

  ProcessHandle watcher() throws IOException, SQLException {
    return tarn.processOfDriver(column("SELECT id FROM driver WHERE state = 'WATCHING'").get(0));
  }

  /** The parent of the embedded Postgres' processes. */
  ProcessHandle postgres() throws IOException {
    List<String> lines = Files.readAllLines(tarn.home.resolve("postgres/data/postmaster.pid"));
    return ProcessHandle.of(Long.parseLong(lines.get(0))).orElseThrow();
  }

  LargeTable large() {
    if (large == null) {
      large = new LargeTable(this);
    }
    return large;
  }

  Backlog backlog() {
    if (backlog == null) {
      backlog = new Backlog(this);
    }
    return backlog;
  }

  /** Waits as a client does, with one long poll. */
  void finish(Job submitted) throws ApiException {
    Job job = tarn.api.awaitEnd(submitted);
    assertThat(job.getState()).as(job.toString()).isEqualTo(JobState.SUCCEEDED);
    assertThat(job.getAttempts()).hasSize(1);
  }

  /** From the request to its results. The method is REGISTER unless the request names another. */
  List<ConversionResult> convert(ConversionRequest request) throws ApiException {
    Job job = tarn.submit(request.method(requireNonNullElse(request.getMethod(), Method.REGISTER)));
    finish(job);
    return tarn.results(job);
  }

  String sparkSubmit(String mainClass, String... arguments) throws IOException {
    return Command.run(Map.of(), sparkSubmitCommand("2g", mainClass, arguments)).expect(0);
  }

  List<String> sparkSubmitCommand(String heap, String mainClass, String... arguments) {
    Path jobs = TarnProcess.INSTALL.resolve("lib/tarn-jobs.jar");
    return Stream.concat(
            Stream.of(
                TarnProcess.INSTALL.resolve("spark/bin/spark-submit").toString(),
                "--properties-file",
                folder.resolve("lake.conf").toString(),
                "--conf",
                "spark.ui.enabled=false",
                "--driver-memory",
                heap,
                "--driver-class-path",
                Path.of("target/test-classes").toAbsolutePath() + ":" + jobs,
                "--class",
                mainClass,
                jobs.toString()),
            Stream.of(arguments))
        .toList();
  }

  /** Checks that tables, given as schema.table, hold the same rows. */
  void agree(String... tables) {
    // This session caches tables, and Tarn commits from another.
    Stream.of(tables).map(TableIdentifier::parse).forEach(catalog::invalidateTable);
    assertThat(Stream.of(tables).map(table -> digest("lake." + table)).distinct()).hasSize(1);
  }

  /** The count and a checksum of the rows of a table or a subquery, which must have some. */
  Row digest(String from) {
    return spark
        .sql("SELECT count(*), bit_xor(xxhash64(*)) FROM " + from + " HAVING count(*) > 0")
        .first();
  }

  @Override
  public void close() throws IOException {
    spark.stop();
    tarn.close();
    FileUtils.deleteDirectory(folder.toFile());
  }
}
