package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.upkeep.TableSelection;
import jakarta.persistence.EntityManager;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** The pairs of some sources, for a job that syncs them as a part of other work. */
@Component
public final class SourcePairs {
  private final StoredPairs stored;
  private final PairRows rows;
  private final PairHistory history;
  private final EntityManager entities;
  private final Clock clock;

  SourcePairs(
      StoredPairs stored, PairRows rows, PairHistory history, EntityManager entities, Clock clock) {
    this.stored = stored;
    this.rows = rows;
    this.history = history;
    this.entities = entities;
    this.clock = clock;
  }

  /** In any letter case, since several catalogs ignore it. */
  public List<KnownPair> of(String engine, TableSelection sources) {
    return rows
        .detached(
            stored.findBySourceInAnyCase(
                engine, sources.catalog(), sources.schema().toString(), sources.table()))
        .stream()
        .map(StoredPair::names)
        .toList();
  }

  /** Takes the good syncs of listed pairs. One that was forgotten does not come back. */
  public void synced(String engine, UUID jobId, List<ConversionResult> results) {
    Map<String, ConversionResult> good = new HashMap<>();
    results.stream()
        .filter(
            result -> List.of(SyncStatus.SYNCED, SyncStatus.UP_TO_DATE).contains(result.status()))
        .forEach(result -> good.put(PairName.of(result).targetKey(), result));
    Map<StoredPair, ConversionResult> taken = new HashMap<>();
    for (StoredPair pair : rows.lock(engine, good.values().stream().map(PairName::of).toList())) {
      ConversionResult result = requireNonNull(good.get(pair.name().targetKey()));
      pair.synced(jobId, result, clock.instant());
      taken.put(pair, result);
    }
    history.add(jobId, taken);
    entities.flush();
  }
}
