package dev.tarn.conversion;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Sort;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.health.HealthQueries;
import dev.tarn.health.HealthQueries.HealthQuery;
import dev.tarn.health.HealthState;
import dev.tarn.health.WithHealth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Filters, sorts and pages pairs in Postgres. */
@Component
record PairList(HealthQueries health, PairTimings timings) {
  static final String SORTS =
      "source, cowTable, health, lagSeconds, lastSyncedAt, oldestPinAt, retainedBytes, method, deletes or engine."
          + Sort.HOW;

  private static final String BY_SOURCE = Sort.byNames("e.catalog", "e.mor_schema", "e.mor_table");
  private static final Map<String, String> ORDERS =
      Map.of(
          "source",
          BY_SOURCE,
          "cowTable",
          Sort.byNames("e.cow_catalog", "e.cow_schema", "e.cow_table"),
          "health",
          "rule.health",
          "lagSeconds",
          "(SELECT lag_seconds FROM pair_timing(e, :at))",
          "lastSyncedAt",
          "e.last_synced_at",
          "oldestPinAt",
          "e.oldest_pin_at",
          "retainedBytes",
          "e.retained_bytes",
          "method",
          "e.method",
          "deletes",
          "e.deletes",
          "engine",
          Sort.byNames("e.engine"));

  private static final String NAME_HOLDS =
      """
      strpos(lower(e.catalog || '.' || e.mor_schema || '.' || e.mor_table), lower(:name)) > 0
        OR strpos(lower(e.cow_catalog || '.' || e.cow_schema || '.' || e.cow_table), lower(:name)) > 0
      """;

  private static final String IN_SCOPES =
      """
      e.catalog || '/' || e.mor_schema || '.' ^@ ANY (:held) AND e.cow_catalog || '/' || e.cow_schema || '.' ^@ ANY (:held)
      """;

  /** A part that is null or empty lets all through. */
  record Filter(
      @Nullable String engine,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String morTable,
      @Nullable String name,
      @Nullable UUID scheduleId,
      @Nullable List<HealthState> health,
      Scopes reader) {}

  Page<ConvertedTable> byId(Filter filter, Paging paging) {
    List<WithHealth<StoredPair>> found =
        matching(filter)
            .filter("e.id > :after", "after", paging.after())
            .first(paging.fetch(), "e.id");
    return shown(paging.page(found, pair -> pair.entity().id));
  }

  Optional<ConvertedTable> one(long id) {
    return health
        .of(StoredPair.class)
        .byId(id)
        .map(pair -> ConvertedTable.of(pair, timings.of(List.of(pair)).apply(pair.entity())));
  }

  Page<ConvertedTable> sorted(Filter filter, String sort, Paging paging) {
    return shown(
        matching(filter).page(paging, Sort.sql(sort, ORDERS) + ", " + BY_SOURCE + ", e.id"));
  }

  private Page<ConvertedTable> shown(Page<WithHealth<StoredPair>> page) {
    Function<StoredPair, PairTimings.Timing> timing = timings.of(page.items());
    return page.map(pair -> ConvertedTable.of(pair, timing.apply(pair.entity())));
  }

  HealthQuery<StoredPair> visibleTo(Scopes reader) {
    return health
        .of(StoredPair.class)
        .where(
            IN_SCOPES,
            Map.of("held", reader.held().stream().flatMap(PairList::prefix).toArray(String[]::new)))
        .onEnginesOf(reader);
  }

  private HealthQuery<StoredPair> matching(Filter filter) {
    return visibleTo(filter.reader)
        .filter("e.engine = :engine", "engine", filter.engine)
        .filter("e.catalog = :catalog", "catalog", filter.catalog)
        .filter("e.mor_schema = :schema", "schema", filter.schema)
        .filter("e.mor_table = :morTable", "morTable", filter.morTable)
        .filter(NAME_HOLDS, "name", filter.name)
        .filter(
            "e.id IN (SELECT pair_id FROM pair_schedule WHERE schedule_id = :schedule)",
            "schedule",
            filter.scheduleId)
        .withHealth(filter.health);
  }

  /** How "catalog/schema." starts for the schemas that the scope covers. */
  private static Stream<String> prefix(Scope scope) {
    return switch (scope.kind()) {
      case EVERYTHING -> Stream.of("");
      case TABLES -> {
        List<String> parts = Namespace.split(scope.name());
        yield Stream.of(
            parts.stream()
                .skip(1)
                .map(level -> Namespace.quote(level) + ".")
                .collect(Collectors.joining("", parts.get(0) + "/", "")));
      }
      case STORE, PATH, ENGINE -> Stream.of();
    };
  }
}
