package dev.tarn.e2e.trino;

import io.airlift.configuration.ConfigurationLoader;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingSession;
import java.util.Map;

/**
 * One Trino node on loopback, with the Iceberg catalog "lake". Its arguments are the port and a
 * properties file of that catalog's settings.
 */
public final class TrinoServer {
  private TrinoServer() {}

  public static void main(String[] args) throws Exception {
    try (QueryRunner trino =
        DistributedQueryRunner.builder(TestingSession.testSessionBuilder().build())
            .setWorkerCount(0)
            .setCoordinatorProperties(Map.of("http-server.http.port", args[0]))
            .build()) {
      trino.installPlugin(new IcebergPlugin());
      trino.createCatalog("lake", "iceberg", ConfigurationLoader.loadPropertiesFrom(args[1]));
      Thread.currentThread().join();
    }
  }
}
