package dev.tarn.jobs;

import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.security.Caller;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a submission comes from.
 *
 * @param request what a compatibility route needs to show the request again, as JSON with no secret
 */
public record Origin(
    Caller caller,
    @Nullable String idempotencyKey,
    @Nullable UUID rerunOf,
    @Nullable UUID scheduleId,
    @Nullable String request) {
  private static final int MAX_KEY_LENGTH = 255;

  public Origin {
    if (idempotencyKey != null
        && (idempotencyKey.isBlank() || idempotencyKey.length() > MAX_KEY_LENGTH)) {
      throw new InvalidInputException(
          "Idempotency-Key", "must have 1 to " + MAX_KEY_LENGTH + " characters");
    }
  }

  public static Origin of(Caller caller, @Nullable String idempotencyKey) {
    return new Origin(caller, idempotencyKey, null, null, null);
  }
}
