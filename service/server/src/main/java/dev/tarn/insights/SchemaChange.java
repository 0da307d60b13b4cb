package dev.tarn.insights;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.contract.oms.OmsSchemaChange.SchemaChangeKind;
import dev.tarn.oms.CommitRedaction;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a commit changed in a table's definition. */
record SchemaChange(
    String puid,
    String database,
    String table,
    int incarnation,
    long version,
    Instant timestamp,
    @Nullable String operation,
    @Nullable String user,
    @Nullable String cluster,
    @Nullable String engine,
    SchemaChangeKind kind,
    @Schema(
            description =
                "The column, with dots for nested ones and by its new name, or the property.")
        @Nullable String name,
    @Schema(description = "The type, name, columns, protocol or value that it was; null for none.")
        @Nullable String before,
    @Nullable String after,
    @Schema(description = "Whether before and after are null because only admins may see them.")
        boolean withheld) {

  private static final String QUERY =
      """
      SELECT puid, database, c.table, incarnation, version, timestamp, operation, c.user, cluster, engine, kind, name,
             withheld, CASE WHEN NOT withheld THEN before END AS before, CASE WHEN NOT withheld THEN after END AS after
      FROM oms_schema_change s JOIN commits c USING (store_id, puid, incarnation, version), LATERAL (SELECT %s AS withheld) w
      WHERE %s AND (cardinality(:kinds::text[]) = 0 OR kind = ANY (:kinds::text[]))
        AND (:column = '' OR lower(:column) IN (lower(name), CASE WHEN kind = 'COLUMN_RENAMED' THEN lower(before) END))
      ORDER BY timestamp DESC, puid, incarnation DESC, version DESC, position OFFSET :offset LIMIT :limit + 1
      """;

  /** Newest first. The cursor counts entries, as that of the audit does. */
  static Page<SchemaChange> page(
      InsightQueries queries,
      List<SchemaChangeKind> kinds,
      @Nullable String column,
      Search search,
      Caller caller) {
    String[] names = kinds.stream().map(SchemaChangeKind::name).toArray(String[]::new);
    queries.parameters().putAll(Map.of("kinds", names, "column", requireNonNullElse(column, "")));
    String matches =
        search.in(
            queries,
            "database || '.' || c.table, c.user, name, CASE WHEN kind = 'COLUMN_RENAMED' THEN before END");
    return queries.page(
        SchemaChange.class, QUERY.formatted(CommitRedaction.withholds(caller), matches));
  }
}
