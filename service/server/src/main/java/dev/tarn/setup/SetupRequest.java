package dev.tarn.setup;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /setup/apply}. */
record SetupRequest(
    @Schema(description = "Each the body of its PUT, with its name.")
        @Nullable List<Map<String, Object>> stores,
    @Schema(description = "The same. A secret that is given as *** stays as it is stored.")
        @Nullable List<Map<String, Object>> schedules,
    @Schema(description = "Say what would change, and change nothing. Default: false.")
        @Nullable Boolean dryRun,
    @Schema(
            description =
                "Also delete the stores and schedules in the caller's scopes that are not named. Default: false.")
        @Nullable Boolean prune) {
  List<Map<String, Object>> items(Change.DeclarationKind kind) {
    return requireNonNullElse(
        switch (kind) {
          case STORE -> stores;
          case SCHEDULE -> schedules;
        },
        List.of());
  }

  static String field(Change.DeclarationKind kind) {
    return switch (kind) {
      case STORE -> "stores";
      case SCHEDULE -> "schedules";
    };
  }
}
