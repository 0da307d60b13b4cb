package dev.tarn.insights;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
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
    @Nullable Instant lastVacuumAt) {

  static final String VACUUM =
      "operation = 'VACUUM END' AND coalesce(operation_parameters ->> 'status', 'COMPLETED') = 'COMPLETED'";

  /** Adds "layouts": each table as it was at :to. A table that was made again starts afresh. */
  static final String WITH =
      """
      , layouts AS (
          SELECT t.path, t.database, t.table, c.*,
                 (SELECT timestamp %1$s AND data_change %2$s) AS last_write_at,
                 (SELECT timestamp %1$s AND operation = 'OPTIMIZE' %2$s) AS last_optimize_at,
                 (SELECT timestamp %1$s AND %3$s %2$s) AS last_vacuum_at,
                 coalesce((SELECT regexp_split_to_array(btrim(operation_parameters ->> 'zOrderBy', '[]" '), '" *, *"')
                           %1$s AND operation = 'OPTIMIZE' AND operation_parameters ->> 'zOrderBy' ~ '"' %2$s), '{}') AS zorder_columns
          FROM tables t, LATERAL (
              SELECT * FROM oms_commit WHERE (store_id, puid) = (t.store_id, t.puid) AND timestamp < :to::timestamptz
              ORDER BY incarnation DESC, version DESC LIMIT 1) c
          WHERE t.gone_at IS NULL OR t.gone_at >= :to::timestamptz)
      """
          .formatted(
              "FROM oms_commit WHERE (store_id, puid, incarnation) = (c.store_id, c.puid, c.incarnation) AND version <= c.version",
              "ORDER BY version DESC LIMIT 1",
              VACUUM);

  /** The largest first. */
  static Page<TableLayout> page(Questions ask, long offset) {
    ask.parameters().put("offset", offset);
    List<TableLayout> tables =
        ask.list(
            TableLayout.class,
            WITH
                + "SELECT * FROM layouts ORDER BY total_bytes DESC NULLS LAST, puid OFFSET :offset LIMIT :limit + 1");
    return new Paging(ask.limit(), offset).page(tables, last -> offset + ask.limit());
  }
}
