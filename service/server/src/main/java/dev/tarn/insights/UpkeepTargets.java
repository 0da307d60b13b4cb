package dev.tarn.insights;

import dev.tarn.api.Paging;
import dev.tarn.contract.oms.OmsOperation;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.contract.oms.StoreLocation;
import dev.tarn.oms.JsonRows;
import dev.tarn.oms.Selection;
import dev.tarn.oms.StoreFreshness;
import dev.tarn.oms.StoreHealth;
import dev.tarn.oms.StoreReads;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns a store's current findings into the work of an upkeep job. */
@Component
record UpkeepTargets(StoreReads reads, StoreHealth stores, JsonRows rows, Clock clock) {
  private record Scored(OmsUpkeepSpec.Target target, double score) {}

  OmsUpkeepSpec.Findings of(OmsUpkeepSpec spec, StoreLocation location) {
    return reads.readAtOnce(spec.store(), id -> read(id, spec, location));
  }

  private OmsUpkeepSpec.Findings read(long storeId, OmsUpkeepSpec spec, StoreLocation location) {
    Instant now = clock.instant();
    StoreFreshness store = stores.freshness(spec.store());
    Map<Health.Examined, Health.TableHealth> tables = new HashMap<>();
    List<String> unknown = new ArrayList<>();
    if (spec.tables() == null) {
      tables.putAll(Health.judged(queries(storeId, null), Search.ANY, now, store));
    } else {
      for (String name : spec.tables()) {
        Map<Health.Examined, Health.TableHealth> named =
            Health.judged(queries(storeId, name), Search.ANY, now, store);
        tables.putAll(named);
        if (named.isEmpty()) {
          unknown.add(name);
        }
      }
    }
    List<OmsUpkeepSpec.Target> targets =
        tables.entrySet().stream()
            .map(table -> scored(table.getKey(), table.getValue().findings(), spec.operations()))
            .sorted(
                Comparator.comparingDouble(Scored::score)
                    .reversed()
                    .thenComparing(table -> table.target().path()))
            .map(Scored::target)
            .filter(target -> spec.tables() != null || !target.operations().isEmpty())
            .toList();
    return new OmsUpkeepSpec.Findings(
        location,
        targets,
        unknown,
        store.seenAt() == null
            ? "The store has had no good refresh, so it may lack findings."
            : Health.notRefreshed(store, now));
  }

  private InsightQueries queries(long storeId, @Nullable String table) {
    Selection selection = new Selection(null, null, null, table);
    return new InsightQueries(
        rows, selection, selection.parameters(storeId), Paging.of(null, null));
  }

  /** Only the findings that the job can mend count. */
  private static Scored scored(
      Health.Examined table, List<Finding> findings, List<OmsOperation> wanted) {
    Map<OmsOperation, Double> scores = new TreeMap<>();
    for (Finding finding : findings) {
      finding
          .kind()
          .operation()
          .filter(wanted::contains)
          .ifPresent(operation -> scores.put(operation, finding.score()));
    }
    TableLayout layout = table.layout();
    return new Scored(
        new OmsUpkeepSpec.Target(
            layout.puid(),
            layout.path(),
            layout.database() + "." + layout.table(),
            layout.version(),
            table.committedAt(),
            List.copyOf(scores.keySet()),
            layout.zorderColumns(),
            table.vacuum().retainHours(),
            table.lag() != null),
        scores.values().stream().mapToDouble(Double::doubleValue).sum());
  }
}
