package dev.tarn.security;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * Who asks for something. A handler gets it as an argument.
 *
 * @param role null for a user of the OIDC issuer who is in none of Tarn's groups
 */
public record Caller(String name, @Nullable Role role, Scopes scopes) {
  private static final int MAX_NAMED = 5;

  /** The caller of this thread's request. */
  public static Caller current() {
    Authentication signedIn = SecurityContextHolder.getContext().getAuthentication();
    if (signedIn != null && signedIn.getPrincipal() instanceof Caller caller) {
      return caller;
    }
    throw Bearer.refusal();
  }

  public boolean has(Role needed) {
    return role != null && role.compareTo(needed) >= 0;
  }

  public boolean reaches(Collection<Scope> needed) {
    return scopes.covers(needed);
  }

  /** Refuses the action, which completes "Cannot", unless the caller has the role. */
  public void require(Role needed, String action) {
    if (!has(needed)) {
      throw ApiException.forbidden(
          "Cannot %s: it needs the role %s, and %s has %s"
              .formatted(action, needed, name, requireNonNullElse(role, "none")));
    }
  }

  /** Refuses the action, which completes "Cannot", unless the caller's scopes cover these. */
  public void require(Collection<Scope> needed, String action) {
    List<Scope> missing = scopes.missing(needed);
    if (!missing.isEmpty()) {
      String lacked =
          missing.contains(Scope.EVERYTHING) ? "* (a token with no scopes)" : named(missing);
      throw ApiException.forbidden(
          "Cannot %s: it needs the scope %s, and %s is limited to %s"
              .formatted(action, lacked, name, named(scopes.held())));
    }
  }

  /**
   * The scopes that a schedule or store runs with once this caller has changed it. It keeps its own
   * where it can, or an admin's edit would let a team's batch file reach every table.
   *
   * @param given null if the request has none
   * @param stored null for a new one
   * @param suffice whether scopes cover what it now does
   */
  public Scopes delegate(
      @Nullable Scopes given, @Nullable Scopes stored, Predicate<Scopes> suffice) {
    if (given != null && !given.equals(stored)) {
      require(given.reach(), "give these scopes");
      return given;
    }
    return stored != null && reaches(stored.reach()) && suffice.test(stored) ? stored : scopes;
  }

  private static String named(List<Scope> scopes) {
    return scopes.stream().limit(MAX_NAMED).map(Scope::name).collect(Collectors.joining(", "))
        + (scopes.size() > MAX_NAMED ? " and " + (scopes.size() - MAX_NAMED) + " more" : "");
  }
}
