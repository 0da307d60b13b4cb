package dev.tarn.insights;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who commits, the most active first. */
record Writers(
    List<WriterActivity> users, List<WriterActivity> clusters, List<WriterActivity> engines) {

  record WriterActivity(
      @Schema(description = "Null for the commits that name none.") @Nullable String name,
      long commits,
      @Nullable Long rowsWritten,
      long bytesWritten,
      Instant lastCommitAt,
      @Schema(description = "How many tables it changed.") long tableCount,
      @Schema(description = "Those that it changed most often.") List<WriterTable> tables) {}

  record WriterTable(String puid, String database, String table, long commits) {}

  private static final String QUERY =
      """
      , by_table AS (
          SELECT c.%s AS name, puid, database, c.table, max(timestamp) AS last_commit_at,
                 row_number() OVER (PARTITION BY c.%1$s ORDER BY count(*) DESC, database, c.table) AS place, %s
          FROM commits c GROUP BY 1, 2, 3, 4)
      SELECT name, sum(commits) AS commits, sum(bytes_written) AS bytes_written, max(last_commit_at) AS last_commit_at,
             CASE WHEN bool_or(rows_written IS NULL) THEN nullif(sum(rows_written), 0) ELSE sum(rows_written) END AS rows_written,
             count(*) AS table_count, json_agg(by_table ORDER BY place) FILTER (WHERE place <= :limit) AS tables
      FROM by_table GROUP BY name ORDER BY commits DESC, name LIMIT :limit
      """;

  static Writers of(Questions ask) {
    Function<String, List<WriterActivity>> by =
        column -> ask.list(WriterActivity.class, QUERY.formatted(column, Questions.WRITTEN));
    return new Writers(by.apply("user"), by.apply("cluster"), by.apply("engine"));
  }
}
