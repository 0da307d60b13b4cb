package dev.tarn.jobs;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.input.Durations;
import dev.tarn.engines.Engines;
import dev.tarn.metrics.Scrape;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionalEventListener;

/**
 * The queue's gauges, which are the same on every replica, and what this replica started and ended.
 */
@Component
record JobMetrics(MeterRegistry registry, JdbcClient jdbc, Engines engines) {
  private static final Duration[] BUCKETS =
      Stream.of("1s", "5s", "15s", "1m", "5m", "15m", "1h", "6h")
          .map(Durations::parse)
          .toArray(Duration[]::new);

  record Load(String engine, long queued, double oldestSeconds, long running) {}

  @EventListener
  void measure(Scrape scrape) {
    Map<String, Load> loads = new TreeMap<>();
    engines.all().forEach(engine -> loads.put(engine.name(), new Load(engine.name(), 0, 0, 0)));
    jdbc.sql(
            """
            SELECT engine, count(*) FILTER (WHERE state = 'QUEUED') AS queued,
                   coalesce(extract(epoch FROM now() - min(created_at) FILTER (WHERE state = 'QUEUED')), 0) AS oldest_seconds,
                   count(*) FILTER (WHERE state <> 'QUEUED') AS running
            FROM job WHERE state IN ('QUEUED', 'STARTING', 'RUNNING') AND %s GROUP BY engine
            """
                .formatted(JobReader.WITHIN_SCOPES))
        .param(scrape.reader().keys().toArray(String[]::new))
        .query(Load.class)
        .list()
        .forEach(load -> loads.put(load.engine(), load));
    loads.keySet().removeIf(engine -> !scrape.reader().covers(Scope.ofEngine(engine)));
    scrape.set("tarn.queue.depth", null, "Jobs that wait", rows(loads.values(), Load::queued));
    scrape.set(
        "tarn.queue.oldest",
        "seconds",
        "The age of the oldest job that waits",
        rows(loads.values(), Load::oldestSeconds));
    scrape.set(
        "tarn.jobs.running",
        null,
        "Jobs that are starting or running",
        rows(loads.values(), Load::running));
  }

  @TransactionalEventListener
  void started(JobEvents.Started event) {
    timer(
            "tarn.queue.wait",
            "From submission to the first attempt",
            Tags.of("engine", event.engine()))
        .record(event.waited());
  }

  @TransactionalEventListener
  void ended(JobEvents.Ended event) {
    Job job = event.job();
    Tags tags = Tags.of("engine", job.engine(), "type", job.type(), "state", job.state().name());
    registry.counter("tarn.jobs.ended", tags).increment();
    if (job.startedAt() != null) {
      timer("tarn.job.duration", "From the first attempt to the end", tags)
          .record(Duration.between(job.startedAt(), job.finishedAt()));
    }
  }

  private Timer timer(String name, String description, Tags tags) {
    return Timer.builder(name)
        .description(description)
        .tags(tags)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }

  private static List<MultiGauge.Row<Number>> rows(
      Collection<Load> loads, Function<Load, Number> value) {
    return loads.stream()
        .map(load -> MultiGauge.Row.of(Tags.of("engine", load.engine()), value.apply(load)))
        .toList();
  }
}
