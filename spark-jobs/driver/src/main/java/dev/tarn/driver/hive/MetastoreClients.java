package dev.tarn.driver.hive;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.RetryingMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a metastore client {@link TableCalls} in place of its Thrift calls. Neither Spark nor
 * Iceberg lets a job choose the client's class, so this reaches into the one that they made.
 */
public final class MetastoreClients {
  private static final Logger LOG = LoggerFactory.getLogger(MetastoreClients.class);

  private MetastoreClients() {}

  /**
   * Leaves alone a client that it has changed before, and one that is not Hive's own. The caller
   * must have the client to itself.
   */
  public static void adapt(Object client) {
    if (!(client instanceof IMetaStoreClient) || !Proxy.isProxyClass(client.getClass())) {
      return;
    }
    InvocationHandler handler = Proxy.getInvocationHandler(client);
    try {
      if (handler.getClass().getEnclosingClass() == HiveMetaStoreClient.class) {
        // Spark's client is within one that synchronizes its calls.
        adapt(FieldUtils.readField(handler, "client", true));
      } else if (handler instanceof RetryingMetaStoreClient
          && FieldUtils.readField(handler, "base", true) instanceof HiveMetaStoreClient base
          && !base.isLocalMetaStore()
          && FieldUtils.readField(base, "client", true) instanceof ThriftHiveMetastore.Client) {
        Object adapted =
            Proxy.newProxyInstance(
                IMetaStoreClient.class.getClassLoader(),
                new Class<?>[] {IMetaStoreClient.class},
                (proxy, method, arguments) -> call(base, method, arguments));
        FieldUtils.writeField(handler, "base", adapted, true);
      }
    } catch (IllegalAccessException | IllegalArgumentException e) {
      LOG.debug("Cannot adapt the metastore's client", e);
    }
  }

  /** A client gets new Thrift calls whenever it connects again, so each call looks at them. */
  private static @Nullable Object call(
      HiveMetaStoreClient client, Method method, Object @Nullable [] arguments) throws Throwable {
    Object calls = FieldUtils.readField(client, "client", true);
    if (calls.getClass() == ThriftHiveMetastore.Client.class) {
      FieldUtils.writeField(
          client, "client", new TableCalls((ThriftHiveMetastore.Client) calls), true);
    }
    try {
      return method.invoke(client, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
