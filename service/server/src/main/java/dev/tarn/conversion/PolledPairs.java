package dev.tarn.conversion;

import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * The few columns of a pair that each poll needs. Most polls find nothing new, and load no entity.
 */
@Repository
class PolledPairs {
  private final JdbcClient jdbc;

  PolledPairs(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /**
   * The pair that has a sighting's CoW table.
   *
   * @param position of the sighting in its list, from 0
   * @param linked whether it was compared with the sighting's schedule since that was last saved
   * @param neverRead whether no driver has read its source
   * @param passedOver whether its last job refused to make its CoW table
   */
  record Row(
      int position,
      long id,
      boolean sameSource,
      boolean linked,
      @Nullable String seenVersion,
      @Nullable String shownVersion,
      @Nullable String sourceSnapshotId,
      Refs refs,
      boolean neverRead,
      boolean passedOver,
      boolean moved,
      boolean behind,
      @Nullable Long freshnessMs) {

    /** Whether the sighting would change nothing but the time of the last check. */
    boolean knows(Sighting sighting) {
      // A pair that was passed over after a rename goes once the old CoW table is carried on.
      return linked
          && !(neverRead && passedOver)
          && (shownVersion == null || refs.equals(sighting.refs()))
          && !sighting.cowTableGone()
          && seenVersion != null
          && seenVersion.equals(sighting.sourceVersion())
          && (Objects.equals(seenVersion, shownVersion) ? !moved && !behind : moved && behind);
    }

    PairState state() {
      return linked
          ? PairState.of(
              shownVersion,
              sourceSnapshotId,
              refs,
              freshnessMs == null ? null : Duration.ofMillis(freshnessMs))
          : PairState.NO_PAIR;
    }
  }

  /** By the position of the sighting. */
  Map<Integer, Row> of(String engine, List<Sighting> sightings, Instant now) {
    List<PairName> names =
        sightings.stream().map(sighting -> PairName.of(sighting.pair())).toList();
    Function<Function<PairName, @Nullable String>, String[]> column =
        part -> names.stream().map(part).toArray(String[]::new);
    Map<Integer, Row> rows = new HashMap<>();
    jdbc.sql(
            """
            SELECT number - 1 AS position, pair.id, seen_version, shown_version, source_snapshot_id, branch, tags,
                   source_seen_at IS NULL AS never_read, failure_code IS NOT DISTINCT FROM 'SOURCE_SKIPPED' AS passed_over,
                   (pair.catalog, mor_schema, mor_table) = (source_catalog, source_schema, source_table) AS same_source,
                   moved_at IS NOT NULL AS moved, behind_since IS NOT NULL AS behind, timing.freshness_ms,
                   EXISTS (SELECT FROM pair_schedule WHERE pair_id = pair.id AND schedule_id = follower
                             AND compared_as_of = (SELECT updated_at FROM schedule WHERE id = follower)) AS linked
            FROM unnest(:schedules::uuid[], :catalogs::text[], :schemas::text[], :tables::text[],
                        :cowCatalogs::text[], :cowSchemas::text[], :cowTables::text[]) WITH ORDINALITY
                   AS given (follower, source_catalog, source_schema, source_table, target_catalog, target_schema, target_table, number),
                 -- The OFFSET keeps this a look-up by index, whatever the statistics say.
                 LATERAL (SELECT pair AS whole, pair.* FROM conversion_pair pair WHERE engine = :engine
                            AND (cow_catalog, cow_schema, cow_table) = (target_catalog, target_schema, target_table) OFFSET 0) AS pair,
                 pair_timing(pair.whole, :now) AS timing
            """)
        .param("schedules", sightings.stream().map(Sighting::scheduleId).toArray(UUID[]::new))
        .param("catalogs", column.apply(PairName::catalog))
        .param("schemas", column.apply(PairName::schema))
        .param("tables", column.apply(PairName::morTable))
        .param("cowCatalogs", column.apply(PairName::cowCatalog))
        .param("cowSchemas", column.apply(PairName::cowSchema))
        .param("cowTables", column.apply(PairName::cowTable))
        .param("engine", engine)
        .param("now", now.atOffset(ZoneOffset.UTC))
        .query((row, i) -> read(row))
        .list()
        .forEach(row -> rows.put(row.position(), row));
    return rows;
  }

  private static Row read(ResultSet row) throws SQLException {
    return new Row(
        row.getInt("position"),
        row.getLong("id"),
        row.getBoolean("same_source"),
        row.getBoolean("linked"),
        row.getString("seen_version"),
        row.getString("shown_version"),
        row.getString("source_snapshot_id"),
        new Refs(row.getString("branch"), List.of((String[]) row.getArray("tags").getArray())),
        row.getBoolean("never_read"),
        row.getBoolean("passed_over"),
        row.getBoolean("moved"),
        row.getBoolean("behind"),
        row.getObject("freshness_ms", Long.class));
  }

  /** Those of the sources that have a CoW table from before a rename. */
  Set<TableName> carriedOn(String engine, List<TableName> sources) {
    return jdbc.sql(
            "SELECT catalog, mor_schema, mor_table FROM conversion_pair WHERE engine = :engine AND carried_on AND mor_table = ANY (:tables)")
        .param("engine", engine)
        .param("tables", sources.stream().map(TableName::table).toArray(String[]::new))
        .query(
            (row, i) ->
                new TableName(
                    row.getString(1), Namespace.parse(row.getString(2)), row.getString(3)))
        .set();
  }

  /** A pair that is locked is being written anyway, so this waits for none. */
  void checked(Map<Long, Instant> times) {
    if (times.isEmpty()) {
      return;
    }
    jdbc.sql(
            """
            UPDATE conversion_pair SET checked_at = greatest(checked_at, to_timestamp(millis / 1000.0))
            FROM unnest(:ids::bigint[], :times::bigint[]) AS given (pair_id, millis),
                 LATERAL (SELECT FROM conversion_pair WHERE id = pair_id FOR NO KEY UPDATE SKIP LOCKED) AS free
            WHERE id = ANY (:ids::bigint[]) AND id = pair_id
            """)
        .param("ids", times.keySet().toArray(Long[]::new))
        .param("times", times.values().stream().map(Instant::toEpochMilli).toArray(Long[]::new))
        .update();
  }
}
