package dev.tarn.jobs;

import dev.tarn.contract.access.Scopes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list. A part that is null or empty lets all through.
 *
 * @param withOrigin only jobs that came through a compatibility route
 */
public record JobFilter(
    List<JobState> states,
    @Nullable String type,
    @Nullable String engine,
    @Nullable String submittedBy,
    @Nullable UUID scheduleId,
    Map<String, String> labels,
    @Nullable Instant from,
    @Nullable Instant to,
    boolean withOrigin,
    SubjectFilter subject,
    Scopes reader) {
  /** The jobs that the reader may see, in these states. */
  public static JobFilter of(
      List<JobState> states,
      @Nullable String engine,
      @Nullable UUID scheduleId,
      boolean withOrigin,
      Scopes reader) {
    return new JobFilter(
        states,
        null,
        engine,
        null,
        scheduleId,
        Map.of(),
        null,
        null,
        withOrigin,
        SubjectFilter.NONE,
        reader);
  }
}
