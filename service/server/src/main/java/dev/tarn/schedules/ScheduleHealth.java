package dev.tarn.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Scrapes;
import dev.tarn.health.HealthGauges;
import dev.tarn.health.HealthState;
import dev.tarn.health.Status;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobEvents;
import dev.tarn.jobs.JobState;
import dev.tarn.webhooks.Outbox;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Records how each schedule's jobs end, and tells the webhooks that ask when its health changes.
 */
@Component
class ScheduleHealth {
  private final StoredSchedules stored;
  private final ScheduleViews views;
  private final ScheduledJobs scheduled;
  private final Outbox outbox;
  private final TransactionTemplate transaction;
  private final HealthGauges gauges;
  private final Clock clock;

  ScheduleHealth(
      StoredSchedules stored,
      ScheduleViews views,
      ScheduledJobs scheduled,
      Outbox outbox,
      TransactionTemplate transaction,
      MeterRegistry registry,
      Clock clock) {
    this.stored = stored;
    this.views = views;
    this.scheduled = scheduled;
    this.outbox = outbox;
    this.transaction = transaction;
    this.gauges = new HealthGauges(registry, clock, "schedule", "success");
    this.clock = clock;
  }

  private record Payload(
      String type, Instant timestamp, HealthState previousHealth, Schedule data) {}

  @EventListener
  void ended(JobEvents.Ended event) {
    Job job = event.job();
    if (job.scheduleId() != null) {
      stored.findLockedById(job.scheduleId()).ifPresent(schedule -> record(schedule, job));
    }
  }

  private void record(StoredSchedule schedule, Job job) {
    // A cancel is how a continuous job ends, and says nothing of any other.
    if (job.state() == JobState.CANCELLED && !(schedule.continuous && job.wentWellSoFar())) {
      return;
    }
    if (job.error() == null) {
      schedule.lastSucceededAt = job.finishedAt();
      schedule.failures = 0;
      schedule.failure = null;
    } else {
      // After a change, the job may have worked on tables that the schedule's readers must not see.
      boolean changed = schedule.updatedAt.isAfter(job.createdAt());
      schedule.fail(
          "Its last job failed: " + (changed ? job.error().code() : job.error().message()));
    }
    announce(schedule);
  }

  /** Finds the changes that no job's end brings: a refused tick, and time going by. */
  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void poll() {
    for (StoredSchedule seen : stored.findByAnnouncedHealthNotNull()) {
      if (views.status(seen).health() != seen.announcedHealth) {
        transaction.executeWithoutResult(
            status -> stored.findLockedById(seen.id).ifPresent(this::announce));
      }
    }
  }

  private void announce(StoredSchedule schedule) {
    HealthState previous = schedule.announcedHealth;
    if (previous == null) {
      return;
    }
    Status status = views.status(schedule);
    if (status.health() != previous) {
      schedule.announcedHealth = status.health();
      outbox.add(
          UUID.randomUUID(),
          requireNonNull(scheduled.webhook(scheduled.open(schedule.sealedJob))),
          new Payload(
              "schedule.health_changed", clock.instant(), previous, views.show(schedule, status)));
    }
  }

  @EventListener(Scrapes.Begun.class)
  void measure() {
    gauges.set(
        stored.findAll().stream()
            .map(
                schedule ->
                    new HealthGauges.Reading(
                        Tags.of("schedule", schedule.name),
                        views.status(schedule),
                        requireNonNullElse(schedule.lastSucceededAt, schedule.createdAt)))
            .toList());
  }
}
