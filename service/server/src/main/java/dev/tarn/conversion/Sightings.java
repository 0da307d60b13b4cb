package dev.tarn.conversion;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.schedules.ScheduledSpec;
import dev.tarn.schedules.ScheduledSpecs;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Passes a watcher's polls on to the pairs, and adds the pairs of new tables. */
@Component
record Sightings(
    PolledPairs polled,
    StoredPairs stored,
    PairRows rows,
    PairSchedules links,
    ScheduledSpecs specs,
    CarryOns carryOns,
    TransactionTemplate transaction,
    Clock clock) {

  /**
   * What came of a report's sightings.
   *
   * @param states one for each sighting
   * @param changedSchedules those that may have a sync due now
   * @param claims by schedule, the pairs that it names whose CoW table is listed with another
   *     source
   */
  record Taken(
      List<PairState> states, Set<UUID> changedSchedules, Map<UUID, List<KnownPair>> claims) {}

  /** Passes over the sightings of other schedules than these, such as one that was just paused. */
  Taken take(String engine, Set<UUID> schedules, List<Sighting> sightings) {
    if (sightings.isEmpty()) {
      return new Taken(List.of(), Set.of(), Map.of());
    }
    Instant now = clock.instant();
    Map<Integer, PolledPairs.Row> before = polled.of(engine, sightings, now);
    Map<Long, Instant> unchanged = new HashMap<>();
    Map<UUID, List<Sighting>> news = new HashMap<>();
    Set<KnownPair> unread = new HashSet<>();
    for (int i = 0; i < sightings.size(); i++) {
      Sighting sighting = sightings.get(i);
      PolledPairs.Row row = before.get(i);
      boolean isKnown = row != null && row.sameSource();
      if (!schedules.contains(sighting.scheduleId())) {
        continue;
      }
      if (row != null && isKnown && row.knows(sighting)) {
        unchanged.put(row.id(), now.minus(sighting.age()));
      } else if (isKnown || (sighting.mayBeNew() && sighting.sourceVersion() != null)) {
        news.computeIfAbsent(sighting.scheduleId(), id -> new ArrayList<>()).add(sighting);
        if (row == null || (isKnown && row.neverRead())) {
          unread.add(sighting.pair());
        }
      }
    }

    polled.checked(unchanged);
    Map<Sighting, PairState> refusals = new HashMap<>();
    Map<UUID, List<KnownPair>> claims = new HashMap<>();
    news.forEach(
        (id, ofSchedule) ->
            specs
                .of(id)
                .filter(
                    schedule ->
                        schedule.type().equals(ConversionSpec.TYPE)
                            && schedule.engine().equals(engine))
                .ifPresent(
                    schedule ->
                        transaction.executeWithoutResult(
                            status -> {
                              SyncEntries entries = links.entriesOf(schedule);
                              List<Sighting> wanted =
                                  withoutSecondTables(engine, entries, ofSchedule, unread);
                              List<KnownPair> claimed =
                                  apply(schedule, entries, wanted, now, refusals);
                              if (!claimed.isEmpty()) {
                                claims.put(id, claimed);
                              }
                            })));

    Map<Integer, PolledPairs.Row> after =
        news.isEmpty() ? before : polled.of(engine, sightings, now);
    return new Taken(
        IntStream.range(0, sightings.size())
            .mapToObj(i -> refusals.getOrDefault(sightings.get(i), state(after.get(i))))
            .toList(),
        news.keySet(),
        claims);
  }

  /**
   * A whole schema's entry makes no table for a renamed source that keeps its old CoW table, or is
   * about to.
   *
   * @param unread the pairs that are new, or whose source no driver has read
   */
  private List<Sighting> withoutSecondTables(
      String engine, SyncEntries entries, List<Sighting> sightings, Set<KnownPair> unread) {
    List<KnownPair> fresh =
        sightings.stream()
            .map(Sighting::pair)
            .filter(pair -> unread.contains(pair) && !isNamed(pair, entries))
            .toList();
    if (fresh.isEmpty()) {
      return sightings;
    }
    List<TableName> sources = fresh.stream().map(KnownPair::source).toList();
    Set<TableName> carried = new HashSet<>(polled.carriedOn(engine, sources));
    for (SyncEntry entry : entries.all()) {
      String table = entry.morTable();
      if (table != null
          && sources.contains(entry.source(table))
          && find(engine, entry.target(table))
              .filter(pair -> !pair.source().equals(entry.source(table)))
              .isPresent()) {
        carried.add(entry.source(table));
      }
    }
    List<KnownPair> second =
        fresh.stream().filter(pair -> carried.contains(pair.source())).toList();
    second.forEach(
        names -> find(engine, names.target()).ifPresent(pair -> stored.forgetIfNeverSeen(pair.id)));
    return sightings.stream().filter(sighting -> !second.contains(sighting.pair())).toList();
  }

  private Optional<StoredPair> find(String engine, TableName cowTable) {
    return rows.detached(stored.find(engine, cowTable).stream().toList()).stream().findFirst();
  }

  private static boolean isNamed(KnownPair pair, SyncEntries entries) {
    return entries.entryOf(PairName.of(pair)).map(SyncEntry::morTable).isPresent();
  }

  /** Returns the named pairs whose CoW table is listed with another source. */
  private List<KnownPair> apply(
      ScheduledSpec schedule,
      SyncEntries entries,
      List<Sighting> sightings,
      Instant now,
      Map<Sighting, PairState> refusals) {
    List<KnownPair> claims = new ArrayList<>();
    rows.change(
        schedule.engine(),
        entries,
        sightings.stream()
            .filter(sighting -> entries.entryOf(PairName.of(sighting.pair())).isPresent())
            .toList(),
        sighting -> PairName.of(sighting.pair()),
        (pair, sighting) -> {
          String refusal = refusal(pair, sighting.pair(), entries);
          if (refusal != null) {
            KnownPair names = sighting.pair();
            boolean isClaim = !pair.source().equals(names.source()) && isNamed(names, entries);
            if (isClaim) {
              claims.add(names);
            }
            // The pair is locked, so a job that moves it cannot end between the two looks.
            refusals.put(
                sighting,
                isClaim && carryOns.isUndecided(schedule, names)
                    ? PairState.UNDECIDED
                    : PairState.refused("Cannot follow " + names.source() + ": " + refusal));
            return;
          }
          // A change of the schedule may be what mends a failing pair.
          boolean needsSync =
              pair.failures > 0 || pair.differsFrom(entries.optionsOf(pair.name()).pair());
          if (links.linkSighted(schedule, pair, needsSync)) {
            entries.freshnessOf(pair.name()).ifPresent(pair::setFreshness);
          }
          if (pair.shownVersion == null
              || sighting.refs().equals(new Refs(pair.branch, pair.tags))) {
            pair.sighted(sighting, now.minus(sighting.age()));
          }
        });
    return claims;
  }

  private static @Nullable String refusal(StoredPair pair, KnownPair sighted, SyncEntries entries) {
    if (!pair.source().equals(sighted.source())) {
      return sighted.target()
          + " is the CoW table of another source. "
          + (isNamed(sighted, entries)
              ? "A job carries it on if that is the same table, renamed. Otherwise choose"
              : "Choose")
          + " another cowTable, or drop that one.";
    }
    return entries.sync(pair)
        ? null
        : "its method is %s, and a pair can change its method only to MIRROR. Leave method out."
            .formatted(pair.method);
  }

  private static PairState state(PolledPairs.@Nullable Row row) {
    return row != null && row.sameSource() ? row.state() : PairState.NO_PAIR;
  }
}
