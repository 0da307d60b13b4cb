package dev.tarn.oms;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Scrapes;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.health.HealthGauges;
import dev.tarn.health.Status;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobReader;
import dev.tarn.jobs.JobState;
import dev.tarn.schedules.Plans;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Judges stores by their last jobs, their freshness and their schedules. */
@Component
public class StoreHealth {
  private static final List<String> REFRESHING =
      List.of(OmsStep.REFRESH.type(), OmsStep.PROCESS.type());

  /** For a store with neither a freshness nor a schedule: the shortest silence that is noticed. */
  private static final Duration UNSEEN = Duration.ofHours(1);

  private final Stores stores;
  private final Plans plans;
  private final JobReader jobs;

  private final Clock clock;
  private final HealthGauges gauges;

  StoreHealth(Stores stores, Plans plans, JobReader jobs, Clock clock, MeterRegistry registry) {

    this.stores = stores;
    this.plans = plans;
    this.jobs = jobs;

    this.clock = clock;
    this.gauges = new HealthGauges(registry, clock, "store", "refresh");
  }

  /** Reads the schedules once, for any number of stores. */
  Function<StoredStore, OmsStore> judge() {
    Function<StoredStore, Status.@Nullable Limit> limits = limits();
    return store ->
        new OmsStore(
            store.declaration(),
            store.scopes(),
            store.lastRefreshedAt(),
            store.lastFailure(),
            status(store, limits.apply(store)),
            store.updatedBy(),
            store.updatedAt());
  }

  /** A continuous refresh that goes well has seen the logs one trigger ago, even if it is idle. */
  public Watch watch(String name) {
    StoredStore store = stores.get(name);
    Duration trigger = Duration.ofMillis(store.triggerMs());
    boolean live =
        liveJobs(store).stream()
            .anyMatch(
                job ->
                    job.type().equals(OmsStep.REFRESH.type())
                        && job.state() == JobState.RUNNING
                        && job.wentWellSoFar());
    Instant seen =
        Stream.of(
                // A store that is ingested outside of the service has only its process jobs.
                store.seenAt() == null ? store.lastRefreshedAt() : store.seenAt(),
                live ? clock.instant().minus(trigger) : null)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null);
    Status.Limit limit = limits().apply(store);
    Duration freshness = limit == null ? UNSEEN : limit.freshness();
    return new Watch(
        seen, live ? freshness.plus(trigger) : freshness, new SilenceLimits(store.silence()));
  }

  private Function<StoredStore, Status.@Nullable Limit> limits() {
    Map<List<String>, Duration> intervals = new HashMap<>();
    for (Plans.Plan plan : plans.of(REFRESHING)) {
      intervals.merge(
          plan.worksOn(), plan.interval(), BinaryOperator.minBy(Comparator.naturalOrder()));
    }
    return store -> limit(store, intervals.get(List.of(Scope.ofStore(store.name()).name())));
  }

  private List<Job> liveJobs(StoredStore store) {
    return store.liveJobs().stream()
        .flatMap(id -> jobs.find(id).stream())
        .filter(job -> !job.state().ended())
        .toList();
  }

  private Status status(StoredStore store, Status.@Nullable Limit limit) {
    // A continuous job has no end to be judged by, so its results so far count.
    Set<OmsStep> running = EnumSet.noneOf(OmsStep.class);
    for (Job job : liveJobs(store)) {
      int failed = job.progress().failed();
      if (failed > 0) {
        return Status.failing(
            "%d of the %d sources, streams and tables of job %s fail."
                .formatted(failed, job.progress().done(), job.id()),
            store.failures() + 1);
      }
      if (job.wentWellSoFar()) {
        running.addAll(
            StoreRuns.mendedBy(
                job.type().equals(OmsStep.REFRESH.type()) ? OmsStep.REFRESH : OmsStep.INGEST));
      }
    }
    if (!running.containsAll(store.failingSteps())) {
      return Status.failing(requireNonNull(store.lastFailure()).message(), store.failures());
    }
    return running.contains(OmsStep.PROCESS)
        ? Status.OK
        : Status.byAge("refresh", since(store), limit, clock.instant());
  }

  private static Status.@Nullable Limit limit(StoredStore store, @Nullable Duration interval) {
    if (store.freshness() != null) {
      return Status.Limit.own(Durations.parse(store.freshness()));
    }
    return interval == null ? null : Status.Limit.ofSchedule(interval);
  }

  private static Instant since(StoredStore store) {
    return requireNonNullElse(store.lastRefreshedAt(), store.createdAt());
  }

  @EventListener(Scrapes.Begun.class)
  void measure() {
    Function<StoredStore, OmsStore> judge = judge();
    gauges.set(
        stores.list().stream()
            .map(
                store ->
                    new HealthGauges.Reading(
                        Tags.of("store", store.name(), "engine", store.engine()),
                        judge.apply(store).status(),
                        since(store)))
            .toList());
  }
}
