package dev.tarn.iceberg.testing;

import dev.tarn.iceberg.table.catalog.HiveClients;
import dev.tarn.samples.Ports;
import dev.tarn.testing.HiveServer;
import dev.tarn.testing.SharedSpark;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.spark.source.HasIcebergCatalog;
import org.apache.spark.sql.SparkSession;
import software.amazon.s3tables.iceberg.S3TablesCatalog;

/** The real catalogs of the tests. Each starts on first use and stops with the JVM. */
public enum TestCatalog {
  JDBC,
  REST,
  /** As JDBC, for erasures. Each loads every table of its catalog, so this one stays small. */
  SMALL_JDBC,
  /** As REST, for erasures. */
  SMALL_REST,
  HIVE,
  HADOOP,
  /** A REST catalog that lets each table reach only its own folder, as vended credentials do. */
  VENDING,
  /** AWS's own catalog, on a {@link TableBucket}. */
  S3_TABLES;

  private static final Set<TestCatalog> STARTED = ConcurrentHashMap.newKeySet();

  /** The catalog's name in the shared session. */
  String sparkName() {
    return name().toLowerCase(Locale.ROOT) + "_lake";
  }

  public synchronized Catalog start() {
    SparkSession spark = SharedSpark.get();
    if (!STARTED.contains(this)) {
      String prefix = "spark.sql.catalog." + sparkName();
      spark.conf().set(prefix, SparkCatalog.class.getName());
      Map<String, String> settings = new HashMap<>();
      settings.put("cache-enabled", "false");
      settings.put("warehouse", "file:" + SharedSpark.folder(sparkName()));
      try {
        settings.putAll(startServer());
      } catch (Exception e) {
        throw new IllegalStateException("Cannot start the " + this + " catalog", e);
      }
      settings.forEach((key, value) -> spark.conf().set(prefix + "." + key, value));
      if (this == HIVE && HiveServer.isInstalled()) {
        // The tests' own client needs Tarn's help too. Jobs get other clients, to show their own.
        HiveClients.install(inSession(spark));
        spark.conf().set(prefix + ".client-pool-cache-keys", "user_name");
      }
      STARTED.add(this);
    }
    return inSession(spark);
  }

  private Catalog inSession(SparkSession spark) {
    return ((HasIcebergCatalog) spark.sessionState().catalogManager().catalog(sparkName()))
        .icebergCatalog();
  }

  private Map<String, String> startServer() throws Exception {
    return switch (this) {
      case JDBC, SMALL_JDBC ->
          Map.of("type", "jdbc", "uri", startPostgres(), "jdbc.schema-version", "V1");
      case REST, SMALL_REST ->
          Map.of(
              "type",
              "rest",
              "uri",
              RestCatalogServer.start(backend(), false),
              "rest.client.max-retries",
              "1");
      case VENDING -> Map.of("type", "rest", "uri", RestCatalogServer.start(backend(), true));
      case HIVE ->
          HiveServer.isInstalled()
              ? Map.of("type", "hive", "uri", HiveServer.get().uri())
              : embeddedMetastore();
      case S3_TABLES ->
          Map.of(
              "catalog-impl", S3TablesCatalog.class.getName(),
              "warehouse", "arn:aws:s3tables:us-east-1:111122223333:bucket/lake",
              "s3tables.client-factory-impl", TableBucket.class.getName(),
              "io-impl", TableBucketIO.class.getName());
      case HADOOP -> Map.of("type", "hadoop", "lock.acquire-interval-ms", "20");
    };
  }

  private Catalog backend() throws IOException {
    return CatalogUtil.buildIcebergCatalog(
        sparkName(),
        Map.of(
            "type",
            "jdbc",
            "uri",
            startPostgres(),
            "warehouse",
            "file:" + SharedSpark.folder(sparkName())),
        SharedSpark.get().sessionState().newHadoopConf());
  }

  /** With no URI the metastore runs in this process; its server would listen on every interface. */
  private static Map<String, String> embeddedMetastore() {
    System.setProperty("derby.stream.error.file", SharedSpark.folder("derby") + "/derby.log");
    return Map.of(
        "type", "hive",
        "clients", "1",
        "hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true",
        "hadoop.datanucleus.schema.autoCreateAll", "true",
        "hadoop.hive.metastore.schema.verification", "false",
        "hadoop.hive.metastore.disallow.incompatible.col.type.changes", "false",
        "hadoop.hive.async.log.enabled", "false",
        "hadoop.iceberg.engine.hive.lock-enabled", "false");
  }

  private static String startPostgres() throws IOException {
    return EmbeddedPostgres.builder()
        .setPort(Ports.claim())
        .setServerConfig("listen_addresses", "127.0.0.1")
        .start()
        .getJdbcUrl("postgres", "postgres");
  }
}
