package dev.tarn.security;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tarn.api.ApiException;
import dev.tarn.api.Page;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Names;
import dev.tarn.settings.Home;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/tokens")
@Tag(name = "Tokens", description = TokenController.DESCRIPTION)
@Needs(Role.ADMIN)
record TokenController(StoredTokens tokens, Clock clock) {
  static final String DESCRIPTION = "Who a caller is, and the bearer tokens that admins manage.";

  record TokenRequest(
      @JsonProperty(required = true)
          @Schema(
              description = "Unique. Jobs show it as who submitted or cancelled them.",
              example = "airflow")
          @Nullable String name,
      @JsonProperty(required = true) @Nullable Role role,
      @Schema(description = "Default: never.", example = "90d") @Nullable String expiresIn,
      @Schema(
              description =
                  "What it may reach: each a catalog, catalog.schema, store:name, engine:name, URI prefix or *. With read-only: before it, a scope allows no upkeep, erasure or REGISTER. Not empty. Default: everything.")
          @Nullable List<String> scopes) {}

  record Token(
      UUID id,
      String name,
      Role role,
      @Schema(description = "Empty for everything.") List<String> scopes,
      String createdBy,
      Instant createdAt,
      @Nullable Instant expiresAt,
      @Schema(description = "The bearer token, given only in the answer that creates it.")
          @Nullable String token) {
    static Token of(StoredToken stored, @Nullable String secret) {
      return new Token(
          stored.id,
          stored.name,
          stored.role,
          stored.scopes,
          stored.createdBy,
          stored.createdAt,
          stored.expiresAt,
          secret);
    }
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Create a token")
  Token createToken(@RequestBody Unchecked<TokenRequest> request, Caller caller) {
    String secret = "tarn_" + Home.randomSecret();
    StoredToken stored = request.check((body, faults) -> newToken(body, secret, caller, faults));
    caller.require(stored.granted(), "create the token");
    if (stored.name.equals(Callers.FIRST_ADMIN)) {
      throw nameTaken(stored.name);
    }
    try {
      return Token.of(tokens.saveAndFlush(stored), secret);
    } catch (DataIntegrityViolationException e) {
      throw nameTaken(stored.name);
    }
  }

  @GetMapping
  @Operation(summary = "List the tokens, without their secrets")
  Page<Token> listTokens(Caller caller) {
    return Page.whole(
        tokens.findAllByOrderByName().stream()
            .filter(stored -> caller.scopes().include(stored.granted()))
            .map(stored -> Token.of(stored, null))
            .toList());
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke a token, at once and on every replica")
  void revokeToken(@PathVariable UUID id, Caller caller) {
    StoredToken token = tokens.findById(id).orElseThrow(() -> ApiException.notFound("token", id));
    caller.require(token.granted(), "revoke the token");
    tokens.delete(token);
  }

  private StoredToken newToken(TokenRequest request, String secret, Caller caller, Faults faults) {
    String name = faults.require("name", request.name(), Names::checkTitle);
    Role role = faults.require("role", request.role(), Function.identity());
    Duration lifetime = faults.parse("expiresIn", request.expiresIn(), Durations::parsePositive);
    Scopes scopes =
        requireNonNullElse(Scopes.given(request.scopes(), faults.under("scopes")), Scopes.ALL);
    faults.throwIfAny();
    Instant now = clock.instant();
    return new StoredToken(
        requireNonNull(name),
        requireNonNull(role),
        scopes,
        secret,
        caller.name(),
        now,
        lifetime == null ? null : now.plus(lifetime));
  }

  private static ApiException nameTaken(String name) {
    return ApiException.conflict(
        "NAME_TAKEN", "Cannot create the token: the name " + name + " is taken");
  }
}
