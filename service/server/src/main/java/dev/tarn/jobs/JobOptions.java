package dev.tarn.jobs;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a job is run, whatever its type. {@link JobOptionsInput} describes the parts. Schedules store
 * this record, so its components are a stored format.
 */
public record JobOptions(
    String engine,
    Map<String, String> conf,
    @Nullable Duration timeout,
    int maxAttempts,
    @Nullable Duration retryDelay,
    int priority,
    Map<String, String> labels,
    @Nullable String webhook) {

  public JobOptions {
    conf = Collections.unmodifiableMap(new TreeMap<>(conf));
    labels = Collections.unmodifiableMap(new TreeMap<>(labels));
  }

  public JobOptions withRetries(int attempts, @Nullable Duration delay) {
    return new JobOptions(engine, conf, timeout, attempts, delay, priority, labels, webhook);
  }

  public JobOptions withoutTimeout() {
    return new JobOptions(engine, conf, null, maxAttempts, retryDelay, priority, labels, webhook);
  }

  public JobOptions withoutWebhook() {
    return new JobOptions(engine, conf, timeout, maxAttempts, retryDelay, priority, labels, null);
  }

  @Override
  public String toString() {
    return "Options for " + engine;
  }
}
