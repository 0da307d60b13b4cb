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
 *
 * <p>When a queue has just filled up, Postgres still takes it for empty, and may compare each job
 * with every other. So it is read once, and each OFFSET 0 keeps a look-up by key from being planned
 * as anything else.
 */
@Component
record QueueOrder(JdbcClient jdbc) {
  /** Each team's ready jobs in its own order, and its first if that has waited a minute. */
  private static final String WITH_TEAMS =
      """
      WITH teams AS MATERIALIZED (
        SELECT array_agg(id ORDER BY priority DESC, seq) AS ids FROM job
        WHERE state = 'QUEUED' AND engine = :engine AND run_after <= now() GROUP BY team),
      overdue_firsts AS MATERIALIZED (
        SELECT id, team, priority, seq FROM teams, LATERAL (SELECT * FROM job WHERE id = ids[1] OFFSET 0) AS first
        WHERE run_after < now() - interval '1 minute')
      """;

  /** A running job that has a target of "job". */
  private static final String HOLDER =
      """
      SELECT theirs.job_id FROM job_target mine, LATERAL (
        SELECT job_id FROM job_target WHERE name = mine.name AND held AND (exclusive OR mine.exclusive) OFFSET 0) AS theirs
      WHERE mine.job_id = job.id LIMIT 1
      """;

  /**
   * A queued job that "job" must not overtake: jobs that share a target could keep one that needs
   * it alone waiting for ever. Only a team's first job holds up those of other teams. So nobody
   * waits for a job that its own team keeps putting back, and no jobs wait for each other in a
   * circle.
   */
  private static final String AHEAD =
      """
      SELECT ahead.id FROM job_target mine, LATERAL (
        SELECT id FROM overdue_firsts first
        WHERE first.team <> job.team AND (-%s, first.seq) < (-%s, job.seq)
          AND (SELECT exclusive FROM job_target WHERE job_id = first.id AND name = mine.name)
        UNION ALL
        SELECT own.id
        FROM (SELECT job_id FROM job_target WHERE name = mine.name AND exclusive AND NOT held OFFSET 0) AS theirs,
             LATERAL (SELECT * FROM job WHERE id = theirs.job_id OFFSET 0) AS own
        WHERE own.team = job.team AND own.engine = :engine AND own.run_after < now() - interval '1 minute'
          AND (-own.priority, own.seq) < (-job.priority, job.seq)) AS ahead
      WHERE mine.job_id = job.id AND NOT mine.exclusive LIMIT 1
      """
          .formatted(priorityAmongTeams("first"), priorityAmongTeams("job"));

  // A continuous job keeps its slot, so counting it would stop its team's other jobs.
  private static final String NEXT =
      WITH_TEAMS
          + """
          SELECT offer.id FROM teams
            CROSS JOIN LATERAL (
              SELECT job.id, team, priority, seq
              FROM unnest(ids) WITH ORDINALITY AS queued (id, place),
                   LATERAL (SELECT * FROM job WHERE id = queued.id OFFSET 0) AS job
              WHERE coalesce((%s), (%s)) IS NULL ORDER BY place LIMIT 1) AS offer
            LEFT JOIN (
              SELECT team, count(*) AS jobs FROM job
              WHERE state IN ('STARTING', 'RUNNING') AND engine = :engine AND NOT continuous
              GROUP BY team) AS running ON running.team = offer.team
            LEFT JOIN team_turn turn ON turn.engine = :engine AND turn.team = offer.team
          ORDER BY %s DESC, running.jobs NULLS FIRST, turn.taken_at NULLS FIRST, offer.seq LIMIT 1
          """
              .formatted(HOLDER, AHEAD, priorityAmongTeams("offer"));

  private static String priorityAmongTeams(String job) {
    return "CASE %1$s.team WHEN '' THEN %1$s.priority ELSE 0 END".formatted(job);
  }

  /** The job that would get the engine's next free slot. */
  Optional<UUID> next(String engine) {
    return jdbc.sql(NEXT).param("engine", engine).query(UUID.class).optional();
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
  Optional<UUID> holderOfTarget(Job job) {
    return other(HOLDER, job);
  }

  /** A queued job that gets one of this job's targets first. */
  Optional<UUID> aheadForTarget(Job job) {
    return other(AHEAD, job);
  }

  private Optional<UUID> other(String query, Job job) {
    return jdbc.sql(
            WITH_TEAMS
                + "SELECT other.* FROM job, LATERAL (%s) AS other WHERE job.id = :id"
                    .formatted(query))
        .param("engine", job.engine())
        .param("id", job.id())
        .query(UUID.class)
        .optional();
  }
}
