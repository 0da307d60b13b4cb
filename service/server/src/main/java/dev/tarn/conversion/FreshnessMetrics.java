package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Scrapes;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** How long ago each CoW table was last known to match its source. */
@Component
class FreshnessMetrics {
  private final StoredPairs pairs;
  private final Clock clock;
  private final MultiGauge age;

  FreshnessMetrics(StoredPairs pairs, Clock clock, MeterRegistry registry) {
    this.pairs = pairs;
    this.clock = clock;
    this.age =
        MultiGauge.builder("tarn.table.sync.age")
            .baseUnit("seconds")
            .description("The time since a table's last good sync")
            .register(registry);
  }

  @EventListener(Scrapes.Begun.class)
  void measure() {
    age.register(pairs.findByLastSyncedAtNotNull().stream().map(this::row).toList(), true);
  }

  private MultiGauge.Row<?> row(StoredPair pair) {
    Instant synced = requireNonNull(pair.lastSyncedAt);
    return MultiGauge.Row.of(
        Tags.of(
            "engine",
            pair.engine,
            "catalog",
            pair.catalog,
            "schema",
            pair.morSchema,
            "mor_table",
            pair.morTable,
            "cow_catalog",
            pair.cowCatalog,
            "cow_schema",
            pair.cowSchema,
            "cow_table",
            pair.cowTable),
        () -> Duration.between(synced, clock.instant()).toMillis() / 1000.0);
  }
}
