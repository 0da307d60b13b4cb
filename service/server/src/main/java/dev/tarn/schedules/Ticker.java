package dev.tarn.schedules;

import dev.tarn.contract.input.Printable;
import dev.tarn.database.Outage;
import dev.tarn.jobs.JobAuthorizer;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.OpenJobs;
import dev.tarn.jobs.Origin;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submissions;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Submits the jobs of schedules. A job and the schedule's next tick commit together. */
@Component
public final class Ticker {
  private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);

  private final StoredSchedules schedules;
  private final ScheduledJobs scheduled;
  private final Submissions submissions;
  private final JobAuthorizer authorizer;
  private final OpenJobs open;
  private final TransactionTemplate transaction;

  Ticker(
      StoredSchedules schedules,
      ScheduledJobs scheduled,
      Submissions submissions,
      JobAuthorizer authorizer,
      OpenJobs open,
      TransactionTemplate transaction) {
    this.schedules = schedules;
    this.scheduled = scheduled;
    this.submissions = submissions;
    this.authorizer = authorizer;
    this.open = open;
    this.transaction = transaction;
  }

  @Scheduled(fixedDelay = 500)
  void tickByCron() {
    for (UUID id : schedules.due()) {
      tick(
          id,
          Trigger.CRON,
          (schedule, now) -> {
            schedule.tick(now);
            if (open.anyOf(id)) {
              schedule.skippedTicks++;
            } else {
              submit(schedule, UnaryOperator.identity());
            }
          });
    }
  }

  /**
   * Submits a part of the job of a schedule that follows commits, unless one of its jobs is about
   * to free a driver.
   *
   * @param part gives the work that is due, if any, while no other replica can do so
   */
  public void tickByCommit(UUID id, Function<ScheduledSpec, Optional<JobPayload>> part) {
    tick(
        id,
        Trigger.COMMIT,
        (schedule, now) -> {
          if (!open.anyRecentOf(id)) {
            schedule
                .scheduledSpec()
                .flatMap(part)
                .ifPresent(
                    work -> {
                      schedule.tick(now);
                      submit(schedule, whole -> work);
                    });
          }
        });
  }

  private void tick(UUID id, Trigger trigger, BiConsumer<StoredSchedule, Instant> action) {
    try {
      ifDue(id, trigger, action);
    } catch (RuntimeException e) {
      if (Outage.caused(e)) {
        throw e;
      }
      // The tick is spent all the same, or it would fail twice a second.
      LOG.warn("Cannot submit the job of schedule {}: {}", id, Printable.line(e.toString()));
      ifDue(
          id,
          trigger,
          (schedule, now) -> {
            schedule.tick(now);
            schedule.tickRefused(String.valueOf(e.getMessage()));
          });
    }
  }

  private void ifDue(UUID id, Trigger trigger, BiConsumer<StoredSchedule, Instant> action) {
    transaction.executeWithoutResult(
        status ->
            schedules
                .lockIfFree(id)
                .filter(schedule -> !schedule.paused && schedule.timing.trigger() == trigger)
                .ifPresent(
                    schedule -> {
                      Instant now = schedules.now();
                      // Another replica may have just taken the tick.
                      if (!schedule.nextTickAt.isAfter(now)) {
                        action.accept(schedule, now);
                      }
                    }));
  }

  private void submit(StoredSchedule schedule, UnaryOperator<JobPayload> narrowing) {
    Submission whole = scheduled.recheck(schedule);
    schedule.describe(whole, authorizer);
    schedule.lastJobId =
        submissions
            .submit(
                new Submission(narrowing.apply(whole.work()), schedule.optionsOf(whole)),
                new Origin(schedule.submitter(), null, null, schedule.id, null))
            .id();
    schedule.lastError = null;
  }
}
