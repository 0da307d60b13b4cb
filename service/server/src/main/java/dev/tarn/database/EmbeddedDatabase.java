package dev.tarn.database;

import dev.tarn.settings.Home;
import dev.tarn.settings.SettingException;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A durable, password-protected Postgres under the home, for the service and the catalog "lake".
 */
public final class EmbeddedDatabase implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedDatabase.class);
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String ONLY_PASSWORDS = "host all all 127.0.0.1/32 scram-sha-256\n";

  private final Home home;
  private final EmbeddedPostgres postgres;
  private final Login service;
  private final Login lake;

  EmbeddedDatabase(Home home) throws IOException, SQLException, InterruptedException {
    this.home = home;
    Path folder = home.privateFolder("postgres");
    Path data = folder.resolve("data");
    stopLeftover(data);
    String password = home.remember("postgres-password", Home::randomSecret);
    ProcessBuilder.Redirect log =
        ProcessBuilder.Redirect.appendTo(folder.resolve("postgres.log").toFile());
    postgres =
        EmbeddedPostgres.builder()
            .setOverrideWorkingDirectory(folder.resolve("programs").toFile())
            .setDataDirectory(data)
            .setCleanDataDirectory(false)
            .setRegisterShutdownHook(false)
            .setPort(stablePort())
            .setPGStartupWait(PATIENCE)
            .setOutputRedirector(log)
            .setErrorRedirector(log)
            .setLocaleConfig("locale", "C")
            .setConnectConfig("password", password)
            .setServerConfig("fsync", "on")
            .setServerConfig("synchronous_commit", "on")
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setServerConfig("unix_socket_directories", "''")
            .start();
    try (Connection admin = postgres.getPostgresDatabase().getConnection()) {
      setPassword(admin, "postgres", password);
      Files.writeString(data.resolve("pg_hba.conf"), ONLY_PASSWORDS);
      execute(admin, "SELECT pg_reload_conf()");
      service = ensureDatabase(admin, "tarn", password);
      lake = ensureDatabase(admin, "lake", home.remember("lake-password", Home::randomSecret));
    } catch (SQLException | IOException e) {
      postgres.close();
      throw e;
    }
  }

  Login service() {
    return service;
  }

  /** The database of the built-in Iceberg catalog. Its role cannot open the service's. */
  public Login lake() {
    return lake;
  }

  // Drivers that outlive the service hold the catalog's URL.
  private int stablePort() {
    int wanted = Integer.parseInt(home.remember("postgres-port", () -> String.valueOf(freePort())));
    if (isFree(wanted)) {
      return wanted;
    }
    int port = freePort();
    LOG.warn("Port {} is taken; the embedded Postgres moves to {}", wanted, port);
    home.write("postgres-port", port + "\n");
    return port;
  }

  // Above this range the system hands out ports by itself, and could give ours away before Postgres
  // binds it.
  private static int freePort() {
    return ThreadLocalRandom.current()
        .ints(1000, 20_000, 30_000)
        .filter(EmbeddedDatabase::isFree)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Cannot start the embedded Postgres: no loopback port from 20000 to 29999 is free"));
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  // Postgres outlives a killed service, and a second one cannot open its folder.
  private static void stopLeftover(Path data) throws IOException, InterruptedException {
    Path pidFile = data.resolve("postmaster.pid");
    if (!Files.exists(pidFile)) {
      return;
    }
    List<String> lines = Files.readAllLines(pidFile);
    Optional<ProcessHandle> leftover =
        lines.size() < 2
            ? Optional.empty()
            : ProcessHandle.of(Long.parseLong(lines.get(0).strip()))
                .filter(process -> isPostgresOf(process, lines.get(1)));
    if (leftover.isPresent()) {
      LOG.info("Stopping the Postgres that an earlier service left running");
      // SIGINT is Postgres's fast shutdown. SIGTERM would wait for the connections of live drivers.
      new ProcessBuilder("sh", "-c", "kill -INT " + leftover.get().pid()).start().waitFor();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (Files.exists(pidFile) && leftover.get().isAlive()) {
        SettingException.check(
            System.nanoTime() < deadline,
            "TARN_HOME",
            "has a Postgres that does not stop: process " + leftover.get().pid());
        Thread.sleep(50);
      }
    }
    // The id may be another program's by now, which Postgres would take for a running twin.
    Files.deleteIfExists(pidFile);
  }

  private static boolean isPostgresOf(ProcessHandle process, String dataFolder) {
    return process
        .info()
        .commandLine()
        .filter(line -> line.contains("postgres") && line.contains(dataFolder))
        .isPresent();
  }

  private Login ensureDatabase(Connection admin, String name, String password) throws SQLException {
    if (!exists(admin, "SELECT FROM pg_roles WHERE rolname = ?", name)) {
      execute(admin, "CREATE ROLE " + name + " LOGIN");
    }
    setPassword(admin, name, password);
    if (!exists(admin, "SELECT FROM pg_database WHERE datname = ?", name)) {
      execute(admin, "CREATE DATABASE " + name + " OWNER " + name);
    }
    execute(admin, "REVOKE ALL ON DATABASE " + name + " FROM PUBLIC");
    return new Login(
        "jdbc:postgresql://127.0.0.1:" + postgres.getPort() + "/" + name, name, password);
  }

  private static void setPassword(Connection admin, String role, String password)
      throws SQLException {
    admin
        .unwrap(PGConnection.class)
        .alterUserPassword(role, password.toCharArray(), "scram-sha-256");
  }

  private static boolean exists(Connection admin, String query, String name) throws SQLException {
    try (PreparedStatement statement = admin.prepareStatement(query)) {
      statement.setString(1, name);
      return statement.executeQuery().next();
    }
  }

  private static void execute(Connection admin, String sql) throws SQLException {
    try (Statement statement = admin.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws IOException {
    postgres.close();
  }
}
