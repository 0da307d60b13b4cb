package dev.tarn.jobs;

import dev.tarn.contract.driver.JobError;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The ways in which attempts and jobs end. Every caller holds the job's row lock, which is always
 * taken before that of an attempt or a driver, and every update names the states that it leaves.
 */
@Component
record Transitions(
    JdbcClient jdbc,
    JsonColumns columns,
    JobReader jobs,
    JobTypes types,
    JobResults results,
    RepeatedWarnings warnings,
    ItemsInProgress inProgress,
    AttemptCountReset attemptCount,
    ApplicationEventPublisher events) {
  private static final Logger LOG = LoggerFactory.getLogger(Transitions.class);
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(10);

  /** Locks the job's row, and returns its state. */
  Optional<JobState> lock(UUID jobId) {
    // A replica that freezes with the lock loses its connection, so that the others can go on.
    return jdbc.sql(
            "SELECT state FROM job, set_config('idle_in_transaction_session_timeout', '15s', true) WHERE id = ? FOR NO KEY UPDATE OF job")
        .param(jobId)
        .query(JobState.class)
        .optional();
  }

  /** Ends the open attempt; the job then succeeds, fails, or waits for its next attempt. */
  void conclude(UUID jobId, @Nullable JobError error, JobEvents.Fate fate) {
    JobState state = error == null ? JobState.SUCCEEDED : JobState.FAILED;
    closeAttempt(jobId, state, error, fate);
    if (error != null && error.retryable() && requeue(jobId)) {
      JobLogging.info(
          LOG, jobId, "The attempt failed with {}; the job will be tried again", error.code());
    } else {
      end(jobId, state, error);
    }
  }

  void cancel(UUID jobId, String caller) {
    jdbc.sql("UPDATE job SET cancelled_by = ? WHERE id = ? AND finished_at IS NULL")
        .params(caller, jobId)
        .update();
    closeAttempt(jobId, JobState.CANCELLED, null, JobEvents.Fate.KILL);
    end(jobId, JobState.CANCELLED, null);
  }

  /** Takes back an attempt that no driver ever had, so that it costs the job nothing. */
  void withdraw(UUID jobId) {
    closeAttempt(jobId, JobState.CANCELLED, null, JobEvents.Fate.KILL);
    jdbc.sql(
            """
            WITH released AS (
              UPDATE job SET state = 'QUEUED', attempt = attempt - 1,
                             started_at = CASE WHEN attempt > 1 THEN started_at END
              WHERE id = :id AND state = 'STARTING' RETURNING attempt + 1 AS number)
            DELETE FROM attempt WHERE job_id = :id AND number = (SELECT number FROM released)
            """)
        .param("id", jobId)
        .update();
    release(jobId);
  }

  /** Ends a running attempt that has not failed; the next may start at once. */
  void restart(UUID jobId, JobError reason) {
    closeAttempt(jobId, JobState.CANCELLED, reason, JobEvents.Fate.KILL);
    attemptCount.resetIfRanWell(jobId);
    jdbc.sql(
            "UPDATE job SET state = 'QUEUED', run_after = now() WHERE id = ? AND state = 'RUNNING'")
        .param(jobId)
        .update();
    release(jobId);
  }

  private void closeAttempt(
      UUID jobId, JobState state, @Nullable JobError error, JobEvents.Fate fate) {
    Duration keepWarm = fate == JobEvents.Fate.REUSE ? types.of(jobId).keepWarm() : Duration.ZERO;
    jdbc.sql(
            """
            UPDATE attempt SET state = :state, error = :error::jsonb, finished_at = now()
            WHERE job_id = :id AND finished_at IS NULL RETURNING driver_id
            """)
        .param("state", state.name())
        .param("error", columns.write(error))
        .param("id", jobId)
        .query(UUID.class)
        .optional()
        .ifPresent(
            driver -> events.publishEvent(new JobEvents.AttemptEnded(driver, fate, keepWarm)));
  }

  private boolean requeue(UUID jobId) {
    attemptCount.resetIfRanWell(jobId);
    int changed =
        jdbc.sql(
                """
                UPDATE job SET state = 'QUEUED', run_after = now() + interval '1 ms'
                  * greatest(retry_delay_ms, least(retry_delay_ms * power(2, attempt - forgiven_attempts - :uncounted - 1), :longest))
                WHERE id = :id AND state IN ('STARTING', 'RUNNING')
                  AND max_attempts > 1 AND attempt - forgiven_attempts - :uncounted < max_attempts
                """)
            .param("id", jobId)
            .param("uncounted", inProgress.uncountedAttempts(jobId))
            .param("longest", LONGEST_BACK_OFF.toMillis())
            .update();
    if (changed == 1) {
      release(jobId);
    }
    return changed == 1;
  }

  private void release(UUID jobId) {
    jdbc.sql("UPDATE job_target SET held = false WHERE job_id = ?").param(jobId).update();
  }

  private void end(UUID jobId, JobState state, @Nullable JobError error) {
    jdbc.sql("DELETE FROM job_target WHERE job_id = ?").param(jobId).update();
    List<Optional<String>> webhooks =
        jdbc.sql(
                """
                UPDATE job SET state = :state, error = :error::jsonb, finished_at = now()
                WHERE id = :id AND finished_at IS NULL RETURNING sealed_webhook
                """)
            .param("state", state.name())
            .param("error", columns.write(error))
            .param("id", jobId)
            .query((row, i) -> Optional.ofNullable(columns.webhook(row)))
            .list();
    for (Optional<String> webhook : webhooks) {
      JobLogging.info(
          LOG, jobId, "The job ended as {}", error == null ? state : state + ": " + error.code());
      warnings.moveToLog(jobId);
      if (state != JobState.SUCCEEDED) {
        results.addMissing(jobs.get(jobId));
      }
      events.publishEvent(new JobEvents.Ended(jobs.get(jobId), webhook.orElse(null)));
    }
  }
}
