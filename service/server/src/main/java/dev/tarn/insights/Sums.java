package dev.tarn.insights;

/**
 * SQL for partial sums of what the selected commits wrote. They come from the summary tables where
 * those fit the selection, and otherwise from the commits themselves.
 */
final class Sums {
  /** Adds up the parts. The row count is null if it is 0 and some commit did not record its own. */
  static final String TOTALS =
      """
      sum(commits) AS commits, sum(bytes_written) AS bytes_written,
      CASE WHEN sum(uncounted) > 0 THEN nullif(sum(rows_written), 0) ELSE sum(rows_written) END AS rows_written
      """;

  /** The two figures of one commit, as the sums count them. */
  static final String WRITTEN =
      "CASE WHEN data_change THEN rows_written ELSE 0 END AS rows_written, CASE WHEN data_change THEN bytes_written ELSE 0 END AS bytes_written";

  private static final String KEPT = "commits, uncounted, rows_written, bytes_written";

  /** A compaction counts for no row or byte. */
  private static final String COUNTED =
      """
      count(*) AS commits, count(*) FILTER (WHERE data_change AND rows_written IS NULL) AS uncounted,
      coalesce(sum(rows_written) FILTER (WHERE data_change), 0) AS rows_written,
      coalesce(sum(bytes_written) FILTER (WHERE data_change), 0) AS bytes_written
      """;

  private static final String FIRST_DAY =
      "date_trunc('day', :from::timestamptz - interval '1 microsecond') + interval '1 day'";
  private static final String END_OF_DAYS = "date_trunc('day', :to::timestamptz)";

  private Sums() {}

  /** Parts with the "start" of a period, a "database" and an "operation". */
  static String byPeriod(InsightQueries queries, Interval interval) {
    String counted =
        "SELECT date_trunc(:interval, timestamp) AS start, database, operation, "
            + COUNTED
            + " FROM commits WHERE %s GROUP BY 1, 2, 3";
    if (!interval.isWholeDays() || !queries.ofWholeDatabases()) {
      return counted.formatted("true");
    }
    return String.join(
        " UNION ALL ",
        counted.formatted("timestamp < " + FIRST_DAY),
        """
        SELECT date_trunc(:interval, day), database, operation, %s FROM oms_day_activity
        WHERE store_id = :store AND (:database = '' OR lower(database) = :database) AND day >= %s AND day < %s
        """
            .formatted(KEPT, FIRST_DAY, END_OF_DAYS),
        counted.formatted("timestamp >= greatest(%s, %s)".formatted(FIRST_DAY, END_OF_DAYS)));
  }

  /**
   * One part per "name" and "puid", with its "last_commit_at".
   *
   * @param kind user, cluster or engine
   */
  static String byWriter(InsightQueries queries, String kind) {
    return coversAllHistory(queries)
        ? keptByWriter(kind)
        : "SELECT c.%s AS name, puid, max(timestamp) AS last_commit_at, %s FROM commits c GROUP BY 1, 2"
            .formatted(kind, COUNTED);
  }

  /** As {@link #byWriter}, but it may leave out all but the :limit busiest names. */
  static String byBusyWriter(InsightQueries queries, String kind) {
    String busiest =
        " AND key = ANY (ARRAY(SELECT key FROM oms_writer_total WHERE store_id = :store AND kind = '%s' ORDER BY commits DESC, name LIMIT :limit))";
    return queries.ofWholeStore() && coversAllHistory(queries)
        ? keptByWriter(kind) + busiest.formatted(kind)
        : byWriter(queries, kind);
  }

  private static String keptByWriter(String kind) {
    return "SELECT w.name, puid, last_commit_at, %s FROM oms_writer w JOIN tables USING (store_id, puid) WHERE kind = '%s'"
        .formatted(KEPT, kind);
  }

  private record Period(boolean whole) {}

  private static boolean coversAllHistory(InsightQueries queries) {
    return queries
        .one(
            Period.class,
            """
            , times AS NOT MATERIALIZED (SELECT timestamp FROM oms_commit WHERE store_id = :store)
            SELECT coalesce((SELECT * FROM times ORDER BY 1 LIMIT 1) >= :from::timestamptz
                            AND (SELECT * FROM times ORDER BY 1 DESC LIMIT 1) < :to::timestamptz, true) AS whole
            """)
        .whole();
  }
}
