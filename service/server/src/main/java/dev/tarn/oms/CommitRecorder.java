package dev.tarn.oms;

import dev.tarn.contract.oms.OmsCommit;
import dev.tarn.contract.oms.OmsUpdate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Keeps a store's tables and commits in step with what its jobs tell. Taking an update twice
 * changes nothing.
 */
@Repository
class CommitRecorder {
  private final JdbcClient jdbc;

  CommitRecorder(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Takes the updates of one report, which are all of one store in the lake. */
  void record(List<OmsUpdate> updates) {
    OmsUpdate first = updates.get(0);
    long store = first.key();
    // The lock makes the reports of two jobs on a store take turns.
    Optional<Boolean> sameLake =
        jdbc.sql(
                "SELECT lake_id IS NOT DISTINCT FROM ? FROM oms_store WHERE id = ? FOR NO KEY UPDATE")
            .params(first.lakeId(), store)
            .query(Boolean.class)
            .optional();
    if (sameLake.isEmpty() || (!sameLake.get() && !first.introduces())) {
      // The store was forgotten or reset while the job ran.
      return;
    }
    if (!sameLake.get()) {
      startAnew(store, first.lakeId());
    }
    addTables(store, parts(updates, OmsUpdate::table));
    addCommits(store, parts(updates, OmsUpdate::commit));
    for (OmsUpdate.CaughtUp range : parts(updates, OmsUpdate::caughtUp)) {
      jdbc.sql(
              "UPDATE oms_store SET reported_through = greatest(reported_through, ?) WHERE id = ? AND reported_through >= ?")
          .params(range.through(), store, range.after())
          .update();
    }
  }

  private void startAnew(long store, String lakeId) {
    jdbc.sql(
            """
            WITH commits AS (DELETE FROM oms_commit WHERE store_id = :store),
                 tables AS (DELETE FROM oms_table WHERE store_id = :store)
            UPDATE oms_store SET lake_id = :lake, reported_through = 0 WHERE id = :store
            """)
        .param("store", store)
        .param("lake", lakeId)
        .update();
  }

  private void addTables(long store, List<OmsUpdate.Seen> seen) {
    Map<String, OmsUpdate.Seen> latest = new LinkedHashMap<>();
    seen.forEach(table -> latest.put(table.puid(), table));
    jdbc.sql(
            """
            INSERT INTO oms_table AS known (store_id, puid, path, qualified_name, error_code, error)
            SELECT :store, puid, path, qualified_name, error_code, error
            FROM json_populate_recordset(NULL::oms_table, :tables::json)
            ON CONFLICT (store_id, puid) DO UPDATE
            SET qualified_name = coalesce(excluded.qualified_name, known.qualified_name),
                error_code = excluded.error_code, error = excluded.error,
                gone_at = CASE WHEN excluded.error_code = :gone THEN coalesce(known.gone_at, now()) END
            """)
        .param("store", store)
        .param("gone", OmsUpdate.Seen.GONE)
        .param("tables", JsonRows.write(latest.values()))
        .update();
  }

  private void addCommits(long store, List<OmsCommit> commits) {
    jdbc.sql(
            """
            WITH given AS (SELECT * FROM jsonb_array_elements(:commits::jsonb)),
                 tables AS (
                     INSERT INTO oms_table (store_id, puid, path)
                     SELECT DISTINCT :store, value ->> 'puid', value ->> 'path' FROM given
                     ON CONFLICT DO NOTHING)
            INSERT INTO oms_commit
            SELECT c.* FROM given, jsonb_populate_record(NULL::oms_commit, value || jsonb_build_object('store_id', :store)) AS c
            ON CONFLICT DO NOTHING
            """)
        .param("store", store)
        .param("commits", JsonRows.write(commits))
        .update();
  }

  private static <T> List<T> parts(List<OmsUpdate> updates, Function<OmsUpdate, @Nullable T> part) {
    return updates.stream().map(part).filter(Objects::nonNull).toList();
  }
}
