package dev.tarn.jobs;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.MDC;

/** Puts a job's id into the log lines about it. */
public final class JobLogging {
  private static final String KEY = "job";

  private JobLogging() {}

  public static void info(Logger log, UUID jobId, String format, @Nullable Object... arguments) {
    run(jobId, () -> log.info(format, arguments));
  }

  /** Runs a task with the id on every line that it logs. */
  public static void run(UUID jobId, Runnable task) {
    String outer = MDC.get(KEY);
    MDC.put(KEY, jobId.toString());
    try {
      task.run();
    } finally {
      if (outer == null) {
        MDC.remove(KEY);
      } else {
        MDC.put(KEY, outer);
      }
    }
  }
}
