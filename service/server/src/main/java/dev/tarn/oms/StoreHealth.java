package dev.tarn.oms;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Sort;
import dev.tarn.contract.access.Scopes;
import dev.tarn.health.HealthGauges;
import dev.tarn.health.HealthQueries;
import dev.tarn.health.HealthQueries.HealthQuery;
import dev.tarn.health.HealthState;
import dev.tarn.metrics.Scrape;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads stores with their health, for lists, metrics and insights. */
@Component
public class StoreHealth {
  /** For a store with neither a freshness nor a schedule: the shortest silence that is noticed. */
  private static final Duration DEFAULT_FRESHNESS = Duration.ofHours(1);

  private static final Map<String, String> ORDERS =
      Map.of(
          "name",
          Sort.byNames("e.name"),
          "health",
          "rule.health",
          "lastRefreshedAt",
          "e.last_refreshed_at");

  private final Stores stores;
  private final HealthQueries health;
  private final JdbcClient jdbc;
  private final HealthGauges gauges;

  StoreHealth(Stores stores, HealthQueries health, JdbcClient jdbc, Clock clock) {
    this.stores = stores;
    this.health = health;
    this.jdbc = jdbc;
    this.gauges = new HealthGauges(clock, "store", "refresh");
  }

  /** The store is shown as the caller read it, so that it matches its ETag. */
  OmsStore show(StoredStore store) {
    return OmsStore.of(
        store,
        health
            .of(StoredStore.class)
            .byId(store.id)
            .orElseThrow(() -> Stores.missing(store.name))
            .status());
  }

  Page<OmsStore> list(
      Scopes reader,
      @Nullable String name,
      @Nullable List<HealthState> wanted,
      @Nullable String sort,
      Paging paging) {
    return visibleTo(reader)
        .filter("strpos(lower(e.name), lower(:name)) > 0", "name", name)
        .withHealth(wanted)
        .page(paging, Sort.sql(requireNonNullElse(sort, "name"), ORDERS) + ", e.name")
        .map(found -> OmsStore.of(found.entity(), found.status()));
  }

  private HealthQuery<StoredStore> visibleTo(Scopes reader) {
    return health
        .of(StoredStore.class)
        .where(
            "'store:' || e.name || '/' ^@ ANY (:held)",
            Map.of("held", reader.keys().toArray(String[]::new)))
        .onEnginesOf(reader);
  }

  public StoreFreshness freshness(String name) {
    StoredStore store = stores.get(name);
    // A round passes on what was read up to an interval before it, and the next ends an interval
    // later.
    long millis =
        jdbc.sql(
                """
                SELECT coalesce(own_ms, scheduled_ms, ?) + (SELECT 2 * coalesce(max(interval_ms), 0) FROM continuous_job WHERE store_id = id)
                FROM oms_store store, store_freshness(store) WHERE id = ?
                """)
            .params(DEFAULT_FRESHNESS.toMillis(), store.id)
            .query(Long.class)
            .optional()
            .orElseThrow(() -> Stores.missing(name));
    return new StoreFreshness(
        // A store that is ingested outside of the service has only its process jobs.
        store.seenAt == null ? store.lastRefreshedAt : store.seenAt,
        Duration.ofMillis(millis),
        new SilenceLimits(store.declaration().silence()));
  }

  @EventListener
  void measure(Scrape scrape) {
    gauges.set(
        scrape,
        visibleTo(scrape.reader()).all(),
        store -> Tags.of("store", store.name, "engine", store.engine),
        store -> requireNonNullElse(store.lastRefreshedAt, store.createdAt));
  }
}
