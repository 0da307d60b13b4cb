package dev.tarn.oms.upkeep;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** What is left of a run's maxBytes. */
final class Budget {
  private long left;

  Budget(@Nullable Long maxBytes) {
    left = requireNonNullElse(maxBytes, Long.MAX_VALUE);
  }

  long left() {
    return left;
  }

  /** Negative bytes are given back. */
  void spend(long bytes) {
    left -= bytes;
  }
}
