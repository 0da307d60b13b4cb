package dev.tarn.clusters;

import dev.tarn.engines.Engine;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KeyTab;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** The Kerberos login that an engine's properties file names, as spark-submit reads it. */
public record Keytab(String principal, Path file) {
  private static final String PRINCIPAL = "spark.kerberos.principal";
  private static final String KEYTAB = "spark.kerberos.keytab";
  private static final String ON_EVERY_NODE = "local:";

  /** Fails a launch whose keytab cannot work. Java's own message would be about a password. */
  public static void check(Engine engine) throws IOException {
    Optional<Keytab> keytab = of(engine);
    // Off YARN the service needs no krb5.conf, and so may not know the realm that Spark will add.
    if (keytab.isPresent()
        && (engine.masterUrl().equals("yarn") || keytab.get().principal.contains("@"))) {
      keytab.get().requireKey();
    }
  }

  /** Empty also where Spark opens no keytab on this machine. */
  static Optional<Keytab> of(Engine engine) throws IOException {
    Map<String, String> settings = engine.fileConf();
    String master = engine.masterUrl();
    String file = setting(settings, "keytab");
    boolean inImage =
        master.startsWith(KubernetesSettings.SCHEME)
            && engine.inClusterMode()
            && file != null
            && file.startsWith(ON_EVERY_NODE);
    return inImage || master.startsWith("spark://") ? Optional.empty() : in(settings);
  }

  static Optional<Keytab> in(Map<String, String> settings) throws IOException {
    String principal = setting(settings, "principal");
    String file = setting(settings, "keytab");
    if (principal == null && file == null) {
      return Optional.empty();
    }
    if (principal == null || file == null) {
      throw new IOException(
          "the engine's properties file must set both %s and %s, or neither."
              .formatted(PRINCIPAL, KEYTAB));
    }
    String path = file.replaceFirst("^" + ON_EVERY_NODE, "");
    // Each spark-submit runs in a new folder.
    if (!path.startsWith("/")) {
      throw new IOException("%s must be an absolute path, but is %s.".formatted(KEYTAB, file));
    }
    return Optional.of(new Keytab(principal, Path.of(path)));
  }

  private static @Nullable String setting(Map<String, String> settings, String name) {
    return settings.getOrDefault("spark.kerberos." + name, settings.get("spark.yarn." + name));
  }

  UserGroupInformation logIn() throws IOException {
    requireKey();
    try {
      return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, file.toString());
    } catch (IOException e) {
      Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
      if (cause instanceof SocketException
          || cause instanceof SocketTimeoutException
          || cause instanceof UnknownHostException) {
        throw new ClusterAway(
            "the KDC does not answer the login of " + principal + ": " + cause, e);
      }
      throw new IOException(
          "%s cannot log in with the keytab %s: %s. Check that %s has its current key, and the service's krb5.conf."
              .formatted(principal, file, reason(e), KEYTAB),
          e);
    }
  }

  /** The causes below Hadoop's are about encodings and checksums. */
  private static @Nullable String reason(IOException failure) {
    return (failure.getCause() == null ? failure : failure.getCause()).getMessage();
  }

  private void requireKey() throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IOException(
          "%s is %s, which is no file that the user %s can read."
              .formatted(KEYTAB, file, System.getProperty("user.name")));
    }
    KerberosPrincipal name;
    try {
      name = new KerberosPrincipal(principal);
    } catch (IllegalArgumentException e) {
      throw new IOException(
          "%s must be like name@REALM, but is %s.".formatted(PRINCIPAL, principal), e);
    }
    if (KeyTab.getUnboundInstance(file.toFile()).getKeys(name).length == 0) {
      throw new IOException(
          "%s is %s, for which the keytab %s has no key that Java can use. \"klist -ke\" lists a keytab's keys."
              .formatted(PRINCIPAL, name, file));
    }
  }
}
