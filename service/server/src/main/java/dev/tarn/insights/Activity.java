package dev.tarn.insights;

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

  static Activity of(Questions ask, Interval interval) {
    String sums = Questions.WRITTEN + " FROM commits c ";
    String writes =
        "SELECT * FROM commits WHERE %1$s ORDER BY %2$s DESC, timestamp DESC, puid, version DESC LIMIT :limit";
    return new Activity(
        interval,
        ask.list(
            ActivityPeriod.class,
            "SELECT date_trunc(:interval, timestamp, 'UTC') AS start, "
                + sums
                + "GROUP BY 1 ORDER BY 1"),
        ask.list(
            TableActivity.class,
            "SELECT puid, database, c.table, "
                + sums
                + "GROUP BY 1, 2, 3 ORDER BY commits DESC, 2, 3 LIMIT :limit"),
        ask.list(
            DatabaseActivity.class,
            "SELECT database, " + sums + "GROUP BY 1 ORDER BY commits DESC, 1 LIMIT :limit"),
        ask.list(
            OperationActivity.class,
            "SELECT operation, " + sums + "GROUP BY 1 ORDER BY commits DESC, 1"),
        ask.list(TableWrite.class, writes.formatted("duration_ms IS NOT NULL", "duration_ms")),
        ask.list(
            TableWrite.class,
            writes.formatted("data_change AND bytes_written > 0", "bytes_written")));
  }
}
