package dev.tarn.conversion;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Sort;
import dev.tarn.health.HealthState;
import dev.tarn.security.Caller;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/** Lists pairs. Scopes and health are judged here, since Postgres holds neither. */
@Component
class PairList {
  static final String SORTS =
      "source, cowTable, health, lastSyncedAt, oldestPinAt, retainedBytes, method, deletes or engine."
          + Sort.HOW;

  private static final int READ_AT_ONCE = 1001;

  private static final Comparator<ConvertedTable> BY_SOURCE =
      Sort.byName(ConvertedTable::catalog)
          .thenComparing(Sort.byName(ConvertedTable::schema))
          .thenComparing(Sort.byName(ConvertedTable::morTable));

  private static final Map<String, Comparator<ConvertedTable>> ORDERS =
      Map.of(
          "source", BY_SOURCE,
          "cowTable",
              Sort.byName(ConvertedTable::cowCatalog)
                  .thenComparing(Sort.byName(ConvertedTable::cowSchema))
                  .thenComparing(Sort.byName(ConvertedTable::cowTable)),
          "health", Sort.by(pair -> pair.status().health()),
          "lastSyncedAt", Sort.by(ConvertedTable::lastSyncedAt),
          "oldestPinAt", Sort.by(ConvertedTable::oldestPinAt),
          "retainedBytes", Sort.by(ConvertedTable::retainedBytes),
          "method", Sort.by(ConvertedTable::method),
          "deletes", Sort.by(ConvertedTable::deletes),
          "engine", Sort.byName(ConvertedTable::engine));

  private final StoredPairs pairs;
  private final PairHealth health;

  PairList(StoredPairs pairs, PairHealth health) {
    this.pairs = pairs;
    this.health = health;
  }

  /** A part that is null or empty lets all through. */
  record Filter(
      @Nullable String engine,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String morTable,
      String name,
      @Nullable List<HealthState> health,
      Caller reader) {}

  /** Reads no further than the page needs. */
  Page<ConvertedTable> byId(Filter filter, Paging paging) {
    Function<StoredPair, ConvertedTable> judge = health.judge();
    List<ConvertedTable> found = new ArrayList<>();
    long after = requireNonNullElse(paging.after(), 0L);
    while (true) {
      List<StoredPair> read = read(filter, after, Limit.of(READ_AT_ONCE));
      judged(read, filter, judge).limit(paging.fetch() - found.size()).forEach(found::add);
      if (read.size() < READ_AT_ONCE || found.size() == paging.fetch()) {
        return paging.page(found, ConvertedTable::id);
      }
      after = read.get(read.size() - 1).id;
    }
  }

  Page<ConvertedTable> sorted(Filter filter, String sort, Paging paging) {
    Comparator<ConvertedTable> order = Sort.comparator(sort, ORDERS).thenComparing(BY_SOURCE);
    return paging.cut(
        judged(read(filter, 0, Limit.unlimited()), filter, health.judge()).sorted(order).toList());
  }

  private List<StoredPair> read(Filter filter, long after, Limit limit) {
    return pairs.list(
        filter.engine, filter.catalog, filter.schema, filter.morTable, filter.name, after, limit);
  }

  private static Stream<ConvertedTable> judged(
      List<StoredPair> read, Filter filter, Function<StoredPair, ConvertedTable> judge) {
    return read.stream()
        .filter(pair -> filter.reader.reaches(pair.schemas()))
        .map(judge)
        .filter(pair -> pair.status().isAmong(filter.health));
  }
}
