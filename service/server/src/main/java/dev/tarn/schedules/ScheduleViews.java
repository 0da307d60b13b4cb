package dev.tarn.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.health.HealthState;
import dev.tarn.health.Status;
import dev.tarn.jobs.JobReader;
import dev.tarn.setup.Definition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Judges and shows schedules. */
@Component
class ScheduleViews {
  /** How long a job that is under way keeps its schedule from being stale. */
  private static final Duration GRACE = Duration.ofMinutes(5);

  private static final int MAX_NAMES = 100;

  private final ScheduledJobs scheduled;
  private final JobReader jobs;
  private final JsonMapper json;
  private final Clock clock;

  ScheduleViews(ScheduledJobs scheduled, JobReader jobs, JsonMapper json, Clock clock) {
    this.scheduled = scheduled;
    this.jobs = jobs;
    this.json = json;
    this.clock = clock;
  }

  Schedule show(StoredSchedule schedule) {
    return show(schedule, status(schedule));
  }

  Schedule show(StoredSchedule schedule, Status status) {
    return new Schedule(
        schedule.id,
        schedule.name,
        schedule.cron,
        schedule.timeZone,
        schedule.paused(),
        schedule.webhookOn(),
        scheduled.fields(scheduled.masked(scheduled.open(schedule.sealedJob))),
        requireNonNullElse(schedule.worksOn, List.<String>of()).stream().limit(MAX_NAMES).toList(),
        schedule.scopes,
        schedule.nextTickAt,
        schedule.lastTickAt,
        schedule.lastJobId,
        schedule.lastError,
        schedule.skippedTicks,
        schedule.lastSucceededAt,
        status,
        schedule.updatedBy,
        schedule.updatedAt);
  }

  Status status(StoredSchedule schedule) {
    if (schedule.failure != null) {
      return Status.failing(schedule.failure, schedule.failures);
    }
    if (schedule.paused() || schedule.intervalMs == null) {
      return Status.OK;
    }
    // A schedule that was just changed or resumed has had no time for a job.
    Instant since =
        Collections.max(
            List.of(schedule.updatedAt, requireNonNullElse(schedule.lastSucceededAt, Instant.MIN)));
    Status.Limit limit =
        new Status.Limit(Duration.ofMillis(2 * schedule.intervalMs), "twice its interval");
    Status status = Status.byAge("job", since, limit, clock.instant());
    return status.health() == HealthState.STALE && isAtWork(schedule) ? Status.OK : status;
  }

  // A job with no timeout is a continuous one. One that succeeded just now is not yet in the row.
  private boolean isAtWork(StoredSchedule schedule) {
    return Optional.ofNullable(schedule.lastJobId)
        .flatMap(jobs::find)
        .filter(
            job ->
                switch (job.state()) {
                  case STARTING, RUNNING ->
                      job.timeout() == null
                          || requireNonNull(job.startedAt()).plus(GRACE).isAfter(clock.instant());
                  case SUCCEEDED ->
                      schedule.lastSucceededAt == null
                          || schedule.lastSucceededAt.isBefore(job.finishedAt());
                  case QUEUED, FAILED, CANCELLED -> false;
                })
        .isPresent();
  }

  Definition definition(StoredSchedule schedule) {
    return definition(
        schedule.name,
        schedule.cron,
        schedule.timeZone,
        schedule.paused(),
        schedule.webhookOn(),
        scheduled.open(schedule.sealedJob));
  }

  Definition definition(
      String name,
      String cron,
      String timeZone,
      boolean paused,
      WebhookOn webhookOn,
      ScheduledJob<?> job) {
    ObjectNode timing =
        json.createObjectNode()
            .put("name", name)
            .put("cron", cron)
            .put("timeZone", timeZone)
            .put("paused", paused);
    if (webhookOn != WebhookOn.JOB_END) {
      timing.put("webhookOn", webhookOn.name());
    }
    return new Definition(
        timing.deepCopy().set(job.field(), json.valueToTree(job.request())),
        timing.set(job.field(), json.valueToTree(scheduled.masked(job).request())));
  }
}
