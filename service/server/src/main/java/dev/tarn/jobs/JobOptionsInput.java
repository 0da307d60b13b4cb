package dev.tarn.jobs;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Size;
import java.util.Map;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** The fields that every submission takes, as their author wrote them. */
public record JobOptionsInput(
    @Schema(description = "Default: local.") @Nullable String engine,
    @Schema(description = "Spark settings, held to the engine's allowed-conf.")
        @Nullable Map<String, String> conf,
    @Schema(description = "How long the job may take from its first start. Default: 6h.")
        @Nullable String timeout,
    @Schema(description = "How often a lost driver or a retryable error is tried. Default: 3.")
        @Range(min = 1, max = 100)
        @Nullable Integer maxAttempts,
    @Schema(
            description =
                "From -1000 to 1000; higher starts first, among the jobs of callers with the same scopes. With no scopes, among all. Default: 0.")
        @Range(min = -1000, max = 1000)
        @Nullable Integer priority,
    @Schema(description = "Your own tags, to filter the job list by.") @Size(max = 64)
        @Nullable Map<String, String> labels,
    @Schema(description = "A URL on an allowed host that is told when the job ends.")
        @Nullable String webhook) {

  public JobOptionsInput on(String otherEngine) {
    return new JobOptionsInput(otherEngine, conf, timeout, maxAttempts, priority, labels, webhook);
  }
}
