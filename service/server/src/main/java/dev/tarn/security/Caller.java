package dev.tarn.security;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * Who asks for something. A handler gets it as an argument.
 *
 * @param role null for a user of the OIDC issuer who is in none of Tarn's groups
 * @param team in whose turns its jobs run
 */
public record Caller(String name, @Nullable Role role, Scopes scopes, Team team) {
  private static final int MAX_NAMED = 5;

  public Caller(String name, @Nullable Role role, Scopes scopes) {
    this(name, role, scopes, Team.of(scopes));
  }

  /** The caller of this thread's request. */
  public static Caller current() {
    Authentication signedIn = SecurityContextHolder.getContext().getAuthentication();
    if (signedIn != null && signedIn.getPrincipal() instanceof Caller caller) {
      return caller;
    }
    throw Bearer.refusal();
  }

  /**
   * This caller, as it takes over work of that team's. One with no scopes leaves the work with the
   * team, or the priority that the team chose would go before everybody's.
   */
  public Caller takingOverFrom(Team owner) {
    return team.hasScopes() ? this : new Caller(name, role, scopes, owner);
  }

  public boolean has(Role needed) {
    return role != null && role.compareTo(needed) >= 0;
  }

  public boolean reaches(Collection<Scope> needed) {
    return scopes.covers(needed);
  }

  /** Refuses the action, which completes "Cannot", unless the caller has the role. */
  public void require(Role needed, String action) {
    if (scopes.equals(Scopes.NONE)) {
      throw ApiException.forbidden(
          "Cannot %s: %s has no scope, since the token names none of tarn.oidc.groups"
              .formatted(action, name));
    }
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
      throw ApiException.forbidden(
          "Cannot %s: it needs %s, and %s is limited to %s"
              .formatted(action, lacked(missing), name, named(scopes.shown())));
    }
  }

  /** The same, for scopes of which some must not be read-only. */
  public void require(Scopes needed, String action) {
    require(needed.reach(), action);
    List<Scope> missing = scopes.missingToChange(needed.changeable());
    if (!missing.isEmpty()) {
      throw ApiException.forbidden(
          "Cannot %s: it needs the right to change tables in %s, which is read-only for %s"
              .formatted(action, named(namesOf(missing)), name));
    }
  }

  /**
   * The scopes that a schedule or store runs with once this caller has changed it. They never grow
   * by more than the change needs, or an admin's edit would let a team's batch file reach every
   * table; and they never exceed the caller's.
   *
   * @param given null if the request has none
   * @param stored null for a new one
   * @param needed by what it now does; the caller holds them
   */
  public Scopes delegate(@Nullable Scopes given, @Nullable Scopes stored, Scopes needed) {
    if (given != null) {
      if (!given.equals(stored)) {
        require(given, "give these scopes");
      }
      if (!given.include(needed)) {
        throw tooNarrow(given, needed);
      }
      return held(given);
    }
    if (stored == null) {
      return scopes;
    }
    Scopes grown = held(held(stored).plus(needed));
    if (stored.lacking(needed).contains(Scope.EVERYTHING) || !grown.canBeGiven()) {
      throw tooNarrow(stored, needed);
    }
    return grown;
  }

  /** As much of them as this caller holds. */
  private Scopes held(Scopes others) {
    return scopes.include(others) ? others : others.within(scopes);
  }

  private static ApiException tooNarrow(Scopes own, Scopes needed) {
    return ApiException.forbidden(
        "Cannot save this: it needs %s, and its own scopes are %s. To allow that, give it wider ones."
            .formatted(lacked(own.lacking(needed)), named(own.shown())));
  }

  private static String lacked(List<Scope> missing) {
    if (missing.contains(Scope.EVERYTHING)) {
      return "the scope * (everything)";
    }
    return missing.contains(Scope.ANY_ENGINE)
        ? "every engine"
        : "the scope " + named(namesOf(missing));
  }

  private static List<String> namesOf(List<Scope> scopes) {
    return scopes.stream().map(Scope::name).toList();
  }

  private static String named(List<String> scopes) {
    return scopes.stream().limit(MAX_NAMED).collect(Collectors.joining(", "))
        + (scopes.size() > MAX_NAMED ? " and " + (scopes.size() - MAX_NAMED) + " more" : "");
  }
}
