package dev.tarn.oms.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.tarn.driver.hive.MetastoreClients;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function0;

/**
 * The session's own Hive client, for reading a metastore's entries. Spark's catalog would parse
 * each table's types and load its SerDe, and fail a whole listing for one that it does not know.
 * The calls are reflective, since an engine may keep its Hive in a class loader of its own.
 */
record MetastoreClient(SparkSession spark) {
  private static final Logger LOG = LoggerFactory.getLogger(MetastoreClient.class);
  private static final int TABLES_PER_REQUEST = 300;

  List<MetastoreEntry> entries(String database) {
    return entries(database, withClient(client -> call(client, "getAllTables", database)));
  }

  /** Leaves out the names that the database lacks. */
  List<MetastoreEntry> entries(String database, List<String> names) {
    List<MetastoreEntry> entries = new ArrayList<>();
    for (List<String> some : Lists.partition(names, TABLES_PER_REQUEST)) {
      List<Object> tables =
          withClient(
              client ->
                  existing(some, asked -> call(client, "getTableObjectsByName", database, asked)));
      tables.forEach(table -> entries.add(entryOf(database, table)));
    }
    return entries;
  }

  /** Hive's own client leaves out a missing table. Glue's fails the whole request. */
  static List<Object> existing(List<String> names, Function<List<String>, List<Object>> fetch) {
    try {
      return fetch.apply(names);
    } catch (Exception e) {
      if (!e.getClass().getSimpleName().equals("NoSuchObjectException")) {
        throw e;
      }
      return names.size() == 1
          ? List.of()
          : names.stream().flatMap(name -> existing(List.of(name), fetch).stream()).toList();
    }
  }

  /**
   * Hive sets up its authorizer during a session's first CREATE TABLE, and connects anew for that.
   * The rest of the statement would then run on a client that is not adapted.
   */
  void prepareToCreate() {
    withClient(client -> call(call(sparksClient(), "getState"), "getAuthenticator"));
    withClient(client -> client);
  }

  private MetastoreEntry entryOf(String database, Object table) {
    String name = call(table, "getTableName");
    Map<String, String> properties = parametersOf(table);
    boolean isView = "VIRTUAL_VIEW".equals(get(table, "getTableType"));
    Path folder = null;
    try {
      folder = folderOf(get(table, "getSd"), properties.containsKey(MetastoreEntry.PROVIDER));
    } catch (IllegalArgumentException e) {
      LOG.info("Cannot read the location of {}.{}: {}", database, name, e.getMessage());
    }
    return new MetastoreEntry(name, folder, isView, properties);
  }

  /** Spark gives a table of its own a stand-in location, and keeps the real one as an option. */
  private static @Nullable Path folderOf(@Nullable Object storage, boolean isSparks) {
    if (isSparks) {
      for (Map.Entry<String, String> option :
          parametersOf(get(storage, "getSerdeInfo")).entrySet()) {
        if (option.getKey().equalsIgnoreCase("path")) {
          return new Path(option.getValue());
        }
      }
    }
    return get(storage, "getLocation") instanceof String location ? new Path(location) : null;
  }

  @SuppressWarnings("unchecked")
  private static Map<String, String> parametersOf(@Nullable Object owner) {
    return (Map<String, String>) requireNonNullElse(get(owner, "getParameters"), Map.of());
  }

  /** Spark's own catalog shares the client, so the statements that follow a look-up work too. */
  private <T> T withClient(Function<Object, T> action) {
    Object hive = sparksClient();
    Function0<T> locked =
        () -> {
          Object client = call(hive, "msClient");
          MetastoreClients.adapt(client);
          return action.apply(client);
        };
    return call(hive, "withHiveState", locked);
  }

  private Object sparksClient() {
    return call(spark.sharedState().externalCatalog().unwrapped(), "client");
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T> T call(Object target, String method, Object... arguments) {
    return (T) requireNonNull(get(target, method, arguments));
  }

  private static @Nullable Object get(@Nullable Object target, String method, Object... arguments) {
    try {
      return target == null ? null : MethodUtils.invokeMethod(target, true, method, arguments);
    } catch (ReflectiveOperationException e) {
      return ExceptionUtils.rethrow(requireNonNullElse(e.getCause(), e));
    }
  }
}
