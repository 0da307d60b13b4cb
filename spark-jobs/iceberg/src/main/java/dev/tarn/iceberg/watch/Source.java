package dev.tarn.iceberg.watch;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.TableName;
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
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Polls one source table, for all that follow it. */
final class Source extends Check {
  private final TableName name;
  private final Set<Follower> followers = new LinkedHashSet<>(2);
  private final Pace pace;
  private @Nullable Head head;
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

  @Override
  protected Request prepare(long began) {
    List<Follower.Poll> polls = followers.stream().map(follower -> follower.begin(began)).toList();
    boolean inWholeSchema = followers.stream().anyMatch(Follower::needsMergeOnRead);
    Head last = head;
    Probe used =
        last == null || followers.stream().anyMatch(follower -> follower.needsMetadata(last))
            ? null
            : probe;
    // If the poll fails, the next one loads the table.
    probe = null;
    return catalog -> {
      try {
        Probe.Loaded loaded = catalog.poll(name, used);
        if (loaded == null) {
          return () -> record(began, polls, requireNonNull(last), used, null);
        }
        Head found = Head.of(loaded.table(), inWholeSchema);
        return () -> record(began, polls, found, loaded.probe(), loaded.table().metadata());
      } catch (TableFailure e) {
        if (!CatalogReader.isAbsence(e)) {
          throw e;
        }
        return () -> record(began, polls, Head.absent(e), null, null);
      }
    };
  }

  /** The metadata is null unless this poll loaded it. */
  private void record(
      long began,
      List<Follower.Poll> polls,
      Head found,
      @Nullable Probe next,
      @Nullable TableMetadata metadata) {
    if (head == null || !Objects.equals(head.version(), found.version())) {
      adjustPace(began, metadata);
    }
    head = found;
    probe = next;
    polledAt = began;
    polls.forEach(poll -> poll.found(found, metadata));
  }

  private void adjustPace(long began, @Nullable TableMetadata metadata) {
    long offset = Timing.now() - System.currentTimeMillis();
    if (head != null) {
      pace.changedAt(began);
    } else if (metadata != null) {
      // A new watcher leaves idle tables idle.
      pace.changedAt(Math.min(began, metadata.lastUpdatedMillis() + offset));
    }
    // Upkeep between a steady writer's commits would hide their rhythm.
    List<HistoryEntry> log =
        metadata == null
            ? List.of()
            : metadata.snapshotLog().stream()
                .filter(commit -> Head.isWrite(metadata.snapshot(commit.snapshotId())))
                .toList();
    pace.expectAfter(
        log.subList(Math.max(0, log.size() - Pace.COMMITS), log.size()).stream()
            .map(commit -> commit.timestampMillis() + offset)
            .toList(),
        head == null ? null : polledAt);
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
      return requireNonNull(head).madeByTarn()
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
    Head last = head;
    return last != null && followers.stream().allMatch(follower -> follower.ignores(last));
  }
}
