package dev.tarn.upkeep;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.contract.watch.Write;
import dev.tarn.schedules.ScheduledSpec;
import java.time.Clock;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tables of the schedules that run upkeep on commit, and which of them wait for a run. */
@Repository
class WrittenTables {
  private static final int TABLES_PER_JOB = 1000;
  private static final Set<String> GONE = Set.of("SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND");
  private static final String DUE = "waiting_since IS NOT NULL AND not_before <= :now";
  private static final String OF_RESULT =
      " WHERE (schedule_id, catalog, schema_name, name) = (:schedule, :catalog, :schema, :table) AND taken_at IS NOT NULL";

  private final JdbcClient jdbc;
  private final Clock clock;

  WrittenTables(JdbcClient jdbc, Clock clock) {
    this.jdbc = jdbc;
    this.clock = clock;
  }

  /** A table that was given to a job, with the least time between two of its runs. */
  record Taken(TableName table, long paceMs) {}

  /**
   * After a save, the watcher reports each table again, and each gets a run with the new options.
   */
  @EventListener
  void forget(ScheduledSpec saved) {
    jdbc.sql("DELETE FROM upkeep_table WHERE schedule_id = ?").param(saved.scheduleId()).update();
  }

  /**
   * Makes each table wait that is new, or has another last write. The lock keeps a save of the
   * schedule from coming in between.
   */
  void note(ScheduledSpec schedule, Deletes deletes, List<Write> writes) {
    Function<Function<Write, @Nullable String>, String[]> column =
        part -> writes.stream().map(part).toArray(String[]::new);
    jdbc.sql(
            """
            WITH saved AS (SELECT * FROM schedule WHERE id = :schedule AND updated_at = :savedAt FOR SHARE)
            INSERT INTO upkeep_table AS known (schedule_id, catalog, schema_name, name, last_write, pace_ms, waiting_since, written_at, not_before)
            SELECT id, given.*, min_interval_ms(saved.min_interval_ms, :deletes), :now, :now, :now
            FROM saved, unnest(:catalogs::text[], :schemas::text[], :tables::text[], :writes::text[]) AS given
            ON CONFLICT (schedule_id, catalog, schema_name, name) DO UPDATE
              SET last_write = excluded.last_write, waiting_since = coalesce(known.waiting_since, :now),
                  written_at = coalesce(known.written_at, :now)
              WHERE excluded.last_write IS NOT NULL AND excluded.last_write IS DISTINCT FROM known.last_write
            """)
        .param("schedule", schedule.scheduleId())
        .param("savedAt", schedule.savedAt().atOffset(ZoneOffset.UTC))
        .param("deletes", deletes.name())
        .param("now", now())
        .param("catalogs", column.apply(write -> write.table().catalog()))
        .param("schemas", column.apply(write -> write.table().schema().toString()))
        .param("tables", column.apply(write -> write.table().table()))
        .param("writes", column.apply(Write::lastWrite))
        .update();
  }

  List<UUID> dueSchedules() {
    return jdbc.sql(
            "SELECT DISTINCT schedule_id FROM upkeep_table JOIN schedule ON id = schedule_id WHERE NOT paused AND taken_at IS NULL AND "
                + DUE)
        .param("now", now())
        .query((row, i) -> row.getObject(1, UUID.class))
        .list();
  }

  /** Marks the due tables that have waited longest as given to the schedule's next job. */
  List<Taken> takeDue(UUID scheduleId) {
    return jdbc.sql(
            """
            UPDATE upkeep_table SET taken_at = :now, written_at = NULL
            WHERE schedule_id = :schedule AND (catalog, schema_name, name) IN (
              SELECT catalog, schema_name, name FROM upkeep_table WHERE schedule_id = :schedule AND %s
              ORDER BY not_before LIMIT :limit)
            RETURNING catalog, schema_name, name, pace_ms
            """
                .formatted(DUE))
        .param("schedule", scheduleId)
        .param("now", now())
        .param("limit", TABLES_PER_JOB)
        .query(
            (row, i) ->
                new Taken(
                    new TableName(
                        row.getString(1), Namespace.parse(row.getString(2)), row.getString(3)),
                    row.getLong(4)))
        .list();
  }

  /** Takes the results of a schedule's job. A table that got nowhere stays with the job. */
  void take(UUID jobId, List<UpkeepResult> results) {
    lockScheduleOf(jobId).ifPresent(schedule -> results.forEach(result -> take(schedule, result)));
  }

  private void take(UUID scheduleId, UpkeepResult result) {
    String released =
        "UPDATE upkeep_table SET tries = 0, failure = NULL, not_before = taken_at + pace_ms * interval '1 ms', taken_at = NULL";
    String change =
        switch (result.status()) {
          case DONE, UP_TO_DATE, SKIPPED, PLANNED -> released + ", waiting_since = written_at";
          case DEFERRED ->
              requireNonNullElse(result.commits(), 0) > 0
                  ? released
                  : "UPDATE upkeep_table SET failure = NULL";
          // The watcher tells of a named table that is gone, and of any that comes back.
          case FAILED ->
              GONE.contains(String.valueOf(result.errorCode()))
                  ? "DELETE FROM upkeep_table"
                  : "UPDATE upkeep_table SET failure = :failure";
        };
    jdbc.sql(change + OF_RESULT)
        .param("schedule", scheduleId)
        .param("catalog", result.catalog())
        .param("schema", result.schema())
        .param("table", String.valueOf(result.table()))
        .param("failure", result.message())
        .update();
  }

  /**
   * What the ended job still has is tried after 5 seconds, then twice as late, up to 10 minutes.
   */
  void putOffUnfinished(UUID jobId) {
    lockScheduleOf(jobId).ifPresent(this::putOff);
  }

  private void putOff(UUID scheduleId) {
    jdbc.sql(
            """
            UPDATE upkeep_table SET taken_at = NULL, tries = tries + 1, not_before = greatest(
                taken_at + pace_ms * interval '1 ms', :now::timestamptz + least(5 * 2 ^ least(tries, 10), 600) * interval '1 s')
            WHERE schedule_id = :schedule AND taken_at IS NOT NULL
            """)
        .param("schedule", scheduleId)
        .param("now", now())
        .update();
  }

  /** Every change locks the schedule before its tables, so that no two deadlock. */
  private Optional<UUID> lockScheduleOf(UUID jobId) {
    return jdbc.sql(
            "SELECT id FROM schedule WHERE id = (SELECT schedule_id FROM job WHERE id = ?) FOR NO KEY UPDATE")
        .param(jobId)
        .query(UUID.class)
        .optional();
  }

  private OffsetDateTime now() {
    return clock.instant().atOffset(ZoneOffset.UTC);
  }
}
