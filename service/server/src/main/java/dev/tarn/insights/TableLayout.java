package dev.tarn.insights;

import dev.tarn.api.Page;
import dev.tarn.oms.Vacuums;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a table is laid out, and when it was last looked after. */
record TableLayout(
    String puid,
    String path,
    String database,
    String table,
    long version,
    @Nullable Long totalBytes,
    @Nullable Long numFiles,
    @Nullable Long numRows,
    @Schema(description = "Files of less than 32 MiB.") @Nullable Long smallFiles,
    @Schema(
            description =
                "The small files beyond one per partition, which OPTIMIZE can merge away.")
        @Nullable Long surplusFiles,
    @Schema(description = "Rows that deletion vectors hide.") @Nullable Long hiddenRows,
    List<String> partitionColumns,
    @Schema(description = "Those of the last OPTIMIZE that named any.") List<String> zorderColumns,
    List<String> clusteringColumns,
    @Schema(description = "The last commit that changed rows.") @Nullable Instant lastWriteAt,
    @Nullable Instant lastOptimizeAt,
    @Nullable Instant lastVacuumAt,
    @Schema(description = "Files that were removed and, as far as the log shows, not yet vacuumed.")
        long removedBytes) {

  /** Adds "states": each table as it was at :to. A table that was made again starts afresh. */
  private static final String STATES =
      """
      , states AS (
          SELECT t.path, t.database, t.table, t.lag, c.* FROM tables t, LATERAL (
              SELECT store_id, puid, incarnation, version, total_bytes, num_files, num_rows, small_files, surplus_files,
                     hidden_rows, partition_columns, clustering_columns, timestamp AS committed_at
              FROM oms_figure WHERE (store_id, puid) = (t.store_id, t.puid) AND timestamp < :to::timestamptz AND NOT thinned
              ORDER BY incarnation DESC, version DESC LIMIT 1) c
          WHERE t.gone_at IS NULL OR t.gone_at >= :to::timestamptz %s)
      """;

  private static final String LAYOUTS =
      """
      , layouts AS MATERIALIZED (
          SELECT l.*, %3$s AS removed_bytes,
                 (SELECT timestamp %1$s AND data_change %2$s) AS last_write_at,
                 (SELECT timestamp %1$s AND upkeep = 'OPTIMIZE' %2$s) AS last_optimize_at,
                 (SELECT timestamp %1$s AND upkeep = 'VACUUM END' %2$s) AS last_vacuum_at,
                 coalesce((SELECT zorder_columns %1$s AND zorder_columns IS NOT NULL %2$s), '{}') AS zorder_columns
          FROM (SELECT *, %4$s AS cleared FROM states OFFSET 0) l)
      """
          .formatted(
              upTo("l"),
              "ORDER BY version DESC LIMIT 1",
              RemovedFiles.bytesSince("l", "l.cleared"),
              Vacuums.cutoff("states", "states.version"));

  /** Adds "layouts", in which "cleared" is the time before which removed files are vacuumed. */
  static final String WITH = STATES.formatted("") + LAYOUTS;

  /** SQL for the figures of a table's incarnation, up to the state with this alias. */
  static String upTo(String state) {
    return "FROM oms_figure WHERE (store_id, puid, incarnation) = (%1$s.store_id, %1$s.puid, %1$s.incarnation) AND version <= %1$s.version"
        .formatted(state);
  }

  /** The largest first. */
  static Page<TableLayout> page(InsightQueries queries) {
    String order = " ORDER BY total_bytes DESC NULLS LAST, puid";
    String states = STATES.formatted(order + " OFFSET :offset LIMIT :limit + 1");
    return queries.page(TableLayout.class, states + LAYOUTS + "SELECT * FROM layouts" + order);
  }
}
