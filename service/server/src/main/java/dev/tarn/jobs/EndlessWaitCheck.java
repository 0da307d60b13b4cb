package dev.tarn.jobs;

import dev.tarn.api.ApiException;
import dev.tarn.engines.Engine;
import dev.tarn.engines.Engines;
import dev.tarn.security.Caller;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Refuses a job that would wait for ever, behind continuous jobs that have no timeout, or that
 * would make the other teams wait for ever.
 */
@Repository
class EndlessWaitCheck {
  private static final long SUBMIT_LOCK = 0x7461726e_00000010L;

  private final JdbcClient jdbc;
  private final Engines engines;

  EndlessWaitCheck(JdbcClient jdbc, Engines engines) {
    this.jdbc = jdbc;
    this.engines = engines;
  }

  /** To be called in the transaction that has stored the job and its targets. */
  void requireTurn(UUID jobId, String engineName, boolean continuous, Caller caller) {
    if (continuous) {
      // Two that are submitted at once would not see each other.
      jdbc.sql("SELECT pg_advisory_xact_lock(?)").param(SUBMIT_LOCK).query().singleRow();
    }
    List<Endless> others =
        jdbc.sql(
                """
                SELECT id, engine, timeout_ms IS NOT NULL AS timed, EXISTS (
                  SELECT FROM job_target mine JOIN job_target theirs USING (name)
                  WHERE mine.job_id = :id AND theirs.job_id = job.id AND (mine.exclusive OR theirs.exclusive)) AS rival
                FROM job WHERE finished_at IS NULL AND continuous AND id <> :id
                """)
            .param("id", jobId)
            .query(Endless.class)
            .list();
    for (Endless other : others) {
      if (other.rival() && !other.timed()) {
        throw ApiException.conflict(
            "ALREADY_RUNNING",
            "Cannot accept the job: job %s does the same work until it is cancelled. Cancel that one first."
                .formatted(other.id()));
      }
    }
    Engine engine = engines.find(engineName).orElseThrow();
    List<Endless> holders =
        others.stream().filter(other -> other.engine().equals(engineName)).toList();
    long taken = holders.stream().filter(holder -> !holder.timed()).count();
    // An engine with no slots holds its queue on purpose.
    if (engine.maxRunning() > 0 && taken >= engine.maxRunning()) {
      throw ApiException.conflict(
          "ENGINE_TAKEN",
          "Cannot accept the job: continuous jobs hold every slot of the engine %s until they are cancelled. Cancel one, or raise %s."
              .formatted(engine.name(), engine.setting("max-running")));
    }
    // A caller with an engine's scope has been given that engine.
    if (continuous
        && engine.maxRunning() > 0
        && holders.size() + 1 >= engine.maxRunning()
        && caller.team().hasScopes()
        && caller.scopes().coversAnyEngine()) {
      throw ApiException.conflict(
          "ENGINE_TAKEN",
          "Cannot accept the job: it would hold the last slot of the engine %s for as long as it runs, and other teams may use that engine. Schedule a job that ends by itself instead, or raise %s."
              .formatted(engine.name(), engine.setting("max-running")));
    }
  }

  record Endless(UUID id, String engine, boolean timed, boolean rival) {}
}
