package dev.tarn.iceberg.table.catalog;

import dev.tarn.contract.access.Scopes;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.text.StringSubstitutor;
import org.apache.commons.text.lookup.StringLookupFactory;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.common.DynClasses;
import org.apache.iceberg.common.DynConstructors;
import org.apache.iceberg.spark.source.HasIcebergCatalog;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * One job's connections to the catalogs that the session's settings describe. The session's own
 * instances cache tables, and would show a job what an earlier one saw.
 */
public final class LakeCatalogs implements AutoCloseable {
  private static final String PREFIX = "spark.sql.catalog.";

  private record Connection(KeptConnections.Settings settings, LakeCatalog catalog) {}

  private final SparkSession spark;
  private final Scopes scopes;
  private final Map<String, Connection> open = new ConcurrentHashMap<>();
  private final RecentTables recent = new RecentTables();

  public LakeCatalogs(SparkSession spark, Scopes scopes) {
    this.spark = spark;
    this.scopes = scopes;
  }

  /** Returns what the job may access. The connections themselves do not enforce it. */
  public Scopes scopes() {
    return scopes;
  }

  public LakeCatalog get(String name) {
    return open.computeIfAbsent(name, this::takeOrConnect).catalog();
  }

  private Connection takeOrConnect(String name) {
    KeptConnections.Settings settings = new KeptConnections.Settings(name, spark.conf().getAll());
    SparkSession.setActiveSession(spark);
    LakeCatalog kept = KeptConnections.take(settings);
    return new Connection(settings, kept == null ? connect(name, Map.of()) : kept);
  }

  public RecentTables recent() {
    return recent;
  }

  /** One of a catalog's settings, or null. Fails if the engine has no such Iceberg catalog. */
  public @Nullable String setting(String catalog, String name) {
    pluginOf(catalog);
    return options(PREFIX + catalog + ".", Map.of()).get(name);
  }

  /** Opens a connection that the caller must close. The engine's settings win over the defaults. */
  public LakeCatalog connect(String name, Map<String, String> defaults) {
    HasIcebergCatalog plugin = pluginOf(name);
    SparkSession.setActiveSession(spark);
    return CatalogRequests.retryIfThrottled(
        () -> {
          RestStatuses.open(plugin, name, options(PREFIX + name + ".", defaults));
          HiveClients.install(plugin.icebergCatalog());
          return new LakeCatalog(plugin.icebergCatalog());
        });
  }

  private HasIcebergCatalog pluginOf(String name) {
    String setting = PREFIX + name;
    if (!isCatalogName(name) || spark.conf().getOption(setting).isEmpty()) {
      List<String> known = known();
      throw ErrorCode.CATALOG_NOT_FOUND.because(
          "the engine has no catalog named %s. %s %s in its Spark settings."
              .formatted(
                  name, known.isEmpty() ? "Set" : "Use one of " + known + ", or set", setting));
    }
    Object plugin;
    try {
      plugin =
          DynConstructors.builder().impl(spark.conf().get(setting)).buildChecked().newInstance();
    } catch (NoSuchMethodException e) {
      throw ErrorCode.CATALOG_NOT_FOUND.because(
          "the catalog %s does not load: there is no class %s."
              .formatted(name, spark.conf().get(setting)),
          e);
    }
    if (!(plugin instanceof HasIcebergCatalog iceberg)) {
      throw ErrorCode.CATALOG_NOT_FOUND.because(name + " is not an Iceberg catalog.");
    }
    return iceberg;
  }

  /** Returns the engine's Iceberg catalogs that the job's scopes allow, in whole or in part. */
  private List<String> known() {
    return settings(PREFIX).entrySet().stream()
        .filter(setting -> isCatalogName(setting.getKey()) && isIceberg(setting.getValue()))
        .map(Map.Entry::getKey)
        .filter(name -> scopes.unlimited() || scopes.namesCatalog(name))
        .sorted()
        .toList();
  }

  /** A name with a dot would read one of a catalog's settings, which may be a secret. */
  private static boolean isCatalogName(String name) {
    return !name.contains(".");
  }

  private static boolean isIceberg(String className) {
    Class<?> plugin = DynClasses.builder().impl(className).orNull().build();
    return plugin != null && HasIcebergCatalog.class.isAssignableFrom(plugin);
  }

  /** Returns the settings that start with the prefix, without the prefix. */
  private Map<String, String> settings(String prefix) {
    Map<String, String> settings = new HashMap<>();
    for (scala.collection.Iterator<String> keys = spark.conf().getAll().keysIterator();
        keys.hasNext(); ) {
      String key = keys.next();
      if (key.startsWith(prefix)) {
        settings.put(key.substring(prefix.length()), spark.conf().get(key));
      }
    }
    return settings;
  }

  private CaseInsensitiveStringMap options(String prefix, Map<String, String> defaults) {
    Map<String, String> options = settings(prefix);
    defaults.forEach(options::putIfAbsent);
    // Expands references to variables, as Spark does for its own catalog instances.
    StringSubstitutor references =
        new StringSubstitutor(
            StringLookupFactory.INSTANCE.interpolatorStringLookup(
                Map.of(
                    "env",
                    StringLookupFactory.INSTANCE.environmentVariableStringLookup(),
                    "system",
                    StringLookupFactory.INSTANCE.systemPropertyStringLookup()),
                StringLookupFactory.INSTANCE.mapStringLookup(Map.copyOf(options)),
                false));
    options.replaceAll((key, value) -> references.replace(value));
    options.put(CatalogProperties.CACHE_ENABLED, "false");
    return new CaseInsensitiveStringMap(options);
  }

  @Override
  public void close() {
    open.values().forEach(each -> KeptConnections.keepOrClose(each.settings(), each.catalog()));
    open.clear();
  }
}
