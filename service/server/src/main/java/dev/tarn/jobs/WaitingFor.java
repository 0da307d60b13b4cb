package dev.tarn.jobs;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What keeps a queued job from starting. */
public record WaitingFor(
    WaitReason reason,
    @Schema(description = "One sentence, ready to show.") String message,
    @Schema(description = "The job that it waits for, if there is one that the caller may see.")
        @Nullable UUID jobId) {

  /** Where several hold, a job has the first. */
  public enum WaitReason {
    RETRY,
    ENGINE,
    TARGET,
    TURN,
    SLOT
  }
}
