package dev.tarn.jobs;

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
    boolean withOrigin) {}
