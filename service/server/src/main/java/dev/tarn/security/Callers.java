package dev.tarn.security;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jwt.SignedJWT;
import dev.tarn.api.ApiException;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.LenientJson;
import dev.tarn.http.Senders;
import dev.tarn.settings.Home;
import dev.tarn.settings.OidcSettings;
import dev.tarn.settings.Settings;
import jakarta.servlet.http.HttpServletRequest;
import java.text.ParseException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.stereotype.Component;

/** Finds out who holds a bearer token: the first admin, a stored token's owner, or an OIDC user. */
@Component
class Callers implements Senders {
  static final String FIRST_ADMIN = "admin";

  private static final Logger LOG = LoggerFactory.getLogger(Callers.class);

  /** OAuth's own claims, whose values are words with spaces between them. */
  private static final Set<String> SPACED_CLAIMS = Set.of("scope", "scp");

  private final String firstAdminHash;
  private final StoredTokens tokens;
  private final Optional<JwtDecoder> issuer;
  private final OidcSettings oidc;
  private final Clock clock;

  Callers(
      Settings settings, Home home, StoredTokens tokens, Optional<JwtDecoder> issuer, Clock clock) {
    String given = settings.adminToken();
    this.firstAdminHash =
        Hashes.sha256(
            given == null || given.isBlank()
                ? home.remember("admin-token", () -> "tarn_" + Home.randomSecret())
                : given.strip());
    this.tokens = tokens;
    this.issuer = issuer;
    this.oidc = settings.oidc();
    this.clock = clock;
  }

  Optional<Caller> holding(String token) {
    String hash = Hashes.sha256(token);
    if (hash.equals(firstAdminHash)) {
      return Optional.of(new Caller(FIRST_ADMIN, Role.ADMIN, Scopes.ALL));
    }
    if (token.contains(".")) {
      return issuer.flatMap(decoder -> fromJwt(decoder, token));
    }
    return tokens
        .findByHash(hash)
        .filter(stored -> stored.expiresAt == null || stored.expiresAt.isAfter(clock.instant()))
        .map(stored -> new Caller(stored.name, stored.role, Scopes.parse(stored.scopes)));
  }

  /** Tells the sender of a request that has no caller what is wrong with its token. */
  ApiException refusal(HttpServletRequest request) {
    return Bearer.token(request).map(this::fault).map(Bearer::refusal).orElseGet(Bearer::refusal);
  }

  private String fault(String token) {
    Optional<Instant> expiry =
        token.contains(".")
            ? claimedExpiry(token)
            : tokens.findByHash(Hashes.sha256(token)).map(stored -> stored.expiresAt);
    return expiry
        .filter(time -> !time.isAfter(clock.instant()))
        .map(time -> "the token expired at " + time.truncatedTo(ChronoUnit.SECONDS))
        .orElse("the token is unknown, or was revoked");
  }

  /** Unverified, so it serves only to word a refusal. */
  private static Optional<Instant> claimedExpiry(String token) {
    try {
      return Optional.ofNullable(SignedJWT.parse(token).getJWTClaimsSet().getExpirationTime())
          .map(Date::toInstant);
    } catch (ParseException e) {
      return Optional.empty();
    }
  }

  @Override
  public boolean sent(HttpServletRequest request) {
    return !BearerFilter.isForDrivers(request)
        && Bearer.token(request).flatMap(this::holding).isPresent();
  }

  @Override
  public int maxBytes() {
    return LenientJson.MAX_BYTES;
  }

  private Optional<Caller> fromJwt(JwtDecoder decoder, String token) {
    try {
      Jwt jwt = decoder.decode(token);
      // The prefix keeps a user from sharing idempotency keys with a token of the same name.
      return Optional.ofNullable(jwt.getClaimAsString(oidc.nameClaim()))
          .map(name -> user("oidc:" + name, jwt));
    } catch (BadJwtException e) {
      LOG.debug("Refused a JWT: {}", e.getMessage());
      return Optional.empty();
    } catch (JwtException | JwtDecoderInitializationException e) {
      LOG.warn("Cannot reach the OIDC issuer: {}", e.getMessage());
      throw new ApiException(
          HttpStatus.SERVICE_UNAVAILABLE,
          "ISSUER_UNAVAILABLE",
          "Cannot check the token: the OIDC issuer does not answer");
    }
  }

  private Caller user(String name, Jwt jwt) {
    Scopes scopes = scopes(jwt);
    return new Caller(name, scopes.equals(Scopes.NONE) ? null : role(jwt), scopes);
  }

  private @Nullable Role role(Jwt jwt) {
    Collection<?> held = values(jwt, oidc.rolesClaim());
    return Stream.of(Role.ADMIN, Role.OPERATOR, Role.VIEWER)
        .filter(role -> granting(role).stream().anyMatch(held::contains))
        .findFirst()
        .orElse(null);
  }

  private Scopes scopes(Jwt jwt) {
    List<OidcSettings.Group> groups = oidc.groups();
    if (groups == null) {
      return Scopes.ALL;
    }
    Collection<?> held = values(jwt, requireNonNullElse(oidc.groupsClaim(), oidc.rolesClaim()));
    return Scopes.granting(
        groups.stream()
            .filter(group -> held.contains(group.name()))
            .flatMap(group -> group.scopes().stream())
            .map(Scopes.Grant::parse)
            .toList());
  }

  private static Collection<?> values(Jwt jwt, String name) {
    // A claim's own name may hold dots, as a URL does.
    Object claim = jwt.getClaims().get(name);
    if (claim == null) {
      claim = jwt.getClaims();
      for (String step : name.split("\\.", -1)) {
        claim = claim instanceof Map<?, ?> object ? object.get(step) : null;
      }
    }
    if (claim instanceof String words) {
      // Some issuers send a list of one as its value, which may hold a space.
      return SPACED_CLAIMS.contains(name) ? List.of(words.split(" ")) : List.of(words);
    }
    return claim instanceof Collection<?> list ? list : List.of();
  }

  private List<String> granting(Role role) {
    return switch (role) {
      case VIEWER -> oidc.viewer();
      case OPERATOR -> oidc.operator();
      case ADMIN -> oidc.admin();
    };
  }
}
