package dev.tarn.insights;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.oms.CommitRedaction;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One change to a table. */
record AuditEntry(
    String puid,
    String database,
    String table,
    int incarnation,
    long version,
    Instant timestamp,
    @Nullable String operation,
    @Schema(description = "A write's mode, such as Append or Overwrite, or a stream's output mode.")
        @Nullable String mode,
    @Nullable String user,
    @Nullable String cluster,
    @Nullable String engine,
    @Schema(description = "Admins only: null for other roles.") @Nullable String predicate,
    @Schema(
            description =
                "As the writer recorded it; for a DELETE, else from the files' row counts.")
        @Nullable Long rowsDeleted,
    @Nullable Long rowsUpdated,
    @Schema(description = "The rows of its new files, as in the activity: 0 for a compaction.")
        @Nullable Long rowsWritten,
    @Schema(description = "Live rows in the removed files, copied ones included.")
        @Nullable Long rowsRemoved,
    long filesAdded,
    @Schema(description = "Files that were rewritten, removed or given a deletion vector.")
        long filesRemoved,
    @Schema(
            description =
                "Whether a VACUUM has completed since. It keeps files within its retention, and rows that a deletion vector hides.")
        boolean vacuumedSince,
    @Schema(description = "The latest such VACUUM.") @Nullable Instant vacuumedAt) {

  private static final String MODE =
      "coalesce(operation_parameters ->> 'mode', operation_parameters ->> 'outputMode')";

  // The index holds the first 100 characters of a user.
  private static final String QUERY =
      """
      SELECT puid, database, c.table, incarnation, version, timestamp, operation, c.user, cluster, engine, rows_removed, files_added, files_removed,
             v.at AS vacuumed_at, v.at IS NOT NULL AS vacuumed_since, %s ->> 'predicate' AS predicate, %s AS mode, %s,
             coalesce(%s, CASE WHEN operation = 'DELETE' THEN rows_removed - rows_added END) AS rows_deleted, %s AS rows_updated
      FROM (SELECT * FROM commits c WHERE %s AND (:operation = '' OR upper(operation) = :operation)
              AND (:user = '' OR left(lower("user"), 100) = left(lower(:user), 100) AND (length(:user) < 100 OR lower("user") = lower(:user)))
            ORDER BY timestamp DESC, puid, incarnation DESC, version DESC OFFSET :offset LIMIT :limit + 1) c,
           LATERAL (SELECT max(timestamp) AS at FROM oms_figure
                    WHERE (store_id, puid, incarnation) = (c.store_id, c.puid, c.incarnation) AND version > c.version AND upkeep = 'VACUUM END') v
      ORDER BY timestamp DESC, puid, incarnation DESC, version DESC
      """;

  /**
   * Newest first. The cursor counts entries, so give "to" to page through a store that is growing.
   */
  static Page<AuditEntry> page(
      InsightQueries queries,
      @Nullable String operation,
      @Nullable String user,
      Search search,
      Caller caller) {
    queries
        .parameters()
        .put("operation", requireNonNullElse(operation, "").toUpperCase(Locale.ROOT));
    queries.parameters().put("user", requireNonNullElse(user, ""));
    return queries.page(
        AuditEntry.class,
        QUERY.formatted(
            CommitRedaction.parameters(caller),
            MODE,
            Sums.WRITTEN,
            rows("Deleted"),
            rows("Updated"),
            search.in(queries, "database || '.' || c.table, operation, c.user, " + MODE)));
  }

  /** Spark and delta-rs name their metrics differently, and so does MERGE. */
  private static String rows(String how) {
    String lower = how.toLowerCase(Locale.ROOT);
    return Stream.of(
            "num" + how + "Rows",
            "numTargetRows" + how,
            "num_" + lower + "_rows",
            "num_target_rows_" + lower)
        .map(
            metric ->
                "substring(operation_metrics ->> '" + metric + "' FROM '^\\d{1,18}$')::bigint")
        .collect(Collectors.joining(", ", "coalesce(", ")"));
  }
}
