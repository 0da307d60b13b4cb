package dev.tarn.insights;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Something that is wrong with a table. */
record Finding(
    FindingKind kind,
    @Schema(description = "From 0 to 1; higher is worse.") double score,
    String reason,
    @Schema(description = "Spark SQL that mends it or, for silence, shows who wrote last.")
        String sql) {

  private static final int FEWEST_SURPLUS_FILES = 4;
  private static final int FEWEST_GAPS = 4;
  private static final long SHORTEST_SILENCE = Duration.ofHours(1).toSeconds();

  enum FindingKind {
    SMALL_FILES,
    HIDDEN_ROWS,
    SILENCE
  }

  /**
   * How a table is usually written: the number of gaps between writes, and their lengths in
   * seconds.
   */
  record Rhythm(int gaps, double median, double longest) {}

  static Optional<Finding> smallFiles(TableLayout table) {
    long small = requireNonNullElse(table.smallFiles(), 0L);
    long files = requireNonNullElse(table.numFiles(), 0L);
    long surplus = requireNonNullElse(table.surplusFiles(), 0L);
    if (surplus < FEWEST_SURPLUS_FILES) {
      return Optional.empty();
    }
    String zOrder =
        table.zorderColumns().isEmpty() || !table.clusteringColumns().isEmpty()
            ? ""
            : table.zorderColumns().stream()
                .map(
                    column ->
                        Arrays.stream(column.split("\\."))
                            .map(Finding::quoted)
                            .collect(Collectors.joining(".")))
                .collect(Collectors.joining(", ", " ZORDER BY (", ")"));
    return Optional.of(
        new Finding(
            FindingKind.SMALL_FILES,
            thousandfold((double) surplus) * surplus / files,
            "%d of its %d files are smaller than 32 MiB.".formatted(small, files),
            "OPTIMIZE " + name(table) + zOrder));
  }

  static Optional<Finding> hiddenRows(TableLayout table) {
    long hidden = requireNonNullElse(table.hiddenRows(), 0L);
    if (hidden == 0) {
      return Optional.empty();
    }
    Long live = table.numRows();
    return Optional.of(
        new Finding(
            FindingKind.HIDDEN_ROWS,
            live == null
                ? thousandfold((double) hidden) / 2
                : Math.min(1, 2.0 * hidden / (hidden + live)),
            "Deletion vectors hide "
                + hidden
                + (live == null ? "" : " of its " + (hidden + live))
                + " stored rows.",
            "REORG TABLE " + name(table) + " APPLY (PURGE)"));
  }

  static Optional<Finding> silence(TableLayout table, Rhythm usual, Instant now) {
    long silent =
        table.lastWriteAt() == null ? 0 : Duration.between(table.lastWriteAt(), now).toSeconds();
    if (usual.gaps() < FEWEST_GAPS
        || silent < SHORTEST_SILENCE
        || silent < 3 * usual.median()
        || silent < 1.5 * usual.longest()) {
      return Optional.empty();
    }
    double median = Math.max(1, usual.median());
    return Optional.of(
        new Finding(
            FindingKind.SILENCE,
            thousandfold(silent / median),
            "No write for "
                + roughly((double) silent)
                + "; it used to be written every "
                + roughly(median)
                + ".",
            "DESCRIBE HISTORY " + name(table) + " LIMIT 20"));
  }

  /** Rises from 0 at 1 to 1 at 1,000. */
  private static double thousandfold(double times) {
    return Math.min(1, Math.log10(times) / 3);
  }

  private static String roughly(double seconds) {
    ChronoUnit unit =
        Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
            .filter(large -> seconds >= 2 * large.getDuration().toSeconds())
            .findFirst()
            .orElse(ChronoUnit.SECONDS);
    long count = Math.round(seconds / unit.getDuration().toSeconds());
    return count == 1 ? "second" : count + " " + unit.name().toLowerCase(Locale.ROOT);
  }

  private static String name(TableLayout table) {
    return "delta." + quoted(table.path());
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
