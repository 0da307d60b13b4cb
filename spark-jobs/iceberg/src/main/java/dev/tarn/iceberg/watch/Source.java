package dev.tarn.iceberg.watch;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.Refs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.watch.catalog.CatalogReader;
import dev.tarn.iceberg.watch.catalog.Probe;
import dev.tarn.iceberg.watch.poll.Check;
import dev.tarn.iceberg.watch.poll.Lane;
import dev.tarn.iceberg.watch.poll.Pace;
import dev.tarn.iceberg.watch.poll.Poller;
import dev.tarn.iceberg.watch.poll.Timing;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Polls one source table, for all that follow it. */
final class Source extends Check {
  private record Asked(Refs refs, Follower.Poll poll) {}

  private final TableName name;
  private final Set<Follower> followers = new LinkedHashSet<>(2);
  private final Pace pace;
  private Map<Refs, Head> heads = Map.of();
  private @Nullable Probe probe;
  private long polledAt;

  Source(TableName name, Poller poller) {
    super(poller);
    this.name = name;
    this.pace = new Pace(timing, Timing.now());
  }

  void add(Follower follower) {
    followers.add(follower);
    askNow(Lane.FIRST);
  }

  /** Returns whether that was its last follower. */
  boolean remove(Follower follower) {
    followers.remove(follower);
    if (followers.isEmpty()) {
      stop();
    }
    return followers.isEmpty();
  }

  /** Brings the next poll forward, if a follower's freshness asks for that. */
  void reschedule() {
    askBy(lane(), nextDue(polledAt));
  }

  /** Polls again as if the table were busy. */
  void askSoon() {
    askBy(Lane.BUSY, polledAt + timing.busy());
  }

  @Override
  protected Request prepare(long began) {
    List<Asked> polls =
        followers.stream()
            .map(follower -> new Asked(follower.refs(), follower.begin(began)))
            .toList();
    boolean inWholeSchema = followers.stream().anyMatch(Follower::needsMergeOnRead);
    Map<Refs, Head> last = heads;
    Probe used = followers.stream().anyMatch(this::needsMetadata) ? null : probe;
    // If the poll fails, the next one loads the table.
    probe = null;
    return catalog -> {
      try {
        Probe.Loaded loaded = catalog.poll(name, used);
        if (loaded == null) {
          return () -> record(began, polls, last, used, null);
        }
        Map<Refs, Head> found =
            headsOf(polls, refs -> Head.of(loaded.table(), refs, inWholeSchema));
        return () -> record(began, polls, found, loaded.probe(), loaded.table());
      } catch (TableFailure e) {
        if (!CatalogReader.isAbsence(e)) {
          throw e;
        }
        return () -> record(began, polls, headsOf(polls, refs -> Head.absent(e)), null, null);
      }
    };
  }

  private boolean needsMetadata(Follower follower) {
    Head last = heads.get(follower.refs());
    return last == null || follower.needsMetadata(last);
  }

  private static Map<Refs, Head> headsOf(List<Asked> polls, Function<Refs, Head> head) {
    return polls.stream()
        .map(Asked::refs)
        .distinct()
        .collect(Collectors.toUnmodifiableMap(refs -> refs, head));
  }

  /** The table is null unless this poll loaded it. */
  private void record(
      long began,
      List<Asked> polls,
      Map<Refs, Head> found,
      @Nullable Probe next,
      @Nullable LoadedTable table) {
    found.keySet().stream()
        .filter(refs -> hasMoved(heads.get(refs), requireNonNull(found.get(refs))))
        .findFirst()
        .ifPresent(
            refs ->
                adjustPace(
                    began,
                    heads.containsKey(refs),
                    table == null ? null : Head.onBranch(table, refs)));
    heads = found;
    probe = next;
    polledAt = began;
    polls.forEach(asked -> asked.poll().found(requireNonNull(found.get(asked.refs())), table));
  }

  private static boolean hasMoved(@Nullable Head last, Head found) {
    return last == null || !Objects.equals(last.version(), found.version());
  }

  private void adjustPace(long began, boolean wasSeen, @Nullable LoadedTable table) {
    long offset = Timing.now() - System.currentTimeMillis();
    if (wasSeen) {
      pace.changedAt(began);
    } else if (table != null) {
      // A new watcher leaves idle tables idle.
      pace.changedAt(Math.min(began, table.metadata().lastUpdatedMillis() + offset));
    }
    List<Long> log = table == null ? List.of() : timesOfWrites(table);
    pace.expectAfter(
        log.subList(Math.max(0, log.size() - Pace.COMMITS), log.size()).stream()
            .map(time -> time + offset)
            .toList(),
        wasSeen ? polledAt : null);
  }

  /** Oldest first. Upkeep between a steady writer's commits would hide their rhythm. */
  private static List<Long> timesOfWrites(LoadedTable table) {
    TableMetadata metadata = table.metadata();
    // The log outlasts expiry, but only main has one.
    return table.isOnMain()
        ? metadata.snapshotLog().stream()
            .filter(commit -> Head.isWrite(metadata.snapshot(commit.snapshotId())))
            .map(HistoryEntry::timestampMillis)
            .toList()
        : SourceVersion.ancestorsOf(table)
            .filter(Head::isWrite)
            .limit(Pace.COMMITS)
            .map(Snapshot::timestampMillis)
            .sorted()
            .toList();
  }

  @Override
  protected void onProblem(String reason) {
    followers.forEach(follower -> follower.failed(reason));
  }

  @Override
  protected Lane lane() {
    return pace.isBusy(Timing.now()) && !isIgnored() ? Lane.BUSY : Lane.IDLE;
  }

  @Override
  protected long nextDue(long lastBegan) {
    if (isIgnored()) {
      // A CoW table changes with each sync. Only a new table of that name matters.
      return heads.values().stream().anyMatch(Head::madeByTarn)
          ? lastBegan + timing.ignored()
          : pace.next(lastBegan, timing.ignored());
    }
    long longest = timing.idle();
    for (Follower follower : followers) {
      Duration freshness = follower.freshness();
      longest = freshness == null ? longest : Math.min(longest, freshness.toMillis() / 2);
    }
    return pace.next(lastBegan, longest);
  }

  private boolean isIgnored() {
    return followers.stream()
        .allMatch(
            follower -> {
              Head last = heads.get(follower.refs());
              return last != null && follower.ignores(last);
            });
  }
}
