package dev.tarn.jobs;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Says which queued job goes next. Each team offers its first job, by priority, that no other holds
 * up. The team with the fewest running jobs wins, and among equals the one whose last turn is the
 * oldest. Only the priority of a caller with no scopes counts before that.
 */
@Component
record QueueOrder(JdbcClient jdbc) {
  /** The running jobs that have a target of "job". */
  private static final String HOLDERS =
      """
      SELECT theirs.job_id FROM job_target mine JOIN job_target theirs USING (name)
      WHERE mine.job_id = job.id AND theirs.held AND (mine.exclusive OR theirs.exclusive)
      """;

  /**
   * The queued jobs that "job" must not overtake: jobs that share a target could keep one that needs
   * it alone waiting for ever. Only a team's first job holds up those of other teams. So nobody waits
   * for a job that its own team keeps putting back, and no jobs wait for each other in a circle.
   */
  private static final String OVERDUE =
      """
      SELECT ahead.id FROM job_target mine JOIN job_target theirs USING (name) JOIN job ahead ON ahead.id = theirs.job_id
      WHERE mine.job_id = job.id AND NOT mine.exclusive AND theirs.exclusive AND NOT theirs.held
        AND ahead.engine = job.engine AND ahead.run_after < now() - interval '1 minute'
        AND CASE WHEN ahead.team = job.team THEN (-ahead.priority, ahead.seq) < (-job.priority, job.seq)
            ELSE (-%s, ahead.seq) < (-%s, job.seq) AND ahead.id = (
              SELECT id FROM job own
              WHERE own.state = 'QUEUED' AND own.engine = ahead.engine AND own.team = ahead.team AND own.run_after <= now()
              ORDER BY own.priority DESC, own.seq LIMIT 1) END
      """
          .formatted(priorityAmongTeams("ahead"), priorityAmongTeams("job"));

  // A job with no timeout never frees its slot, so counting it would stop its team's other jobs.
  private static final String NEXT =
      """
      SELECT offer.id
      FROM (SELECT DISTINCT team FROM job WHERE state = 'QUEUED' AND engine = :engine) AS teams
        CROSS JOIN LATERAL (
          SELECT id, team, priority, seq FROM job
          WHERE state = 'QUEUED' AND engine = :engine AND team = teams.team AND run_after <= now()
            AND NOT EXISTS (%s) AND NOT EXISTS (%s)
          ORDER BY priority DESC, seq LIMIT 1 %%s) AS offer
        LEFT JOIN (
          SELECT team, count(*) AS jobs FROM job
          WHERE state IN ('STARTING', 'RUNNING') AND engine = :engine AND timeout_ms IS NOT NULL
          GROUP BY team) AS running ON running.team = offer.team
        LEFT JOIN team_turn turn ON turn.engine = :engine AND turn.team = offer.team
      ORDER BY %s DESC, running.jobs NULLS FIRST, turn.taken_at NULLS FIRST, offer.seq LIMIT 1
      """
          .formatted(HOLDERS, OVERDUE, priorityAmongTeams("offer"));

  private static String priorityAmongTeams(String job) {
    return "CASE %1$s.team WHEN '' THEN %1$s.priority ELSE 0 END".formatted(job);
  }

  /** The job that would get the engine's next free slot. */
  Optional<UUID> next(String engine) {
    return jdbc.sql(NEXT.formatted("")).param("engine", engine).query(UUID.class).optional();
  }

  /** The same, with its row locked. */
  Optional<UUID> lockNext(String engine) {
    return jdbc.sql(NEXT.formatted("FOR UPDATE SKIP LOCKED"))
        .param("engine", engine)
        .query(UUID.class)
        .optional();
  }

  /** Puts the job's team behind the others. */
  void spendTurn(UUID jobId) {
    jdbc.sql(
            """
            INSERT INTO team_turn SELECT engine, team, clock_timestamp() FROM job WHERE id = ?
            ON CONFLICT (engine, team) DO UPDATE SET taken_at = excluded.taken_at
            """)
        .param(jobId)
        .update();
  }

  /** The jobs that hold a slot of the engine. */
  List<UUID> running(String engine) {
    return jdbc.sql("SELECT id FROM job WHERE state IN ('STARTING', 'RUNNING') AND engine = ?")
        .param(engine)
        .query((row, i) -> row.getObject(1, UUID.class))
        .list();
  }

  /** A running job that has one of this job's targets. */
  Optional<UUID> holderOfTarget(UUID jobId) {
    return firstOf(HOLDERS, jobId);
  }

  /** A queued job that gets one of this job's targets first. */
  Optional<UUID> aheadForTarget(UUID jobId) {
    return firstOf(OVERDUE, jobId);
  }

  private Optional<UUID> firstOf(String others, UUID jobId) {
    return jdbc.sql(
            "SELECT other.id FROM job, LATERAL (%s) AS found (id) JOIN job other USING (id) WHERE job.id = ? ORDER BY other.seq LIMIT 1"
                .formatted(others))
        .param(jobId)
        .query(UUID.class)
        .optional();
  }
}
