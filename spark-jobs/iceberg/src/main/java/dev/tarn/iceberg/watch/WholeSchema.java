package dev.tarn.iceberg.watch;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.iceberg.table.catalog.TableScopes;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.watch.poll.Lane;
import dev.tarn.iceberg.watch.poll.Poller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** An entry that names no table. Its pairs come and go with the listings of its schema. */
final class WholeSchema {
  private final FollowedSchedule schedule;
  private final SyncEntry entry;
  private final Poller poller;
  private final Poller cowPoller;
  private final List<Listing> listings = new ArrayList<>();
  private final Map<String, FollowedPair> pairs = new HashMap<>();
  private final Set<String> outOfScope = new HashSet<>();

  /** Starts to list the schema, and that of the CoW tables if it is another. */
  WholeSchema(FollowedSchedule schedule, SyncEntry entry, Poller poller, Poller cowPoller) {
    this.schedule = schedule;
    this.entry = entry;
    this.poller = poller;
    this.cowPoller = cowPoller;
    listings.add(new Listing(poller, schedule, entry.schema(), this::sourcesListed));
    if (!hasOneSchema()) {
      listings.add(new Listing(cowPoller, schedule, entry.cowSchema(), this::cowTablesListed));
    }
    for (Listing listing : listings) {
      schedule.expect(listing);
      listing.askNow(Lane.BUSY);
    }
  }

  /** Follows a pair that the schedule has synced before, listed or not, if it is this entry's. */
  void addKnown(KnownPair known) {
    if (known.equals(namesOf(known.source().table()))) {
      add(known.source().table(), true);
    }
  }

  private void sourcesListed(Set<String> tables, long began) {
    pairs.values().removeIf(FollowedPair::isStopped);
    pairs.forEach((table, pair) -> pair.listed(tables.contains(table)));
    for (String table : List.copyOf(outOfScope)) {
      if (!tables.contains(table)) {
        outOfScope.remove(table);
        schedule.setProblem(namesOf(table), null);
      }
    }
    tables.stream().filter(table -> !pairs.containsKey(table)).forEach(table -> add(table, false));
    if (hasOneSchema()) {
      cowTablesListed(tables, began);
    }
  }

  private void cowTablesListed(Set<String> tables, long began) {
    // Several catalogs list names in lower case.
    Set<String> folded = tables.stream().map(WholeSchema::fold).collect(Collectors.toSet());
    for (FollowedPair pair : pairs.values()) {
      pair.cowTableListed(folded.contains(fold(pair.names().target().table())), began);
    }
  }

  private void add(String table, boolean known) {
    KnownPair names = namesOf(table);
    if (entry.excluding(table) != null || schedule.follows(names)) {
      return;
    }
    try {
      TableScopes.requirePair(
          schedule.scopes(), names.source(), names.target(), entry.forTable(table).cowLocation());
    } catch (TableFailure e) {
      outOfScope.add(table);
      schedule.setProblem(
          names, FollowedSchedule.cannotFollow(names.source().toString(), e.getMessage()));
      return;
    }
    pairs.put(table, schedule.follow(entry, names, poller, cowPoller, known));
  }

  private KnownPair namesOf(String table) {
    return new KnownPair(entry.source(table), entry.target(table));
  }

  private boolean hasOneSchema() {
    return entry.cowCatalog().equals(entry.catalog()) && entry.cowSchema().equals(entry.schema());
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  void stop() {
    listings.forEach(Listing::stop);
  }
}
