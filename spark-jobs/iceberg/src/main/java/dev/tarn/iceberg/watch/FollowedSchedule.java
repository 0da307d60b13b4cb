package dev.tarn.iceberg.watch;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.watch.WatchList.Followed;
import dev.tarn.contract.watch.WatchReport.ScheduleState;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.watch.poll.Poller;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One version of one schedule: its pairs or tables, and how their polling goes. */
final class FollowedSchedule {
  private static final Logger LOG = LoggerFactory.getLogger(FollowedSchedule.class);

  private final Followed definition;
  private final Sources sources;
  private final Outbox outbox;
  private final Map<KnownPair, FollowedPair> pairs = new HashMap<>();
  private final List<WholeSchema> schemas = new ArrayList<>();
  private final KeptTables kept;

  // Both are keyed by the pair, check or entry that they are about.
  private final Set<Object> unseen = new HashSet<>();
  private final Map<Object, String> problems = new LinkedHashMap<>();

  private ScheduleState reported;

  /** Starts to follow it. A table's own entry goes first, and so wins over its schema's. */
  FollowedSchedule(Followed definition, Sources sources, Outbox outbox) {
    this.definition = definition;
    this.sources = sources;
    this.outbox = outbox;
    this.reported = new ScheduleState(id(), definition.version(), false, null);
    this.kept = new KeptTables(this, sources);
    definition.upkeep().forEach(this::start);
    definition.entries().stream()
        .sorted(Comparator.comparing(entry -> entry.morTable() == null))
        .forEachOrdered(this::start);
    schemas.forEach(schema -> definition.knownPairs().forEach(schema::addKnown));
  }

  private void start(TableSelection tables) {
    try {
      kept.start(tables, sources.pollerOf(tables.catalog(), scopes()));
    } catch (TableFailure e) {
      setProblem(tables, cannotFollow(tables.toString(), e.getMessage()));
    }
  }

  private void start(SyncEntry entry) {
    String table = entry.morTable();
    try {
      Poller poller = sources.pollerOf(entry.catalog(), scopes());
      Poller cowPoller = sources.pollerOf(entry.cowCatalog(), scopes());
      if (table == null) {
        schemas.add(new WholeSchema(this, entry, poller, cowPoller));
        return;
      }
      KnownPair names = new KnownPair(entry.source(table), entry.target(table));
      if (!follows(names)) {
        follow(entry, names, poller, cowPoller, false);
      }
    } catch (TableFailure e) {
      String schema = Namespace.quote(entry.catalog()) + "." + entry.schema();
      setProblem(
          entry,
          cannotFollow(table == null ? schema : entry.source(table).toString(), e.getMessage()));
    }
  }

  UUID id() {
    return definition.id();
  }

  Scopes scopes() {
    return definition.scopes();
  }

  Outbox outbox() {
    return outbox;
  }

  /** The known pairs do not count: they grow by the pairs that it has found itself. */
  boolean isDefinedBy(Followed other) {
    return definition.version().equals(other.version())
        && definition.entries().equals(other.entries())
        && definition.upkeep().equals(other.upkeep())
        && scopes().equals(other.scopes());
  }

  boolean follows(KnownPair names) {
    return pairs.containsKey(names);
  }

  FollowedPair follow(
      SyncEntry entry, KnownPair names, Poller poller, Poller cowPoller, boolean known) {
    Source source = sources.get(names.source(), poller);
    FollowedPair pair = new FollowedPair(this, entry, names, source, cowPoller, known);
    pairs.put(names, pair);
    expect(pair);
    source.add(pair);
    return pair;
  }

  void unfollow(FollowedPair pair) {
    pair.stop();
    pairs.remove(pair.names());
    sources.release(pair);
    outbox.remove(pair);
  }

  void stop() {
    kept.stop();
    schemas.forEach(WholeSchema::stop);
    List.copyOf(pairs.values()).forEach(this::unfollow);
  }

  /**
   * The schedule has not seen all its tables until it {@link #saw} this, or has a problem with it.
   */
  void expect(Object subject) {
    unseen.add(subject);
  }

  void saw(Object subject) {
    if (unseen.remove(subject) && unseen.isEmpty() && !reported.sawAll()) {
      outbox.hurry();
    }
  }

  /** Null clears the subject's problem. */
  void setProblem(Object subject, @Nullable String problem) {
    if (problem == null) {
      problems.remove(subject);
    } else {
      problems.put(subject, problem);
      saw(subject);
    }
    if (problems.isEmpty() != (reported.problem() == null)) {
      outbox.hurry();
    }
  }

  static String cannotFollow(String name, @Nullable String reason) {
    return "Cannot follow " + name + ": " + reason;
  }

  /** Its state, for the next report. */
  ScheduleState report() {
    String problem = problems.values().stream().findFirst().orElse(null);
    if ((problem == null) != (reported.problem() == null)) {
      LOG.info("Schedule {}: {}", id(), requireNonNullElse(problem, "its problems are over"));
    }
    if (problems.size() > 1) {
      problem += " (and %d more)".formatted(problems.size() - 1);
    }
    reported =
        new ScheduleState(
            id(), definition.version(), reported.sawAll() || unseen.isEmpty(), problem);
    return reported;
  }
}
