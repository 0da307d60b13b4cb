package dev.tarn.clusters;

import com.sun.security.auth.module.UnixSystem;
import dev.tarn.engines.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The file that a driver's Kerberos login comes from. A driver keeps its copy of a keytab when the
 * key changes, and cannot replace the delegation tokens that it got from a ticket cache. So it is
 * outdated when that file changes.
 */
public final class KerberosFiles {
  private static final byte[] NONE = {};

  private KerberosFiles() {}

  /**
   * The engine's keytab, or else its ticket cache if its YARN needs one. It is a secret. Empty with
   * neither.
   */
  public static byte[] content(Engine engine) {
    try {
      Optional<Keytab> keytab = Keytab.of(engine);
      if (keytab.isPresent()) {
        return Files.readAllBytes(keytab.get().file());
      }
      Path tickets = ticketCache(engine);
      return engine.masterUrl().equals("yarn") && Files.exists(tickets) && isSecured(engine)
          ? Files.readAllBytes(tickets)
          : NONE;
    } catch (IOException | RuntimeException e) {
      // If the engine needs the file, its launch says so.
      return NONE;
    }
  }

  private static boolean isSecured(Engine engine) throws IOException {
    return HadoopSettings.isSecured(
        new HadoopSettings(engine.confFolder(), SparkEnvironment.of(engine), engine.fileConf())
            .configuration());
  }

  private static Path ticketCache(Engine engine) {
    String named = engine.env().getOrDefault("KRB5CCNAME", System.getenv("KRB5CCNAME"));
    return Path.of(
        named == null || named.isEmpty()
            ? "/tmp/krb5cc_" + new UnixSystem().getUid()
            : named.replaceFirst("^FILE:", ""));
  }
}
