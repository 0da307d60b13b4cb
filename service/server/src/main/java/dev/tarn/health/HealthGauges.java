package dev.tarn.health;

import dev.tarn.metrics.Scrape;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The health, the failures in a row and the age of each thing of one kind. The gauges are named
 * tarn.kind.health, tarn.kind.failures.in.a.row and tarn.kind.run.age.
 */
public record HealthGauges(Clock clock, String kind, String run) {

  /** The age of each counts from its last good run or, with none, from its creation. */
  public <E> void set(
      Scrape scrape,
      List<WithHealth<E>> all,
      Function<E, Tags> tags,
      Function<E, Instant> ageFrom) {
    List<MultiGauge.Row<?>> healths = new ArrayList<>();
    List<MultiGauge.Row<?>> counts = new ArrayList<>();
    List<MultiGauge.Row<?>> ages = new ArrayList<>();
    for (WithHealth<E> one : all) {
      Tags own = tags.apply(one.entity());
      Instant since = ageFrom.apply(one.entity());
      for (HealthState state : HealthState.values()) {
        int value = state == one.status().health() ? 1 : 0;
        healths.add(MultiGauge.Row.of(own.and("health", state.name()), value));
      }
      counts.add(MultiGauge.Row.of(own, one.status().failuresInARow()));
      ages.add(
          MultiGauge.Row.of(
              own, () -> Duration.between(since, clock.instant()).toMillis() / 1000.0));
    }
    String prefix = "tarn." + kind + ".";
    scrape.set(
        prefix + "health", null, "1 for the health that a " + kind + " has, else 0", healths);
    scrape.set(
        prefix + "failures.in.a.row",
        null,
        "The failures since a " + kind + "'s last good run",
        counts);
    scrape.set(
        prefix + run + ".age",
        "seconds",
        "The time since a " + kind + "'s last good run or, with none, since it is known",
        ages);
  }
}
