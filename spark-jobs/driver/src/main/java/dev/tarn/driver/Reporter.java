package dev.tarn.driver;

/**
 * Takes a job's progress and results, from any thread: to the service, or to the console. A result,
 * an item of the feed or a warning waits while the service lags far behind.
 */
public interface Reporter {
  /** Says how many results the job expects. */
  void total(int results);

  /** Gives one item's result. A later result with the same key replaces it. */
  void result(String key, String kind, Enum<?> status, Record body);

  /** Hands the service an item that is none of the job's results. They keep their order. */
  default void feed(Record item) {}

  /** Work on an item starts. Until it is cleared, it is a suspect if the driver dies. */
  default void begin(String item) {}

  /** The item has ended, and not for lack of memory. */
  default void clear(String item) {}

  /** Waits until all that was said of suspects so far would outlive the driver. */
  default void flush() {}

  void warn(String warning);
}
