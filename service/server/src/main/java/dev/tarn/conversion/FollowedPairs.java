package dev.tarn.conversion;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.contract.watch.WatchList;
import dev.tarn.schedules.ScheduledSpec;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** What a watcher is told of conversions, and what comes of its sightings. */
@Component
public final class FollowedPairs {
  private final PairSchedules links;
  private final Sightings sightings;
  private final DueSyncs due;
  private final CarryOns carryOns;

  FollowedPairs(PairSchedules links, Sightings sightings, DueSyncs due, CarryOns carryOns) {
    this.links = links;
    this.sightings = sightings;
    this.due = due;
    this.carryOns = carryOns;
  }

  public List<SyncEntry> entriesOf(ScheduledSpec schedule) {
    return WatchList.entriesOf(links.specOf(schedule));
  }

  public List<KnownPair> syncedBy(ScheduledSpec schedule) {
    return links.syncedBy(schedule).stream().map(StoredPair::names).toList();
  }

  /** Returns one answer for each sighting. Only those of these schedules count. */
  public List<PairState> take(String engine, Set<UUID> schedules, List<Sighting> seen) {
    Sightings.Taken taken = sightings.take(engine, schedules, seen);
    taken.claims().forEach(carryOns::submitFor);
    taken.changedSchedules().forEach(due::submitFor);
    return taken.states();
  }
}
