package dev.tarn.database;

import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;

/** A database of the embedded Postgres, and the role that owns it. */
public record Login(String url, String user, String password) implements JdbcConnectionDetails {
  @Override
  public String getJdbcUrl() {
    return url;
  }

  @Override
  public String getUsername() {
    return user;
  }

  @Override
  public String getPassword() {
    return password;
  }

  @Override
  public String toString() {
    return url;
  }
}
