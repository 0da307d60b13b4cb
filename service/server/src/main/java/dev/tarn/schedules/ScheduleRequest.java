package dev.tarn.schedules;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body that creates or replaces a schedule. */
record ScheduleRequest(
    @JsonProperty(required = true) @Schema(description = "Unique.", example = "nightly-sales")
        @Nullable String name,
    @JsonProperty(required = true)
        @Schema(description = "Five fields, or six with the seconds first.", example = "0 3 * * *")
        @Nullable String cron,
    @Schema(description = "Default: UTC.", example = "Europe/Paris") @Nullable String timeZone,
    @Schema(description = "Default: false for a new schedule; otherwise as it was.")
        @Nullable Boolean paused,
    @JsonUnwrapped ScheduledJob job) {}
