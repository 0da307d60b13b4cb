package dev.tarn.insights;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;

/**
 * Size over time. A series has a point for each period with a commit, and holds its value until the
 * next.
 */
record Growth(
    Interval interval,
    @Schema(description = "All selected tables together.") List<GrowthPoint> total,
    @Schema(description = "The largest at the end.") List<DatabaseGrowth> databases,
    List<TableGrowth> tables) {

  /** The state at the end of the period. */
  record GrowthPoint(Instant start, long totalBytes, long numFiles) {}

  record DatabaseGrowth(String database, List<GrowthPoint> points) {}

  record TableGrowth(String puid, String database, String table, List<GrowthPoint> points) {}

  // Writers' clocks differ, so a commit counts no later than those after it. Commits before :from
  // fall into the first period, so that a table that was quiet since still counts.
  private static final String CHANGES =
      """
      , events AS (
          SELECT puid, incarnation, version, total_bytes, num_files,
                 min(timestamp) OVER (PARTITION BY puid ORDER BY incarnation DESC, version DESC) AS at
          FROM tables JOIN oms_commit USING (store_id, puid) WHERE num_files IS NOT NULL
          UNION ALL
          SELECT puid, NULL, NULL, 0, 0, gone_at FROM tables WHERE gone_at IS NOT NULL),
      states AS (
          SELECT DISTINCT ON (puid, start) puid, t.database, t.table, total_bytes, num_files,
                 date_trunc(:interval, greatest(at, :from::timestamptz), 'UTC') AS start
          FROM tables t JOIN events USING (puid) WHERE at < :to::timestamptz
          ORDER BY puid, start, incarnation DESC NULLS FIRST, version DESC),
      changes AS (
          SELECT *, total_bytes - lag(total_bytes, 1, 0) OVER by_time AS more_bytes,
                    num_files - lag(num_files, 1, 0) OVER by_time AS more_files
          FROM states WINDOW by_time AS (PARTITION BY puid ORDER BY start))
      """;

  private static final String TOTAL =
      CHANGES
          + """
      SELECT start, sum(sum(more_bytes)) OVER (ORDER BY start) AS total_bytes,
                    sum(sum(more_files)) OVER (ORDER BY start) AS num_files
      FROM changes GROUP BY start ORDER BY start
      """;

  private static final String SERIES =
      CHANGES
          + """
      SELECT %1$s, json_agg(json_build_object('start', start, 'total_bytes', bytes, 'num_files', files) ORDER BY start) AS points
      FROM (SELECT %1$s, start, sum(more_bytes) AS more, sum(sum(more_bytes)) OVER by_time AS bytes, sum(sum(more_files)) OVER by_time AS files
            FROM changes GROUP BY %1$s, start WINDOW by_time AS (PARTITION BY %1$s ORDER BY start)) AS running
      GROUP BY %1$s ORDER BY sum(more) DESC, %1$s LIMIT :limit
      """;

  static Growth of(Questions ask, Interval interval) {
    return new Growth(
        interval,
        ask.list(GrowthPoint.class, TOTAL),
        ask.list(DatabaseGrowth.class, SERIES.formatted("database")),
        ask.list(TableGrowth.class, SERIES.formatted("database, \"table\", puid")));
  }
}
