package dev.tarn.schedules;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body that creates or replaces a schedule. What only a {@link Schedule} has is passed over.
 *
 * @param job every other field; {@link ScheduledJobs} reads them
 */
@JsonIgnoreProperties({
  "id",
  "worksOn",
  "watching",
  "nextTickAt",
  "lastTickAt",
  "lastJobId",
  "lastError",
  "skippedTicks",
  "lastSucceededAt",
  "health",
  "healthReason",
  "failuresInARow",
  "updatedBy",
  "updatedAt",
  "warnings"
})
record ScheduleRequest(
    @Schema(
            description = "Unique. Required, unless the route names the schedule.",
            example = "nightly-sales")
        @Nullable String name,
    @Schema(
            description =
                "CRON submits the job at each tick of cron. COMMIT submits a conversion or upkeep of those of its tables that have changed. Default: CRON.")
        @Nullable Trigger trigger,
    @Schema(
            description = "Required with CRON. Five fields, or six with the seconds first.",
            example = "0 3 * * *")
        @Nullable String cron,
    @Schema(description = "CRON only. Default: UTC.", example = "Europe/Paris")
        @Nullable String timeZone,
    @Schema(
            description =
                "COMMIT only. The least time between two syncs of a pair, or two runs of upkeep on a table. Default: none for POSITIONS and VECTORS, else 5m.")
        @Nullable String minInterval,
    @Schema(description = "Default: false for a new schedule; otherwise as it was.")
        @Nullable Boolean paused,
    @Schema(description = "When the job's webhook is called. Default: JOB_END.")
        @Nullable WebhookOn webhookOn,
    @Schema(
            description =
                "What its jobs may reach, within the caller's own scopes. Default: the caller's for a new schedule; otherwise as they were, with what the job now needs.")
        @Nullable List<String> scopes,
    @JsonAnySetter @Schema(hidden = true) Map<String, Object> job) {}
