package dev.tarn.schedules;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Sort;
import dev.tarn.contract.access.Scope;
import dev.tarn.health.HealthState;
import dev.tarn.health.Status;
import dev.tarn.jobs.SubjectFilter;
import dev.tarn.security.Caller;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lists schedules. Only those on the page have their job decrypted. */
@Component
class ScheduleList {
  static final String SORTS = "name, health, nextTickAt or lastSucceededAt." + Sort.HOW;

  private static final Map<String, Comparator<Judged>> ORDERS =
      Map.of(
          "name", Sort.byName(judged -> judged.schedule.name),
          "health", Sort.by(judged -> judged.status.health()),
          "nextTickAt", Sort.by(judged -> judged.schedule.nextTickAt),
          "lastSucceededAt", Sort.by(judged -> judged.schedule.lastSucceededAt));

  private final StoredSchedules stored;
  private final ScheduleViews views;

  ScheduleList(StoredSchedules stored, ScheduleViews views) {
    this.stored = stored;
    this.views = views;
  }

  private record Judged(StoredSchedule schedule, Status status) {}

  Page<Schedule> page(
      Caller caller,
      SubjectFilter subject,
      @Nullable List<HealthState> health,
      @Nullable String sort,
      Paging paging) {
    Stream<Judged> found =
        stored
            .visibleTo(caller)
            .filter(matching(subject))
            .map(schedule -> new Judged(schedule, views.status(schedule)))
            .filter(judged -> judged.status.isAmong(health));
    return paging
        .cut((sort == null ? found : found.sorted(Sort.comparator(sort, ORDERS))).toList())
        .map(judged -> views.show(judged.schedule, judged.status));
  }

  private static Predicate<StoredSchedule> matching(SubjectFilter filter) {
    String term = filter.term();
    Scope store = filter.storeScope();
    String part = requireNonNullElse(filter.name(), "").toLowerCase(Locale.ROOT);
    return schedule -> {
      List<String> worksOn = requireNonNullElse(schedule.worksOn, List.of());
      return (term == null
              || schedule.subjects().stream().anyMatch(scope -> scope.terms().contains(term)))
          && (store == null || worksOn.contains(store.name()))
          && Stream.concat(Stream.of(schedule.name), worksOn.stream())
              .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains(part));
    };
  }
}
