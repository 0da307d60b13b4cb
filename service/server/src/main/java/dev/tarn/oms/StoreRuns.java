package dev.tarn.oms;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobState;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Records how the jobs on each store end. */
@Repository
class StoreRuns {
  private final JdbcClient jdbc;

  StoreRuns(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** The steps whose failure a good run of this one makes up for. */
  static Set<OmsStep> mendedBy(OmsStep step) {
    return switch (step) {
      case REFRESH -> EnumSet.allOf(OmsStep.class);
      case INGEST -> EnumSet.range(OmsStep.INITIALIZE, OmsStep.INGEST);
      case INITIALIZE, CONFIGURE_PATHS, PROCESS, FORGET -> EnumSet.of(step);
    };
  }

  void wentLive(StoredStore store, UUID jobId, Duration trigger) {
    jdbc.sql(
            "UPDATE oms_store SET live_jobs = array_remove(live_jobs, :job) || :job::uuid, trigger_ms = :trigger WHERE id = :id")
        .param("trigger", trigger.toMillis())
        .param("job", jobId)
        .param("id", store.id())
        .update();
  }

  /**
   * A continuous refresh has brought in new commits. It has seen all logs only if no table fails.
   */
  void caughtUp(long storeId, UUID jobId) {
    jdbc.sql("UPDATE oms_store SET last_refreshed_at = now() WHERE id = ?").param(storeId).update();
    jdbc.sql(
            """
        UPDATE oms_store SET ingested_at = greatest(ingested_at, now() - trigger_ms * interval '1 ms'),
                             seen_at = greatest(seen_at, now() - trigger_ms * interval '1 ms')
        WHERE id = ? AND NOT EXISTS (
          SELECT FROM job JOIN job_result result ON job_id = job.id AND result.attempt = job.attempt
          WHERE job.id = ? AND status = 'FAILED')
        """)
        .params(storeId, jobId)
        .update();
  }

  void ended(StoredStore store, OmsSpec spec, Job job) {
    jdbc.sql("UPDATE oms_store SET live_jobs = array_remove(live_jobs, ?) WHERE id = ?")
        .params(job.id(), store.id())
        .update();
    if (job.error() != null) {
      failed(
          store,
          spec.step(),
          new OmsStore.StoreFailure(
              job.id(),
              job.error().code(),
              job.error().message(),
              requireNonNull(job.finishedAt())));
    } else if (job.state() == JobState.SUCCEEDED || (spec.continuous() && job.wentWellSoFar())) {
      // A cancel is how a continuous job ends.
      succeeded(store, spec);
      sawLogs(store, spec, job);
    }
  }

  private void failed(StoredStore store, OmsStep step, OmsStore.StoreFailure failure) {
    jdbc.sql(
            """
            UPDATE oms_store SET failures = failures + 1, last_failure = :failure::jsonb,
              failing_steps = ARRAY(SELECT DISTINCT unnest(failing_steps || :steps::text[]))
            WHERE id = :id
            """)
        .param("failure", JsonRows.write(failure))
        .param(
            "steps",
            names(step == OmsStep.REFRESH ? Set.of(OmsStep.INGEST, OmsStep.PROCESS) : Set.of(step)))
        .param("id", store.id())
        .update();
  }

  // Processing refreshes nothing while ingest fails.
  private void succeeded(StoredStore store, OmsSpec spec) {
    jdbc.sql(
            """
            UPDATE oms_store SET failing_steps = ARRAY(SELECT unnest(failing_steps) EXCEPT SELECT unnest(:mended::text[])),
              failures = CASE WHEN failing_steps <@ :mended::text[] THEN 0 ELSE failures END,
              last_refreshed_at = CASE WHEN :reset THEN NULL
                WHEN :processed AND failing_steps <@ :mended::text[] THEN now() ELSE last_refreshed_at END
            WHERE id = :id
            """)
        .param("mended", names(mendedBy(spec.step())))
        .param("reset", spec.reset())
        .param("processed", mendedBy(spec.step()).contains(OmsStep.PROCESS))
        .param("id", store.id())
        .update();
  }

  /**
   * A job has read what was there when its last attempt began, and a continuous one what was there
   * one trigger ago. Processing passes on only what an ingest had read before it.
   */
  private void sawLogs(StoredStore store, OmsSpec spec, Job job) {
    Instant read =
        spec.continuous()
            ? requireNonNull(job.finishedAt()).minus(requireNonNull(spec.ingest().interval()))
            : job.attempts().get(job.attempts().size() - 1).startedAt();
    jdbc.sql(
            """
            UPDATE oms_store s SET ingested_at = CASE WHEN :ingests THEN greatest(ingested_at, :read) ELSE ingested_at END,
              seen_at = CASE WHEN NOT :processes THEN seen_at
                WHEN :ingests THEN greatest(seen_at, :read)
                WHEN EXISTS (SELECT FROM job WHERE id = ANY (s.live_jobs) AND state = 'RUNNING')
                  THEN greatest(seen_at, :read::timestamptz - trigger_ms * interval '1 ms')
                ELSE greatest(seen_at, least(ingested_at, :read)) END
            WHERE id = :id
            """)
        .param("ingests", spec.step().ingests())
        .param("processes", mendedBy(spec.step()).contains(OmsStep.PROCESS))
        .param("read", read.atOffset(ZoneOffset.UTC))
        .param("id", store.id())
        .update();
  }

  private static String[] names(Set<OmsStep> steps) {
    return steps.stream().map(OmsStep::name).toArray(String[]::new);
  }
}
