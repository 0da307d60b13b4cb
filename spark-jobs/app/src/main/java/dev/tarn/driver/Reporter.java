package dev.tarn.driver;

/** Takes a job's progress and results, from any thread: to the service, or to the console. */
public interface Reporter {
  /** Says how many results the job expects. */
  void total(int results);

  /** Gives one item's result. A later result with the same key replaces it. */
  void result(String key, String kind, Enum<?> status, Record body);

  /**
   * Hands the service an item that is none of the job's results. It waits while the service lags.
   */
  default void feed(Record item) {}

  void warn(String warning);
}
