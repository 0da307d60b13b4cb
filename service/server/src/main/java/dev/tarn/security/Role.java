package dev.tarn.security;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tarn.api.ApiException;
import java.security.Principal;
import java.util.Locale;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.Authentication;

/** What a caller may do. Each role includes those before it. */
public enum Role {
  /** Reads. */
  VIEWER,
  /** Also submits, cancels and schedules jobs. */
  OPERATOR,
  /** Also drops tables, resets stores, sees predicates and manages tokens. */
  ADMIN;

  /** For requests whose body, not their route, decides which role they need. */
  public void require(Principal caller, String action) {
    if (!isHeldBy(caller)) {
      throw new ApiException(
          HttpStatus.FORBIDDEN, "FORBIDDEN", "Cannot " + action + ": it needs the role " + this);
    }
  }

  public boolean isHeldBy(Principal caller) {
    return caller instanceof Authentication signedIn
        && signedIn.getAuthorities().stream().anyMatch(held -> name().equals(held.getAuthority()));
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
