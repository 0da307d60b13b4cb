package dev.tarn.clusters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.StandardSocketFactory;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Hadoop's settings and user, as an engine's spark-submit finds them. */
record HadoopSettings(
    Path sparkConfFolder, Map<String, String> environment, Map<String, String> spark) {
  private static final String PREFIX = "spark.hadoop.";
  private static final String SOCKET_FACTORY = "hadoop.rpc.socket.factory.class.default";

  // Hadoop's client would try for 15 minutes. Twice is enough, as the caller asks again.
  private static final Map<String, String> SHORT_TIMEOUTS =
      Map.of(
          "yarn.resourcemanager.connect.max-wait.ms", "500",
          "yarn.resourcemanager.connect.retry-interval.ms", "500",
          "yarn.client.failover-max-attempts", "6",
          "yarn.client.failover-sleep-max-ms", "500",
          "ipc.client.connect.max.retries", "0",
          "ipc.client.connect.max.retries.on.timeouts", "0",
          "ipc.client.connect.timeout", "5000",
          "ipc.client.rpc-timeout.ms", "10000",
          "yarn.client.application-client-protocol.poll-timeout-ms", "15000",
          "yarn.timeline-service.enabled", "false");

  /** Whether HADOOP_CONF_DIR or YARN_CONF_DIR is set. Otherwise spark-submit refuses YARN. */
  boolean namesAFolder() {
    return hadoopFolders().findAny().isPresent();
  }

  Configuration configuration() {
    Configuration conf = new Configuration();
    conf.addResource("yarn-default.xml");
    for (String name : List.of("core-site.xml", "yarn-site.xml")) {
      Stream.concat(Stream.of(sparkConfFolder), hadoopFolders())
          .map(folder -> folder.resolve(name))
          .filter(Files::exists)
          .findFirst()
          .ifPresent(file -> conf.addResource(new org.apache.hadoop.fs.Path(file.toUri())));
    }
    spark.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX)) {
            conf.set(key.substring(PREFIX.length()), value);
          }
        });
    SHORT_TIMEOUTS.forEach(conf::set);
    if (!isSecured(conf)) {
      allowWithoutKerberos(conf);
    }
    return conf;
  }

  UserGroupInformation user(Configuration conf) throws IOException {
    if (!isSecured(conf)) {
      return UserGroupInformation.createRemoteUser(
          environment.getOrDefault("HADOOP_USER_NAME", System.getProperty("user.name")));
    }
    Optional<Keytab> keytab = Keytab.in(spark);
    // The rules that turn a principal into a user's name are static, and differ by cluster.
    synchronized (HadoopSettings.class) {
      try {
        UserGroupInformation.setConfiguration(conf);
      } catch (IllegalArgumentException e) {
        throw new IOException(
            "the cluster needs Kerberos: %s. Check the service's krb5.conf."
                .formatted(e.getMessage()),
            e);
      }
      return keytab.isPresent() ? keytab.get().logIn() : fromTicketCache();
    }
  }

  private UserGroupInformation fromTicketCache() throws IOException {
    UserGroupInformation user =
        UserGroupInformation.getUGIFromTicketCache(environment.get("KRB5CCNAME"), null);
    // With no ticket that is the system's user, as whom spark-submit would try for 15 minutes.
    if (!user.hasKerberosCredentials()) {
      throw new IOException(
          "the cluster needs Kerberos, and the ticket cache has no valid ticket. Set spark.kerberos.principal and spark.kerberos.keytab in the engine's properties file.");
    }
    return user;
  }

  static boolean isSecured(Configuration conf) {
    return SecurityUtil.getAuthenticationMethod(conf)
        != UserGroupInformation.AuthenticationMethod.SIMPLE;
  }

  /**
   * Once one engine has logged in, Hadoop expects Kerberos of every cluster in this JVM. The
   * exception is a setting of its RPC client, of which there is one for each socket factory.
   */
  private static void allowWithoutKerberos(Configuration conf) {
    conf.setBoolean("ipc.client.fallback-to-simple-auth-allowed", true);
    if (StandardSocketFactory.class.getName().equals(conf.get(SOCKET_FACTORY))) {
      // This stands for the JDK's own.
      conf.set(SOCKET_FACTORY, "");
    }
  }

  private Stream<Path> hadoopFolders() {
    return Stream.of("HADOOP_CONF_DIR", "YARN_CONF_DIR")
        .map(environment::get)
        .filter(Objects::nonNull)
        .map(Path::of);
  }

  @Override
  public String toString() {
    return "HadoopSettings";
  }
}
