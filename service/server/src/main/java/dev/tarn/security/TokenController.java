package dev.tarn.security;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tarn.api.ApiException;
import dev.tarn.api.Bodies;
import dev.tarn.api.Page;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Names;
import dev.tarn.settings.Home;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.Principal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/tokens")
@Tag(name = "Tokens", description = "Bearer tokens. Admins only.")
class TokenController {
  private final StoredTokens tokens;
  private final Clock clock;

  TokenController(StoredTokens tokens, Clock clock) {
    this.tokens = tokens;
    this.clock = clock;
  }

  record TokenRequest(
      @JsonProperty(required = true)
          @Schema(
              description = "Unique. Jobs show it as who submitted or cancelled them.",
              example = "airflow")
          @Nullable String name,
      @JsonProperty(required = true) @Nullable Role role,
      @Schema(description = "Default: never.", example = "90d") @Nullable String expiresIn) {}

  record Token(
      UUID id,
      String name,
      Role role,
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
          stored.createdBy,
          stored.createdAt,
          stored.expiresAt,
          secret);
    }
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(
      summary = "Create a token",
      requestBody =
          @RequestBody(
              required = true,
              content =
                  @Content(
                      mediaType = "application/json",
                      schema = @Schema(implementation = TokenRequest.class))))
  Token createToken(HttpServletRequest http, Principal caller) throws IOException {
    Faults faults = new Faults();
    TokenRequest request = Bodies.read(http, TokenRequest.class, faults);
    String name = faults.require("name", request.name(), Names::checkTitle);
    Role role = faults.require("role", request.role(), Function.identity());
    Duration lifetime = faults.parse("expiresIn", request.expiresIn(), Durations::parsePositive);
    faults.throwIfAny();

    String secret = "tarn_" + Home.randomSecret();
    Instant now = clock.instant();
    StoredToken stored =
        new StoredToken(
            requireNonNull(name),
            requireNonNull(role),
            secret,
            caller.getName(),
            now,
            lifetime == null ? null : now.plus(lifetime));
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
  Page<Token> listTokens() {
    return Page.whole(tokens.findAllByOrderByName()).map(stored -> Token.of(stored, null));
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke a token, at once and on every replica")
  void revokeToken(@PathVariable UUID id) {
    tokens.delete(tokens.findById(id).orElseThrow(() -> ApiException.notFound("token", id)));
  }

  private static ApiException nameTaken(String name) {
    return ApiException.conflict(
        "NAME_TAKEN", "Cannot create the token: the name " + name + " is taken");
  }
}
