package dev.tarn.conversion;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.health.HealthGauges;
import dev.tarn.health.WithHealth;
import dev.tarn.metrics.Scrape;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** The health, age and lag of each CoW table, and what storage it costs. */
@Component
record PairMetrics(PairList pairs, PairTimings timings, Clock clock) {

  @EventListener
  void measure(Scrape scrape) {
    List<WithHealth<StoredPair>> all = pairs.visibleTo(scrape.reader()).all();
    new HealthGauges(clock, "table", "sync")
        .set(
            scrape,
            all,
            PairMetrics::tags,
            pair -> requireNonNullElse(pair.lastSyncedAt, pair.createdAt));
    scrape.set(
        "tarn.table.retained",
        "bytes",
        "The data and metadata that exist only for a CoW table and its history",
        rows(all, pair -> pair.retainedBytes));
    Function<StoredPair, PairTimings.Timing> timing = timings.of(all);
    scrape.set(
        "tarn.table.lag",
        "seconds",
        "The age of the oldest source commit that a followed CoW table does not show",
        rows(all, pair -> timing.apply(pair).lagSeconds()));
  }

  /** A pair whose value is not known has no series. */
  private static List<MultiGauge.Row<Number>> rows(
      List<WithHealth<StoredPair>> all, Function<StoredPair, @Nullable Number> value) {
    return all.stream()
        .map(WithHealth::entity)
        .flatMap(
            pair ->
                Stream.ofNullable(value.apply(pair))
                    .map(known -> MultiGauge.Row.of(tags(pair), known)))
        .toList();
  }

  private static Tags tags(StoredPair pair) {
    return Tags.of("engine", pair.engine)
        .and("catalog", pair.catalog)
        .and("schema", pair.morSchema)
        .and("mor_table", pair.morTable)
        .and("cow_catalog", pair.cowCatalog)
        .and("cow_schema", pair.cowSchema)
        .and("cow_table", pair.cowTable);
  }
}
