package dev.tarn.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;

/** Prints a Markdown table, in which each figure stands beside its target. */
final class Report {
  static final double NO_SLOWER = 1;

  private static final double FLAT = 1.25;

  private Report() {}

  static void heading() {
    System.out.printf(
        "%d cores, Java %s%n%n| Work | Tarn | Baseline | Ratio | Target |%n|---|---|---|---|---|%n",
        Runtime.getRuntime().availableProcessors(), Runtime.version());
  }

  /** The target says how many times faster Tarn should be. Below 1, it allows Tarn to be slower. */
  static void compare(String work, Timings tarn, Timings baseline, double target) {
    double ratio = baseline.median() / tarn.median();
    String wanted =
        target == NO_SLOWER
            ? "no slower"
            : target > 1 ? times(target) + " faster" : times(1 / target) + " slower at most";
    row(
        work,
        tarn,
        baseline,
        ratio < 1 ? times(1 / ratio) + " slower" : times(ratio) + " faster",
        target(wanted, ratio >= target));
  }

  /** For Tarn on a large input beside Tarn on a small one. */
  static void growth(String work, Timings large, Timings small, double atMost) {
    double ratio = large.median() / small.median();
    row(
        work,
        large,
        small,
        times(ratio) + " as long",
        target(times(atMost) + " at most", ratio <= atMost));
  }

  /** For a figure late in a long run, beside the same figure early in it. */
  static void flat(String work, Object late, Object early, double ratio) {
    row(work, late, early, times(ratio), target(times(FLAT) + " at most", ratio <= FLAT));
  }

  static void fewerBytes(long tarn, long baseline, double target) {
    double fewer = (double) baseline / tarn;
    row(
        "The bytes of its last round, metadata included",
        megabytes(tarn),
        megabytes(baseline),
        times(fewer) + " fewer",
        target(times(target) + " fewer", fewer >= target));
  }

  static void lag(String work, Lags lags, int atMostSeconds) {
    row(
        work + ": from commit to readable, at the 95th percentile",
        lags,
        "",
        "",
        target(atMostSeconds + " s", lags.p95() <= atMostSeconds));
  }

  static void checked(int snapshots) {
    row("Published snapshots that equal the model", "all " + snapshots, "", "", "all");
  }

  static void row(String work, Object tarn, Object baseline, String ratio, String target) {
    System.out.printf("| %s | %s | %s | %s | %s |%n", work, tarn, baseline, ratio, target);
  }

  static String target(String wanted, boolean met) {
    return met ? wanted : wanted + ": **missed**";
  }

  static String times(double ratio) {
    return number(ratio) + "×";
  }

  static String megabytes(long bytes) {
    return number(bytes / 1e6) + " MB";
  }

  /** To three digits. */
  static String number(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
