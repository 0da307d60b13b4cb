package dev.tarn.iceberg.watch;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.iceberg.watch.poll.Lane;
import dev.tarn.iceberg.watch.poll.Poller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tables of a schedule of upkeep. Those of a whole schema come and go with its listings. */
final class KeptTables {
  private final FollowedSchedule schedule;
  private final Sources sources;
  private final Map<TableName, KeptTable> tables = new HashMap<>();
  private final List<Listing> listings = new ArrayList<>();

  KeptTables(FollowedSchedule schedule, Sources sources) {
    this.schedule = schedule;
    this.sources = sources;
  }

  void start(TableSelection selection, Poller poller) {
    if (selection.table() != null) {
      add(selection.nameOf(selection.table()), poller, true);
      return;
    }
    Listing listing =
        new Listing(
            poller,
            schedule,
            selection.schema(),
            (names, began) -> listed(selection, names, poller));
    listings.add(listing);
    schedule.expect(listing);
    listing.askNow(Lane.BUSY);
  }

  private void listed(TableSelection schema, Set<String> names, Poller poller) {
    tables.values().stream()
        .filter(kept -> !kept.isNamed() && schema.selects(kept.table()))
        .filter(kept -> !names.contains(kept.table().table()))
        .toList()
        .forEach(this::remove);
    names.stream()
        .filter(name -> schema.excluding(name) == null)
        .forEach(name -> add(schema.nameOf(name), poller, false));
  }

  private void add(TableName name, Poller poller, boolean isNamed) {
    if (!tables.containsKey(name)) {
      KeptTable kept = new KeptTable(schedule, name, isNamed);
      tables.put(name, kept);
      schedule.expect(kept);
      sources.get(name, poller).add(kept);
    }
  }

  private void remove(KeptTable kept) {
    tables.remove(kept.table());
    kept.stop();
    sources.release(kept);
    schedule.outbox().remove(kept);
    schedule.setProblem(kept, null);
    schedule.saw(kept);
  }

  void stop() {
    listings.forEach(Listing::stop);
    List.copyOf(tables.values()).forEach(this::remove);
  }
}
