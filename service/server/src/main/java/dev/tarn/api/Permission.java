package dev.tarn.api;

import dev.tarn.contract.input.InvalidInputException;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Whether a request would be accepted, for a client that offers only those that are. */
public record Permission(
    boolean allowed,
    @Schema(description = "What the refusal would say; null if it is allowed.")
        @Nullable String reason) {

  /** Runs the request's own checks, which must change nothing. */
  public static Permission of(Runnable checks) {
    try {
      checks.run();
      return new Permission(true, null);
    } catch (ApiException | InvalidInputException e) {
      return new Permission(false, e.getMessage());
    }
  }
}
