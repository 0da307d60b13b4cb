package dev.tarn.iceberg.lake;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.spark.source.HasIcebergCatalog;
import org.apache.spark.SparkException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Catalogs;
import org.apache.spark.sql.internal.SQLConf;

/**
 * One job's connections to the catalogs that the session's settings describe. The session's own
 * instances cache tables, and would show a job what an earlier one saw.
 */
public final class LakeCatalogs implements AutoCloseable {
  private final SparkSession spark;
  private final Map<String, LakeCatalog> open = new ConcurrentHashMap<>();

  public LakeCatalogs(SparkSession spark) {
    this.spark = spark;
  }

  public LakeCatalog get(String name) {
    return open.computeIfAbsent(name, this::connect);
  }

  private LakeCatalog connect(String name) {
    String setting = "spark.sql.catalog." + name;
    SQLConf conf = spark.sessionState().conf().clone();
    if (!conf.contains(setting)) {
      throw ErrorCode.CATALOG_NOT_FOUND.because(
          "the engine has no catalog named %s. Set %s in its Spark settings."
              .formatted(name, setting));
    }
    conf.setConfString(setting + "." + CatalogProperties.CACHE_ENABLED, "false");
    SparkSession.setActiveSession(spark);
    CatalogPlugin plugin;
    try {
      plugin = Catalogs.load(name, conf);
    } catch (SparkException e) {
      throw ErrorCode.CATALOG_NOT_FOUND.because(
          "the catalog %s does not load: %s".formatted(name, e.getMessage()));
    }
    if (plugin instanceof HasIcebergCatalog iceberg) {
      return new LakeCatalog(iceberg.icebergCatalog());
    }
    throw ErrorCode.CATALOG_NOT_FOUND.because(name + " is not an Iceberg catalog.");
  }

  @Override
  public void close() {
    open.values().forEach(LakeCatalog::close);
  }
}
