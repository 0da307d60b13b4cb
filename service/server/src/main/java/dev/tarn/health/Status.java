package dev.tarn.health;

import dev.tarn.contract.input.Durations;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields in which a pair, a schedule and a store say how they are. */
public record Status(
    HealthState health,
    @Schema(description = "Why it is STALE or FAILING; null while it is OK.")
        @Nullable String healthReason,
    int failuresInARow) {
  public static final Status OK = new Status(HealthState.OK, null, 0);

  public static Status failing(String reason, int failures) {
    return new Status(HealthState.FAILING, reason, failures);
  }

  /**
   * OK or STALE.
   *
   * @param run names what must happen, such as "sync"
   * @param since the last good run, or when the first was asked for
   * @param limit null if it is never stale
   */
  public static Status byAge(String run, Instant since, @Nullable Limit limit, Instant now) {
    if (limit == null || !since.plus(limit.freshness()).isBefore(now)) {
      return OK;
    }
    return new Status(
        HealthState.STALE,
        "No good %s since %s, which is more than %s ago (%s)."
            .formatted(
                run,
                since.truncatedTo(ChronoUnit.SECONDS),
                Durations.format(limit.freshness()),
                limit.origin()),
        0);
  }

  /** Whether it passes a list's filter. No health lets all through. */
  public boolean isAmong(@Nullable List<HealthState> wanted) {
    return wanted == null || wanted.isEmpty() || wanted.contains(health);
  }

  /** A freshness, and where it comes from. */
  public record Limit(Duration freshness, String origin) {
    public static Limit own(Duration freshness) {
      return new Limit(freshness, "its freshness");
    }

    /** The origin names no schedule, which may be another team's. */
    public static Limit ofSchedule(Duration interval) {
      return new Limit(interval.multipliedBy(2), "twice the interval of its schedule");
    }
  }
}
