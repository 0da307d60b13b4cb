package dev.tarn.insights;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Sizes;
import dev.tarn.contract.oms.DeltaSql;
import dev.tarn.contract.oms.OmsOperation;
import dev.tarn.contract.oms.SmallFiles;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that is wrong with a table. */
record Finding(
    FindingKind kind,
    @Schema(description = "From 0 to 1; higher is worse.") double score,
    String reason,
    @Schema(description = "Spark SQL that mends it or, for silence and lag, shows who wrote last.")
        String sql) {

  private static final int FEWEST_GAPS = 4;
  private static final long SHORTEST_SILENCE = Duration.ofHours(1).toSeconds();
  private static final double SMALLEST_REMOVED_SHARE = 0.1;
  private static final double LAG_SCORE = 0.1;

  enum FindingKind {
    SMALL_FILES,
    HIDDEN_ROWS,
    SILENCE,
    REMOVED_FILES,
    LAG;

    /** What mends it, if upkeep can. */
    Optional<OmsOperation> operation() {
      return switch (this) {
        case SMALL_FILES -> Optional.of(OmsOperation.OPTIMIZE);
        case HIDDEN_ROWS -> Optional.of(OmsOperation.REORG);
        case REMOVED_FILES -> Optional.of(OmsOperation.VACUUM);
        case SILENCE, LAG -> Optional.empty();
      };
    }
  }

  /**
   * How a table is usually written: the number of gaps between writes, and their lengths in
   * seconds.
   */
  record Rhythm(int gaps, double median, double longest) {}

  /**
   * How a table would be vacuumed.
   *
   * @param retainedBytes the removed files that are still within its retention
   * @param retainHours what its last VACUUM asked for, if that was more than the table's own
   */
  record Vacuum(long retainedBytes, @Nullable Long retainHours) {}

  static Optional<Finding> smallFiles(TableLayout table) {
    long small = requireNonNullElse(table.smallFiles(), 0L);
    long files = requireNonNullElse(table.numFiles(), 0L);
    long surplus = requireNonNullElse(table.surplusFiles(), 0L);
    if (!SmallFiles.areTooMany(surplus)) {
      return Optional.empty();
    }

    return Optional.of(
        new Finding(
            FindingKind.SMALL_FILES,
            logScore((double) surplus) * surplus / files,
            "%d of its %d files are smaller than 32 MiB.".formatted(small, files),
            DeltaSql.optimize(
                table.path(),
                table.clusteringColumns().isEmpty() ? table.zorderColumns() : List.of())));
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
                ? logScore((double) hidden) / 2
                : Math.min(1, 2.0 * hidden / (hidden + live)),
            "Deletion vectors hide "
                + hidden
                + (live == null ? "" : " of its " + (hidden + live))
                + " stored rows.",
            DeltaSql.reorg(table.path())));
  }

  static Optional<Finding> removedFiles(TableLayout table, Vacuum vacuum) {
    long deletable = table.removedBytes() - vacuum.retainedBytes();
    double stored = (double) table.removedBytes() + requireNonNullElse(table.totalBytes(), 0L);
    if (deletable <= 0 || deletable < SMALLEST_REMOVED_SHARE * stored) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            FindingKind.REMOVED_FILES,
            deletable / stored * Math.min(1, Math.log10((double) deletable) / 10),
            "A VACUUM can delete %s of its %s of removed files."
                .formatted(Sizes.format(deletable), Sizes.format(table.removedBytes())),
            DeltaSql.vacuum(table.path(), vacuum.retainHours())));
  }

  static Finding lag(TableLayout table, String reason) {
    return new Finding(FindingKind.LAG, LAG_SCORE, reason, history(table));
  }

  static Optional<Finding> silence(TableLayout table, Duration silence, Rhythm usual) {
    long silent = silence.toSeconds();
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
            logScore(silent / median),
            "No write for %s; it used to be written every %s."
                .formatted(roundedDuration((double) silent), roundedDuration(median)),
            history(table)));
  }

  /** A table at its own limit scores like one that has missed three of its usual writes. */
  static Optional<Finding> silence(TableLayout table, Duration silence, Duration limit) {
    if (silence.compareTo(limit) <= 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            FindingKind.SILENCE,
            logScore(3.0 * silence.toMillis() / limit.toMillis()),
            "No write for %s; its limit is %s."
                .formatted(roundedDuration((double) silence.toSeconds()), Durations.format(limit)),
            history(table)));
  }

  private static String history(TableLayout table) {
    return "DESCRIBE HISTORY " + DeltaSql.table(table.path()) + " LIMIT 20";
  }

  /** Rises from 0 at 1 to 1 at 1,000. */
  private static double logScore(double times) {
    return Math.min(1, Math.log10(times) / 3);
  }

  private static String roundedDuration(double seconds) {
    ChronoUnit unit =
        Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
            .filter(large -> seconds >= 2 * large.getDuration().toSeconds())
            .findFirst()
            .orElse(ChronoUnit.SECONDS);
    long count = Math.round(seconds / unit.getDuration().toSeconds());
    return count == 1 ? "second" : count + " " + unit.name().toLowerCase(Locale.ROOT);
  }
}
