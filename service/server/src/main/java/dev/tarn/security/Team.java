package dev.tarn.security;

import dev.tarn.contract.access.Scopes;

/**
 * The callers who have the same scopes. An engine's slots are shared between teams.
 *
 * @param key a stored format. It is empty for the callers who have no scopes
 */
public record Team(String key) {
  public static Team of(Scopes scopes) {
    return new Team(scopes.unlimited() ? "" : Hashes.sha256(String.join("\n", scopes.shown())));
  }

  public boolean hasScopes() {
    return !key.isEmpty();
  }
}
