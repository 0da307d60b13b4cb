package dev.tarn.conversion;

import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds the followed pairs whose next sync is due. */
@Repository
class DuePairs {
  /**
   * What a save of the schedule asks for is due at once, and so is a CoW table that shows no known
   * version. A source that is gone gets one job, which fails its pair. Any other failure is tried
   * again after 5 seconds, then twice as late each time, up to 10 minutes. A quiet pair gets one
   * job to remove the history that holds a left-out column.
   */
  private static final String DUE =
      """
      WITH waiting AS (
        SELECT pair_id, schedule_id FROM conversion_pair JOIN pair_schedule ON pair_id = id WHERE moved_at IS NOT NULL OR failures > 0 OR trim_due_at <= :now
        UNION SELECT pair_id, schedule_id FROM pair_schedule WHERE sync_wanted),
      timed AS (
        SELECT schedule_id, pair.id, CASE WHEN last_synced_at IS NULL THEN 0 ELSE pace_ms END AS pace_ms,
               CASE WHEN pair.failures > 0 THEN 'RETRY' WHEN last_synced_at IS NULL THEN 'FIRST' ELSE 'USUAL' END AS kind,
               CASE WHEN sync_wanted THEN schedule.updated_at
                    WHEN source_gone THEN CASE WHEN failure_at IS NULL OR failure_at < moved_at THEN moved_at END
                    WHEN pair.failures > 0 THEN failure_at + least(5 * 2 ^ least(pair.failures - 1, 10), 600) * interval '1 s'
                    WHEN trim_due_at <= :now THEN trim_due_at
                    WHEN shown_version IS NULL THEN moved_at
                    ELSE greatest(moved_at, last_synced_at + pace_ms * interval '1 ms') END AS due_at
        FROM waiting JOIN pair_schedule USING (pair_id, schedule_id) JOIN conversion_pair pair ON pair.id = pair_id
             JOIN schedule ON schedule.id = schedule_id, min_interval_ms(schedule.min_interval_ms, pair.deletes) AS pace_ms
        WHERE trigger = 'COMMIT' AND NOT paused AND pair.engine = schedule.engine),
      due AS (SELECT * FROM timed WHERE due_at <= :now)
      """;

  private final JdbcClient jdbc;
  private final Clock clock;

  DuePairs(JdbcClient jdbc, Clock clock) {
    this.jdbc = jdbc;
    this.clock = clock;
  }

  /** Each kind gets jobs of its own, so that a first copy or a failing table holds up no other. */
  enum Kind {
    USUAL,
    FIRST,
    RETRY
  }

  /** A pair, with its minInterval once it has had a sync. */
  record Due(long id, Kind kind, long paceMs) {}

  List<UUID> schedules() {
    return statement("SELECT DISTINCT schedule_id FROM due")
        .query((row, i) -> row.getObject(1, UUID.class))
        .list();
  }

  /** At most so many of each kind, those that have waited longest first. */
  List<Due> of(UUID scheduleId, int limit) {
    return statement(
            """
            SELECT id, kind, pace_ms FROM (
              SELECT *, row_number() OVER (PARTITION BY kind ORDER BY due_at, id) AS place FROM due WHERE schedule_id = :schedule) AS ranked
            WHERE place <= :limit ORDER BY due_at, id
            """)
        .param("schedule", scheduleId)
        .param("limit", limit)
        .query(Due.class)
        .list();
  }

  private JdbcClient.StatementSpec statement(String select) {
    return jdbc.sql(DUE + select).param("now", clock.instant().atOffset(ZoneOffset.UTC));
  }
}
