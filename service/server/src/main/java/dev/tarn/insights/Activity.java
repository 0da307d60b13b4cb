package dev.tarn.insights;

import static dev.tarn.insights.InsightQueries.array;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was written, when and where. */
record Activity(
    Interval interval,
    @Schema(description = "The periods that have a commit, oldest first.")
        List<ActivityPeriod> periods,
    @Schema(description = "The busiest, by commits.") List<TableActivity> tables,
    List<DatabaseActivity> databases,
    @Schema(description = "Every operation, the most frequent first.")
        List<OperationActivity> operations,
    @Schema(description = "Of the commits whose writer recorded a duration.")
        List<TableWrite> slowestWrites,
    List<TableWrite> largestWrites) {

  record ActivityPeriod(
      Instant start, long commits, @Nullable Long rowsWritten, long bytesWritten) {}

  record TableActivity(
      String puid,
      String database,
      String table,
      long commits,
      @Nullable Long rowsWritten,
      long bytesWritten) {}

  record DatabaseActivity(
      String database, long commits, @Nullable Long rowsWritten, long bytesWritten) {}

  record OperationActivity(
      @Nullable String operation, long commits, @Nullable Long rowsWritten, long bytesWritten) {}

  record TableWrite(
      String puid,
      String database,
      String table,
      int incarnation,
      long version,
      Instant timestamp,
      @Nullable String operation,
      @Nullable Long durationMs,
      @Nullable Long rowsWritten,
      long bytesWritten) {}

  // The ranking reads only an index, since the selected tables may come last in it.
  private static final String WRITES =
      """
      SELECT puid, database, c.table, incarnation, version, timestamp, operation, duration_ms, %3$s
      FROM (SELECT puid, incarnation, version FROM commits WHERE %1$s
            ORDER BY %2$s DESC, timestamp DESC, puid, version DESC LIMIT :limit) AS top JOIN commits c USING (puid, incarnation, version)
      ORDER BY %2$s DESC, timestamp DESC, puid, version DESC
      """;

  static Activity of(InsightQueries queries, Interval interval) {
    String byPeriod = "SELECT %1$s, " + Sums.TOTALS + " FROM parts GROUP BY 1 ORDER BY %2$s";
    String byTable =
        """
        SELECT puid, database, t.table, commits, rows_written, bytes_written
        FROM (SELECT puid, %s FROM (%s) AS parts GROUP BY puid) AS sums JOIN tables t USING (puid)
        ORDER BY commits DESC, 2, 3, 1 LIMIT :limit
        """
            .formatted(Sums.TOTALS, Sums.byWriter(queries, "engine"));
    return queries.one(
        Activity.class,
        """
        , parts AS (%s)
        SELECT :interval AS interval, %s AS periods, %s AS tables, %s AS databases, %s AS operations,
               %s AS slowest_writes, %s AS largest_writes
        """
            .formatted(
                Sums.byPeriod(queries, interval),
                array(byPeriod.formatted("start", "1")),
                array(byTable),
                array(byPeriod.formatted("database", "commits DESC, 1 LIMIT :limit")),
                array(byPeriod.formatted("operation", "commits DESC, 1")),
                array(WRITES.formatted("duration_ms IS NOT NULL", "duration_ms", Sums.WRITTEN)),
                array(
                    WRITES.formatted(
                        "data_change AND bytes_written > 0", "bytes_written", Sums.WRITTEN))));
  }
}
