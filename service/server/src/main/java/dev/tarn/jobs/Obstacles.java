package dev.tarn.jobs;

import dev.tarn.engines.Engine;
import dev.tarn.engines.Engines;
import dev.tarn.engines.JobJars;
import dev.tarn.jobs.WaitingFor.WaitReason;
import dev.tarn.security.Caller;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Says what a queued job waits for. No message names another job or its tables. */
@Component
record Obstacles(QueueOrder order, JobReader jobs, Engines engines, JobJars jars, Clock clock) {

  /** Null unless the job is queued and something keeps it there. */
  @Nullable WaitingFor of(Job job, Caller reader) {
    if (job.state() != JobState.QUEUED) {
      return null;
    }
    return backOff(job)
        .or(() -> engine(job))
        .or(() -> target(job))
        .or(() -> slot(job))
        .map(found -> shownTo(reader, found))
        .orElse(null);
  }

  private WaitingFor shownTo(Caller reader, WaitingFor found) {
    return found.jobId() == null || jobs.isVisible(found.jobId(), reader)
        ? found
        : new WaitingFor(found.reason(), found.message(), null);
  }

  private Optional<WaitingFor> backOff(Job job) {
    Instant next = job.nextAttemptAt();
    return next == null || !next.isAfter(clock.instant())
        ? Optional.empty()
        : waits(
            WaitReason.RETRY,
            "It waits until %s for its next attempt."
                .formatted(next.truncatedTo(ChronoUnit.SECONDS)),
            null);
  }

  private Optional<WaitingFor> engine(Job job) {
    Engine engine = engines.find(job.engine()).orElse(null);
    String message;
    if (engine == null) {
      message = "It waits for a replica that has the engine %s, which this one lacks.";
    } else if (engine.maxRunning() == 0) {
      message = "It waits for the engine %s, which starts no job while its max-running is 0.";
    } else if (!jars.isReady(engine)) {
      message = "It waits for the job jar of the engine %s to be built.";
    } else {
      return Optional.empty();
    }
    return waits(WaitReason.ENGINE, message.formatted(job.engine()), null);
  }

  private Optional<WaitingFor> target(Job job) {
    Optional<UUID> holder = order.holderOfTarget(job);
    String message =
        holder.isPresent()
            ? "It waits for a job that works on the same tables or store."
            : "It waits for a job that is ahead of it for the same tables or store.";
    return holder
        .or(() -> order.aheadForTarget(job))
        .flatMap(other -> waits(WaitReason.TARGET, message, other));
  }

  private Optional<WaitingFor> slot(Job job) {
    Engine engine = engines.find(job.engine()).orElseThrow();
    List<UUID> running = order.running(engine.name());
    // It may have started since it was read.
    if (running.contains(job.id())) {
      return Optional.empty();
    }
    UUID next = order.next(engine.name()).orElse(job.id());
    if (!next.equals(job.id())) {
      return waits(
          WaitReason.TURN,
          "It waits for a slot of the engine %s, and other jobs go first.".formatted(engine.name()),
          next);
    }
    return running.size() < engine.maxRunning()
        ? Optional.empty()
        : waits(
            WaitReason.SLOT,
            "It waits for a slot of the engine %s, and is next.".formatted(engine.name()),
            running.size() == 1 ? running.get(0) : null);
  }

  private static Optional<WaitingFor> waits(
      WaitReason reason, String message, @Nullable UUID other) {
    return Optional.of(new WaitingFor(reason, message, other));
  }
}
