package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncOptions;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A conversion's entries, by the names of the pairs that they sync. */
final class SyncEntries {
  private final Map<PairName, SyncEntry> byName = new HashMap<>();
  private final ConversionSpec spec;

  SyncEntries(List<SyncEntry> entries, ConversionSpec spec) {
    this.spec = spec;
    entries.forEach(entry -> byName.put(PairName.of(entry), entry));
  }

  Collection<SyncEntry> all() {
    return byName.values();
  }

  /** Whether they sync the pair. An entry that names another method does not. */
  boolean sync(StoredPair pair) {
    return entryOf(pair.name()).isPresent() && optionsOf(pair.name()).pair().suit(pair.method);
  }

  SyncOptions optionsOf(PairName pair) {
    return entryOf(pair).map(this::optionsOf).orElse(spec.options());
  }

  SyncOptions optionsOf(SyncEntry entry) {
    return spec.options().forEntry(entry);
  }

  /** The freshness that the pair's entry names, or else its job. */
  Optional<Duration> freshnessOf(PairName pair) {
    return entryOf(pair)
        .map(entry -> entry.freshness() == null ? spec.freshness() : entry.freshness());
  }

  /** The pair's own entry, or else that of its schema. */
  Optional<SyncEntry> entryOf(PairName pair) {
    String table = requireNonNull(pair.morTable());
    return Optional.ofNullable(byName.get(pair))
        .or(
            () ->
                Optional.ofNullable(byName.get(pair.wholeSchema()))
                    .filter(
                        schema ->
                            schema.target(table).table().equals(pair.cowTable())
                                && schema.excluding(table) == null));
  }
}
