package dev.tarn.benchmark;

import static org.awaitility.Awaitility.await;

import dev.tarn.e2e.TarnProcess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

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
    // After a driver's first job, the service may be making a class archive.
    await()
        .until(
            () -> ProcessHandle.current().descendants().noneMatch(TarnProcess::makesClassArchive));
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

  @Override
  public String toString() {
    return seconds.size() == 1
        ? "%.3g s".formatted(median())
        : "%.3g s (%.3g–%.3g)"
            .formatted(median(), Collections.min(seconds), Collections.max(seconds));
  }
}
