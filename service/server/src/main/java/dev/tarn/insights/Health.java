package dev.tarn.insights;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.oms.StoreFreshness;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that need attention, the worst first. */
record Health(
    @Schema(description = "How many tables were looked at.") int tablesChecked,
    @Schema(description = "How many of them have a finding.") int tablesWithFindings,
    @Schema(description = "When the store last saw the tables' logs. Silence is judged as of then.")
        @Nullable Instant logsSeenAt,
    @Schema(description = "Says so if that is longer ago than it should be; otherwise null.")
        @Nullable String notRefreshed,
    List<TableHealth> items,
    @Schema(description = "The cursor of the next tables; null at the end.")
        @Nullable String next) {

  record TableHealth(
      String puid,
      String path,
      String database,
      String table,
      @Schema(description = "The sum of its findings' scores.") double score,
      List<Finding> findings) {}

  /** A table with all that its findings are made from. */
  record Examined(
      TableLayout layout,
      Instant committedAt,
      @Nullable String lag,
      Finding.Rhythm rhythm,
      Finding.Vacuum vacuum) {}

  // The gaps are those between the table's last 21 writes. Its retention is what its last VACUUM
  // says, or else Delta's default. No VACUUM can delete what was removed within that.
  private static final String QUERY =
      TableLayout.WITH
          + """
      SELECT l AS layout, committed_at, lag, rhythm, vacuum FROM layouts l,
      LATERAL (
          SELECT count(gap) AS gaps, coalesce(percentile_cont(0.5) WITHIN GROUP (ORDER BY gap), 0) AS median,
                 coalesce(max(gap), 0) AS longest
          FROM (SELECT extract(epoch FROM timestamp - lag(timestamp) OVER (ORDER BY timestamp)) AS gap
                FROM (SELECT timestamp %1$s AND data_change ORDER BY version DESC LIMIT 21) AS writes) AS gaps) rhythm,
      LATERAL (
          SELECT coalesce(max(greatest(given_retention_ms, table_retention_ms)), 604800000) AS ms,
                 bool_or(given_retention_ms > table_retention_ms) AS own
          FROM (SELECT * %1$s AND upkeep = 'VACUUM START' ORDER BY version DESC LIMIT 1) AS last) retention,
      LATERAL (
          SELECT %2$s AS retained_bytes, CASE WHEN own THEN ceil(ms / 3600000.0) END AS retain_hours) vacuum
      """
              .formatted(
                  TableLayout.upTo("l"),
                  RemovedFiles.bytesSince(
                      "l", "greatest(l.cleared, :seen::timestamptz - ms * interval '1 ms')"));

  /** The tables as they were at a time, or when the store last saw them if that is earlier. */
  static Health of(InsightQueries queries, Search search, Instant time, StoreFreshness store) {
    Map<Examined, TableHealth> tables = judged(queries, search, time, store);
    List<TableHealth> ranked =
        tables.values().stream()
            .filter(table -> !table.findings().isEmpty())
            .sorted(
                Comparator.comparingDouble(TableHealth::score)
                    .reversed()
                    .thenComparing(TableHealth::path))
            .toList();
    Page<TableHealth> page = queries.paging().cut(ranked);
    return new Health(
        tables.size(),
        ranked.size(),
        store.seenAt(),
        notRefreshed(store, time),
        page.items(),
        page.next());
  }

  /** Every selected table, also those with no finding. */
  static Map<Examined, TableHealth> judged(
      InsightQueries queries, Search search, Instant time, StoreFreshness store) {
    Instant seen = store.seenAt() == null || store.seenAt().isBefore(time) ? store.seenAt() : time;
    queries.parameters().put("seen", requireNonNullElse(seen, time).toString());
    String matches = search.in(queries, "l.database || '.' || l.table");
    return queries.list(Examined.class, QUERY + "WHERE " + matches).stream()
        .collect(Collectors.toMap(table -> table, table -> judge(table, seen, store)));
  }

  static @Nullable String notRefreshed(StoreFreshness store, Instant time) {
    if (store.seenAt() == null) {
      return "The store has had no good refresh, so silence is not judged.";
    }
    return store.seenAt().plus(store.freshness()).isBefore(time)
        ? "The store has not been refreshed since %s. Its findings are as of then."
            .formatted(store.seenAt().truncatedTo(ChronoUnit.SECONDS))
        : null;
  }

  private static TableHealth judge(
      Examined examined, @Nullable Instant seen, StoreFreshness store) {
    TableLayout table = examined.layout();
    List<Finding> findings =
        Stream.of(
                Finding.smallFiles(table),
                Finding.hiddenRows(table),
                Finding.removedFiles(table, examined.vacuum()),
                lagOrSilence(examined, seen, store))
            .flatMap(Optional::stream)
            .sorted(Comparator.comparingDouble(Finding::score).reversed())
            .toList();
    return new TableHealth(
        table.puid(),
        table.path(),
        table.database(),
        table.table(),
        findings.stream().mapToDouble(Finding::score).sum(),
        findings);
  }

  /** If a table's log may lack its latest commits, silence in the log proves nothing. */
  private static Optional<Finding> lagOrSilence(
      Examined examined, @Nullable Instant seen, StoreFreshness store) {
    TableLayout table = examined.layout();
    if (examined.lag() != null) {
      return Optional.of(Finding.lag(table, examined.lag()));
    }
    if (seen == null || table.lastWriteAt() == null) {
      return Optional.empty();
    }
    Duration silent = Duration.between(table.lastWriteAt(), seen);
    return store
        .silence()
        .of(table.puid(), table.database(), table.table())
        .map(limit -> Finding.silence(table, silent, limit))
        .orElseGet(() -> Finding.silence(table, silent, examined.rhythm()));
  }
}
