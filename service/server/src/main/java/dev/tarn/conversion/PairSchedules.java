package dev.tarn.conversion;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.health.HealthQueries;
import dev.tarn.health.WithHealth;
import dev.tarn.schedules.ScheduleDeleted;
import dev.tarn.schedules.ScheduledSpec;
import dev.tarn.schedules.ScheduledSpecs;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Links each pair to the schedules that sync it. They decide its pacing and its default freshness.
 */
@Component
record PairSchedules(
    PairRows rows,
    ScheduledSpecs schedules,
    BatchFiles batchFiles,
    HealthQueries health,
    JdbcClient jdbc,
    JsonMapper json) {

  /** Makes the schedule's links those of the pairs that it syncs now. */
  @EventListener
  void link(ScheduledSpec schedule) {
    jdbc.sql(
            """
            WITH others AS (DELETE FROM pair_schedule WHERE schedule_id = :schedule AND pair_id <> ALL (:ids))
            INSERT INTO pair_schedule SELECT pair.id, schedule.id FROM conversion_pair pair, schedule
            WHERE pair.id = ANY (:ids) AND schedule.id = :schedule FOR KEY SHARE
            ON CONFLICT DO NOTHING
            """)
        .param("schedule", schedule.scheduleId())
        .param("ids", syncedBy(schedule).stream().map(pair -> pair.id).toArray(Long[]::new))
        .update();
    forgetUnwanted();
  }

  /** Deletes the pairs that only a watcher knew of, and that no schedule will sync now. */
  @EventListener(ScheduleDeleted.class)
  void forgetUnwanted() {
    jdbc.sql(
            """
            DELETE FROM conversion_pair WHERE id IN (
              SELECT id FROM conversion_pair WHERE last_job_id IS NULL AND NOT EXISTS (SELECT FROM pair_schedule WHERE pair_id = id)
              FOR UPDATE SKIP LOCKED)
            """)
        .update();
  }

  /** Links pairs that a job has added. */
  void linkNew(String engine, List<StoredPair> added) {
    if (!added.isEmpty()) {
      schedules.of(ConversionSpec.TYPE, engine).stream()
          .filter(schedule -> added.stream().anyMatch(entriesOf(schedule)::sync))
          .forEach(this::link);
    }
  }

  /**
   * Moves pairs from the schedules of their sources' old names to those of the new ones. One that
   * no schedule syncs now keeps the freshness that they gave it, so that it turns stale.
   */
  void linkRenamed(String engine, List<StoredPair> renamed) {
    Map<Long, Duration> freshness = new HashMap<>();
    for (StoredPair pair : renamed) {
      health
          .of(StoredPair.class)
          .byId(pair.id)
          .map(WithHealth::freshness)
          .ifPresent(had -> freshness.put(pair.id, had));
      jdbc.sql("DELETE FROM pair_schedule WHERE pair_id = ?").param(pair.id).update();
    }
    linkNew(engine, renamed);
    freshness.forEach(
        (id, had) ->
            jdbc.sql(
                    "UPDATE conversion_pair SET freshness_ms = ? WHERE id = ? AND NOT EXISTS (SELECT FROM pair_schedule WHERE pair_id = id)")
                .params(had.toMillis(), id)
                .update());
  }

  /**
   * Links a pair that a watcher has seen. Once after each save of the schedule, it notes whether
   * that calls for a sync. Returns whether this was that time.
   */
  boolean linkSighted(ScheduledSpec schedule, StoredPair pair, boolean syncWanted) {
    return jdbc.sql(
                """
                INSERT INTO pair_schedule AS link (pair_id, schedule_id, compared_as_of, sync_wanted)
                SELECT ?, id, updated_at, ? FROM schedule WHERE id = ? AND updated_at = ? FOR KEY SHARE
                ON CONFLICT (pair_id, schedule_id) DO UPDATE
                  SET compared_as_of = excluded.compared_as_of, sync_wanted = excluded.sync_wanted
                  WHERE link.compared_as_of IS DISTINCT FROM excluded.compared_as_of
                """)
            .params(
                pair.id,
                syncWanted,
                schedule.scheduleId(),
                schedule.savedAt().atOffset(ZoneOffset.UTC))
            .update()
        == 1;
  }

  /**
   * The job has results for these pairs. That settles what its schedule's earlier saves asked for.
   */
  void tried(UUID jobId, List<Long> pairIds) {
    jdbc.sql(
            """
            UPDATE pair_schedule link SET sync_wanted = false FROM job
            WHERE job.id = ? AND link.schedule_id = job.schedule_id AND pair_id = ANY (?) AND sync_wanted AND compared_as_of <= job.created_at
            """)
        .params(jobId, pairIds.toArray(Long[]::new))
        .update();
  }

  List<StoredPair> syncedBy(ScheduledSpec schedule) {
    if (!schedule.type().equals(ConversionSpec.TYPE)) {
      return List.of();
    }
    SyncEntries entries = entriesOf(schedule);
    return rows.ofSources(schedule.engine(), entries).stream().filter(entries::sync).toList();
  }

  ConversionSpec specOf(ScheduledSpec schedule) {
    return json.readValue(schedule.spec(), ConversionSpec.class);
  }

  SyncEntries entriesOf(ScheduledSpec schedule) {
    ConversionSpec spec = specOf(schedule);
    return spec.options().dryRun()
        ? new SyncEntries(List.of(), spec)
        : batchFiles.entries(schedule.engine(), spec, schedule.scopes());
  }
}
