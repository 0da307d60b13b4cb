package dev.tarn.e2e.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The times of one side of a comparison. */
final class Timings {
  /**
   * The first rounds do not count: on two cores, the JIT compiler takes up to half of their time.
   */
  static final int WARM_UP = 4;

  static final int ROUNDS = WARM_UP + 3;

  interface Work {
    void run() throws Exception;
  }

  private final List<Double> seconds = new ArrayList<>();

  static double of(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  void add(int round, double took) {
    if (round >= WARM_UP) {
      seconds.add(took);
    }
  }

  void time(int round, Work work) throws Exception {
    add(round, of(work));
  }

  void once(Work work) throws Exception {
    seconds.add(of(work));
  }

  double median() {
    return seconds.stream().sorted().toList().get(seconds.size() / 2);
  }

  static void compare(String work, Timings tarn, Timings baseline) {
    double ratio = baseline.median() / tarn.median();
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %.2f× %s |%n",
        work,
        tarn,
        baseline,
        Math.max(ratio, 1 / ratio),
        ratio < 1 ? "slower" : "faster");
  }

  /** For Tarn on a large input beside Tarn on a small one. */
  static void growth(String work, Timings large, Timings small) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %.2f× as long |%n",
        work,
        large,
        small,
        large.median() / small.median());
  }

  @Override
  public String toString() {
    return seconds.size() == 1
        ? "%.3g s".formatted(median())
        : "%.3g s (%.3g–%.3g)"
            .formatted(median(), Collections.min(seconds), Collections.max(seconds));
  }
}
