package dev.tarn.iceberg.erase.check;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How much of the newest history an erasure that began at {@code start} spares. */
public record Keep(Duration duration, Instant start) {

  /**
   * Returns null if a snapshot that was superseded then may go. Zero relies on no writer's clock.
   */
  public @Nullable Instant sparedUntil(Instant supersededAt) {
    Instant until = supersededAt.plus(duration);
    return duration.isZero() || !until.isAfter(start) ? null : until;
  }
}
