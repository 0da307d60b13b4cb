package dev.tarn.insights;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables that need attention, the worst first. */
record Health(
    @Schema(description = "How many tables were looked at.") int tablesChecked,
    @Schema(description = "How many of them have a finding.") int tablesWithFindings,
    List<TableHealth> items) {

  record TableHealth(
      String puid,
      String path,
      String database,
      String table,
      @Schema(description = "The sum of its findings' scores.") double score,
      List<Finding> findings) {}

  /** The gaps are those between the table's last 21 writes. */
  private record Examined(TableLayout layout, int gaps, double medianGap, double longestGap) {}

  private static final String QUERY =
      TableLayout.WITH
          + """
      SELECT l AS layout, g.* FROM layouts l, LATERAL (
          SELECT count(gap) AS gaps, coalesce(percentile_cont(0.5) WITHIN GROUP (ORDER BY gap), 0) AS median_gap,
                 coalesce(max(gap), 0) AS longest_gap
          FROM (SELECT extract(epoch FROM timestamp - lag(timestamp) OVER (ORDER BY timestamp)) AS gap
                FROM (SELECT timestamp FROM oms_commit
                      WHERE (store_id, puid, incarnation) = (l.store_id, l.puid, l.incarnation) AND version <= l.version AND data_change
                      ORDER BY version DESC LIMIT 21) AS writes) AS gaps) g
      """;

  static Health of(Questions ask, Instant now) {
    List<Examined> tables = ask.list(Examined.class, QUERY);
    List<TableHealth> ranked =
        tables.stream()
            .map(table -> judge(table, now))
            .filter(table -> !table.findings().isEmpty())
            .sorted(
                Comparator.comparingDouble(TableHealth::score)
                    .reversed()
                    .thenComparing(TableHealth::path))
            .toList();
    return new Health(tables.size(), ranked.size(), ranked.stream().limit(ask.limit()).toList());
  }

  private static TableHealth judge(Examined examined, Instant now) {
    TableLayout table = examined.layout();
    Finding.Rhythm rhythm =
        new Finding.Rhythm(examined.gaps(), examined.medianGap(), examined.longestGap());
    List<Finding> findings =
        Stream.of(
                Finding.smallFiles(table),
                Finding.hiddenRows(table),
                Finding.silence(table, rhythm, now))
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
}
