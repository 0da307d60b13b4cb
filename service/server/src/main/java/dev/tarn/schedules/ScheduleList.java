package dev.tarn.schedules;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Sort;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.health.HealthQueries;
import dev.tarn.health.HealthQueries.HealthQuery;
import dev.tarn.health.HealthState;
import dev.tarn.jobs.SubjectFilter;
import dev.tarn.security.Caller;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Filters, sorts and pages schedules in Postgres. Only those on the page have their job decrypted.
 */
@Component
record ScheduleList(HealthQueries health, ScheduleViews views) {
  static final String SORTS = "name, health, nextTickAt or lastSucceededAt." + Sort.HOW;

  private static final Map<String, String> ORDERS =
      Map.of(
          "name", Sort.byNames("e.name"),
          "health", "rule.health",
          "nextTickAt", "CASE WHEN NOT e.paused AND e.trigger = 'CRON' THEN e.next_tick_at END",
          "lastSucceededAt", "e.last_succeeded_at");

  /** One whose needs are unknown needs everything, and the key of that scope is empty. */
  private static final String IN_SCOPES =
      "NOT EXISTS (SELECT FROM unnest(coalesce(e.needs, ARRAY[''])) AS need WHERE NOT need ^@ ANY (:held))";

  private static final String NAME_HOLDS =
      "EXISTS (SELECT FROM unnest(e.works_on || e.name) AS part WHERE strpos(lower(part), lower(:name)) > 0)";

  HealthQuery<StoredSchedule> visibleTo(Scopes reader) {
    return health
        .of(StoredSchedule.class)
        .where(IN_SCOPES, Map.of("held", reader.keys().toArray(String[]::new)))
        .onEnginesOf(reader);
  }

  Page<Schedule> page(
      Caller caller,
      SubjectFilter subject,
      @Nullable List<HealthState> wanted,
      @Nullable String sort,
      Paging paging) {
    Scope store = subject.storeScope();
    return visibleTo(caller.scopes())
        .filter(":term = ANY (e.terms)", "term", subject.term())
        .filter(":store = ANY (e.works_on)", "store", store == null ? null : store.name())
        .filter(NAME_HOLDS, "name", subject.name())
        .withHealth(wanted)
        .page(paging, Sort.sql(requireNonNullElse(sort, "name"), ORDERS) + ", e.name")
        .map(views::show);
  }
}
