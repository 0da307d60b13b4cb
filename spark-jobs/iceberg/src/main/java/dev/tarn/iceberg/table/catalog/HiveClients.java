package dev.tarn.iceberg.table.catalog;

import dev.tarn.driver.hive.MetastoreClients;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.common.DynFields;
import org.apache.iceberg.hive.HiveCatalog;

/** A Hive catalog's pool of clients, which adapts each to newer metastores before its use. */
public record HiveClients(ClientPool<Object, Exception> pool)
    implements ClientPool<Object, Exception> {

  /** Does nothing to a catalog of another kind. */
  public static void install(Catalog catalog) {
    if (catalog instanceof HiveCatalog) {
      DynFields.BoundField<ClientPool<Object, Exception>> clients =
          DynFields.builder().hiddenImpl(HiveCatalog.class, "clients").build(catalog);
      clients.set(new HiveClients(clients.get()));
    }
  }

  @Override
  public <R> R run(Action<R, Object, Exception> action) throws Exception {
    return pool.run(adapting(action));
  }

  @Override
  public <R> R run(Action<R, Object, Exception> action, boolean retry) throws Exception {
    return pool.run(adapting(action), retry);
  }

  private static <R> Action<R, Object, Exception> adapting(Action<R, Object, Exception> action) {
    return client -> {
      MetastoreClients.adapt(client);
      return action.run(client);
    };
  }
}
