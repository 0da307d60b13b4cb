package dev.tarn.security;

import dev.tarn.contract.access.Scopes;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A token as Postgres keeps it: only its hash. */
@Entity
@Table(name = "api_token")
class StoredToken {
  @Id UUID id;
  String name;

  @Enumerated(EnumType.STRING)
  Role role;

  List<String> scopes;

  String hash;
  String createdBy;
  Instant createdAt;
  @Nullable Instant expiresAt;

  protected StoredToken() {}

  StoredToken(
      String name,
      Role role,
      Scopes scopes,
      String secret,
      String createdBy,
      Instant createdAt,
      @Nullable Instant expiresAt) {
    this.id = UUID.randomUUID();
    this.name = name;
    this.role = role;
    this.scopes = scopes.names();
    this.hash = Hashes.sha256(secret);
    this.createdBy = createdBy;
    this.createdAt = createdAt;
    this.expiresAt = expiresAt;
  }

  Scopes granted() {
    return Scopes.parse(scopes);
  }
}
