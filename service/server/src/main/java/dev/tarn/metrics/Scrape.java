package dev.tarn.metrics;

import dev.tarn.contract.access.Scopes;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Announces a scrape, so that gauges read Postgres then and at no other time. A listener sets its
 * gauges to what the reader may see.
 */
public final class Scrape {
  private final Map<String, MultiGauge> gauges = new ConcurrentHashMap<>();
  private final MeterRegistry registry;
  private final Scopes reader;

  Scrape(MeterRegistry registry, Scopes reader) {
    this.registry = registry;
    this.reader = reader;
  }

  public Scopes reader() {
    return reader;
  }

  /** Replaces all series of the gauge. */
  public void set(
      String name,
      @Nullable String unit,
      String description,
      Iterable<? extends MultiGauge.Row<?>> rows) {
    gauges
        .computeIfAbsent(
            name,
            key ->
                MultiGauge.builder(name).baseUnit(unit).description(description).register(registry))
        .register(rows, true);
  }
}
