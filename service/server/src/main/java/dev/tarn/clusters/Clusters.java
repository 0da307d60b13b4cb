package dev.tarn.clusters;

import dev.tarn.engines.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** A client for each engine that runs on YARN or Kubernetes. */
@Component
public class Clusters implements AutoCloseable {
  /** Clients are rebuilt this often, to pick up changed Hadoop files, kubeconfigs and tokens. */
  private static final Duration MAX_AGE = Duration.ofMinutes(1);

  private record Connection(
      Optional<Cluster> cluster, Map<String, String> settings, Instant expiry) {}

  private final Map<String, Connection> current = new ConcurrentHashMap<>();
  private final Map<String, Connection> replaced = new ConcurrentHashMap<>();
  private final Clock clock;

  Clusters(Clock clock) {
    this.clock = clock;
  }

  public static boolean manages(Engine engine) throws IOException {
    String master = engine.masterUrl();
    return master.equals("yarn") || master.startsWith(KubernetesSettings.SCHEME);
  }

  /** Empty for any other master, and where spark-submit could not find the cluster either. */
  public Optional<Cluster> of(Engine engine) throws IOException {
    if (!manages(engine)) {
      return Optional.empty();
    }
    Map<String, String> settings = engine.fileConf();
    synchronized (engine) {
      Connection known = current.get(engine.name());
      if (known != null
          && known.settings().equals(settings)
          && clock.instant().isBefore(known.expiry())) {
        return known.cluster();
      }
      Connection made =
          new Connection(connect(engine, settings), settings, clock.instant().plus(MAX_AGE));
      current.put(engine.name(), made);
      // The old client is closed at the next rebuild, since a call may still be using it.
      Connection unused = known == null ? null : replaced.put(engine.name(), known);
      if (unused != null) {
        close(unused);
      }
      return made.cluster();
    }
  }

  private Optional<Cluster> connect(Engine engine, Map<String, String> settings)
      throws IOException {
    Map<String, String> environment = SparkEnvironment.of(engine);
    try {
      if (engine.masterUrl().startsWith(KubernetesSettings.SCHEME)) {
        return Optional.of(
            new Kubernetes(
                KubernetesSettings.of(
                    engine.masterUrl(), engine.inClusterMode(), settings, environment),
                engine.inClusterMode(),
                confFolders(engine, environment),
                clock));
      }
      HadoopSettings hadoop = new HadoopSettings(engine.confFolder(), environment, settings);
      return hadoop.namesAFolder() ? Optional.of(new Yarn(hadoop)) : Optional.empty();
    } catch (RuntimeException e) {
      throw new IOException(
          "the settings of the cluster cannot be used: " + e + ". Check " + engine.setting("env"),
          e);
    }
  }

  private static ConfFolders confFolders(Engine engine, Map<String, String> environment)
      throws IOException {
    String hadoop = engine.inClusterMode() ? environment.get("HADOOP_CONF_DIR") : null;
    return new ConfFolders(
        Path.of(environment.getOrDefault("SPARK_CONF_DIR", engine.confFolder().toString())),
        hadoop == null ? null : Path.of(hadoop));
  }

  @Override
  public void close() throws IOException {
    for (Map<String, Connection> connections : List.of(current, replaced)) {
      for (Connection connection : connections.values()) {
        close(connection);
      }
    }
  }

  private static void close(Connection connection) throws IOException {
    if (connection.cluster().isPresent()) {
      connection.cluster().get().close();
    }
  }
}
