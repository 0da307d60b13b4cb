package dev.tarn.watsonx;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.tarn.contract.driver.JobError;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobState;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;

/** A job as watsonx.data shows an application. */
@JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
@JsonInclude(JsonInclude.Include.NON_NULL)
record Application(
    UUID id,
    UUID applicationId,
    String state,
    @JsonRawValue String applicationDetails,
    @Nullable String sparkApplicationId,
    @Nullable String submissionTime,
    @Nullable String startTime,
    @Nullable String endTime,
    @Nullable String finishTime,
    @Nullable String failedTime,
    @Nullable String returnCode,
    String retryAttempt,
    List<Detail> stateDetails) {

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSZ").withZone(ZoneOffset.UTC);

  record Detail(String type, String code, String message) {}

  static Application of(Job job, String details) {
    boolean finished = job.state() == JobState.SUCCEEDED;
    boolean failed = job.state() == JobState.FAILED;
    List<Detail> stateDetails = new ArrayList<>();
    JobError error = job.error();
    if (error != null) {
      stateDetails.add(
          new Detail(
              error.retryable() ? "server_error" : "user_error", error.code(), error.message()));
    }
    job.warnings().forEach(warning -> stateDetails.add(new Detail("info", "WARNING", warning)));
    int attempts = job.attempts().size();
    return new Application(
        job.id(),
        job.id(),
        state(job.state()),
        details,
        attempts == 0 ? null : job.attempts().get(attempts - 1).sparkApplicationId(),
        time(job.createdAt()),
        time(job.startedAt()),
        time(job.finishedAt()),
        finished ? time(job.finishedAt()) : null,
        failed ? time(job.finishedAt()) : null,
        finished ? "0" : failed ? "1" : null,
        String.valueOf(Math.max(0, attempts - 1)),
        stateDetails);
  }

  static String state(JobState state) {
    return switch (state) {
      case QUEUED -> "accepted";
      case STARTING -> "submitted";
      case RUNNING -> "running";
      case SUCCEEDED -> "finished";
      case FAILED -> "failed";
      case CANCELLED -> "stopped";
    };
  }

  private static @Nullable String time(@Nullable Instant time) {
    return time == null ? null : TIME.format(time);
  }
}
