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
  /** Also drops tables and manages tokens. */
  ADMIN;

  /** For requests whose body, not their route, decides which role they need. */
  public void require(Principal caller, String action) {
    if (!(caller instanceof Authentication signedIn)
        || signedIn.getAuthorities().stream()
            .noneMatch(held -> name().equals(held.getAuthority()))) {
      throw new ApiException(
          HttpStatus.FORBIDDEN, "FORBIDDEN", "Cannot " + action + ": it needs the role " + this);
    }
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
