package dev.tarn.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.health.HealthGauges;
import dev.tarn.health.HealthQueries;
import dev.tarn.health.HealthQueries.HealthQuery;
import dev.tarn.health.HealthState;
import dev.tarn.health.WithHealth;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobEvents;
import dev.tarn.jobs.JobState;
import dev.tarn.metrics.Scrape;
import dev.tarn.webhooks.Outbox;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Passes the ends of jobs on to their schedules, and tells webhooks and metrics of the health. */
@Component
class ScheduleHealth {
  private final StoredSchedules stored;
  private final HealthQueries health;
  private final ScheduleViews views;
  private final ApplicationEventPublisher events;
  private final ScheduledJobs scheduled;
  private final Outbox outbox;
  private final TransactionTemplate transaction;
  private final ScheduleList list;
  private final Clock clock;

  ScheduleHealth(
      StoredSchedules stored,
      HealthQueries health,
      ScheduleViews views,
      ApplicationEventPublisher events,
      ScheduledJobs scheduled,
      Outbox outbox,
      TransactionTemplate transaction,
      ScheduleList list,
      Clock clock) {
    this.stored = stored;
    this.health = health;
    this.views = views;
    this.events = events;
    this.scheduled = scheduled;
    this.outbox = outbox;
    this.transaction = transaction;
    this.list = list;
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
    if (job.error() != null) {
      schedule.jobFailed(job, job.error());
    } else if (job.state() == JobState.SUCCEEDED) {
      schedule.succeeded(requireNonNull(job.finishedAt()));
    }
    if (!schedule.timing.followsCommits()) {
      schedule.scheduledSpec().ifPresent(events::publishEvent);
    }
    announce(schedule);
  }

  @EventListener
  void roundEnded(JobEvents.RoundEnded event) {
    stored
        .findLockedByLastJobId(event.jobId())
        .ifPresent(schedule -> schedule.succeeded(clock.instant()));
  }

  /** Finds the changes that no job's end brings, such as a refused tick, and time going by. */
  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void poll() {
    for (WithHealth<StoredSchedule> seen : unannounced().all()) {
      transaction.executeWithoutResult(
          status -> stored.findLockedById(seen.entity().id).ifPresent(this::announce));
    }
  }

  private HealthQuery<StoredSchedule> unannounced() {
    return health
        .of(StoredSchedule.class)
        .where(
            "e.webhook_on = 'HEALTH_CHANGE' AND CAST(health AS text) <> e.announced_health",
            Map.of());
  }

  private void announce(StoredSchedule schedule) {
    unannounced()
        .byId(schedule.id)
        .ifPresent(
            changed -> {
              outbox.add(
                  UUID.randomUUID(),
                  requireNonNull(scheduled.webhook(scheduled.open(schedule.sealedJob))),
                  new Payload(
                      "schedule.health_changed",
                      clock.instant(),
                      schedule.announcedHealth,
                      views.show(changed)));
              schedule.announcedHealth = changed.status().health();
            });
  }

  @EventListener
  void measure(Scrape scrape) {
    new HealthGauges(clock, "schedule", "success")
        .set(
            scrape,
            list.visibleTo(scrape.reader()).all(),
            schedule -> Tags.of("schedule", schedule.name),
            schedule -> requireNonNullElse(schedule.lastSucceededAt, schedule.createdAt));
  }
}
