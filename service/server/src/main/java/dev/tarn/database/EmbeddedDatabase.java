package dev.tarn.database;

import dev.tarn.settings.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/**
 * A durable, password-protected Postgres under the home, for the service and the catalog "lake".
 */
public final class EmbeddedDatabase implements AutoCloseable {
  private static final String ONLY_PASSWORDS = "host all all 127.0.0.1/32 scram-sha-256\n";

  private final PostgresProcess postgres;
  private final Login service;
  private final Login lake;

  EmbeddedDatabase(Home home) throws IOException, SQLException, InterruptedException {
    String password = home.remember("postgres-password", Home::randomSecret);
    postgres = new PostgresProcess(home, password);
    try (Connection admin = postgres.connectAsAdmin()) {
      setPassword(admin, "postgres", password);
      Files.writeString(postgres.data().resolve("pg_hba.conf"), ONLY_PASSWORDS);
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

  private Login ensureDatabase(Connection admin, String name, String password) throws SQLException {
    if (!exists(admin, "SELECT FROM pg_roles WHERE rolname = ?", name)) {
      execute(admin, "CREATE ROLE " + name + " LOGIN");
    }
    setPassword(admin, name, password);
    if (!exists(admin, "SELECT FROM pg_database WHERE datname = ?", name)) {
      execute(admin, "CREATE DATABASE " + name + " OWNER " + name);
    }
    execute(admin, "REVOKE ALL ON DATABASE " + name + " FROM PUBLIC");
    return new Login("jdbc:postgresql://127.0.0.1:" + postgres.port() + "/" + name, name, password);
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
