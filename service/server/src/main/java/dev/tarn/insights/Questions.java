package dev.tarn.insights;

import dev.tarn.oms.JsonRows;
import dev.tarn.oms.Selection;
import java.util.List;
import java.util.Map;

/** Asks Postgres about the tables and commits in one request's selection. */
record Questions(JsonRows rows, Map<String, Object> parameters, int limit) {

  /**
   * The columns of what a group of commits wrote. A compaction counts for no row or byte. Rows are
   * summed where they were recorded, and null if there is nothing but unrecorded ones.
   */
  static final String WRITTEN =
      """
      count(*) AS commits,
      CASE WHEN bool_or(rows_written IS NULL AND data_change) THEN nullif(sum(rows_written) FILTER (WHERE data_change), 0)
           ELSE coalesce(sum(rows_written) FILTER (WHERE data_change), 0) END AS rows_written,
      coalesce(sum(bytes_written) FILTER (WHERE data_change), 0) AS bytes_written
      """;

  /** The query may use "tables" and "commits" of {@link Selection#WITH}, :limit and :interval. */
  <T> List<T> list(Class<T> type, String query) {
    return rows.list(type, Selection.WITH + query, parameters);
  }
}
