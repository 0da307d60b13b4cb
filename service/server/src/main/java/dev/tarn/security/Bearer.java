package dev.tarn.security;

import dev.tarn.api.ApiException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Reads the Authorization header. */
public final class Bearer {
  private static final String SCHEME = "Bearer ";

  private Bearer() {}

  public static Optional<String> token(HttpServletRequest request) {
    return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
        .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
        .map(header -> header.substring(SCHEME.length()).strip());
  }

  public static ApiException refusal() {
    return refusal("send a valid token as 'Authorization: Bearer <token>'");
  }

  static ApiException refusal(String reason) {
    return new ApiException(
        HttpStatus.UNAUTHORIZED, "UNAUTHENTICATED", "Cannot tell who is calling: " + reason);
  }
}
