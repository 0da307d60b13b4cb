package dev.tarn.jobs;

import dev.tarn.contract.driver.JobError;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A job as the API shows it. */
public record Job(
    UUID id,
    @Schema(
            description =
                "CONVERSION, DROP, UPKEEP, ERASURE, SURVEY, CHECK, or OMS_ and one of INITIALIZE, CONFIGURE_PATHS, INGEST, PROCESS, REFRESH, FORGET and UPKEEP. Later releases add types.",
            example = "CONVERSION")
        String type,
    JobState state,
    String engine,
    @Schema(
            description =
                "The first 100 of the tables, schemas (as catalog.schema.*), batch file, store (as store:name) or engine that it works on.")
        List<String> worksOn,
    Progress progress,
    List<Attempt> attempts,
    @Nullable JobError error,
    List<String> warnings,
    Map<String, String> labels,
    @Schema(description = "The request's conf, with secrets masked.") Map<String, String> conf,
    int priority,
    @Nullable String timeout,
    int maxAttempts,
    String submittedBy,
    @Nullable String cancelledBy,
    @Nullable UUID rerunOf,
    @Nullable UUID scheduleId,
    Instant createdAt,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt,
    @Schema(description = "When a job that waits for a retry may start again.")
        @Nullable Instant nextAttemptAt,
    @Schema(
            description =
                "What keeps a QUEUED job from starting, unless it is about to. Only GET /jobs/{id} gives it.")
        @Nullable WaitingFor waitingFor,
    @Schema(
            description =
                "The newest rerun of this job that the caller may see. Only GET /jobs/{id} gives it.")
        @Nullable UUID retriedBy) {

  Job with(@Nullable WaitingFor obstacle, @Nullable UUID rerun) {
    return new Job(
        id,
        type,
        state,
        engine,
        worksOn,
        progress,
        attempts,
        error,
        warnings,
        labels,
        conf,
        priority,
        timeout,
        maxAttempts,
        submittedBy,
        cancelledBy,
        rerunOf,
        scheduleId,
        createdAt,
        startedAt,
        finishedAt,
        nextAttemptAt,
        obstacle,
        rerun);
  }

  /** How far a job has come. */
  public record Progress(
      int done,
      @Schema(description = "Null until the driver has listed its work.") @Nullable Integer total,
      @Schema(description = "The number of results by status.") Map<String, Integer> counts) {
    public int failed() {
      return counts.getOrDefault("FAILED", 0);
    }
  }

  /** One try at a job, by one driver. */
  public record Attempt(
      int number,
      JobState state,
      @Nullable String sparkApplicationId,
      @Schema(
              description =
                  "The driver's YARN application, or its Kubernetes pod as namespace/name.")
          @Nullable String clusterId,
      @Schema(
              description =
                  "What YARN or Kubernetes last said of it, such as why it waits; or Killed, if Tarn ended it.")
          @Nullable String clusterStatus,
      @Nullable JobError error,
      Instant startedAt,
      @Nullable Instant finishedAt) {}
}
