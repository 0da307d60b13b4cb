package dev.tarn.schedules;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A schedule as the API shows it. */
record Schedule(
    UUID id,
    String name,
    String cron,
    String timeZone,
    boolean paused,
    @JsonUnwrapped ScheduledJob job,
    @Nullable Instant nextTickAt,
    @Nullable Instant lastTickAt,
    @Nullable UUID lastJobId,
    @Schema(description = "Why the last tick could not submit its job.") @Nullable String lastError,
    @Schema(
            description =
                "Ticks that were left out because the job of an earlier one had not ended.")
        long skippedTicks,
    String updatedBy,
    Instant updatedAt) {}
