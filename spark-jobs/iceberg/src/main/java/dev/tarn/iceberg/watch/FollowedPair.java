package dev.tarn.iceberg.watch;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.watch.poll.Lane;
import dev.tarn.iceberg.watch.poll.Poller;
import dev.tarn.iceberg.watch.poll.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pair of one schedule. It turns polls into sightings, and acts on the service's answers. */
final class FollowedPair implements Follower {
  private record Behind(PairState state, Instant since) {
    boolean isOf(PairState other) {
      return Objects.equals(state.shownVersion(), other.shownVersion())
          && state.refs().equals(other.refs());
    }
  }

  private final FollowedSchedule schedule;
  private final KnownPair names;
  private final Source source;
  private final Poller cowCatalog;
  private final Refs refsIfNew;
  private final boolean isIncluded;

  /** Null for a table of a whole schema, where a listing tells what it would. */
  private final @Nullable CowCheck cowCheck;

  private PairState state = PairState.NO_PAIR;
  private long learnedAt;
  private boolean isAnswered;
  private boolean serviceMayListIt;
  private boolean isListed = true;
  private boolean isCowTableListed;
  private boolean cowTableGone;
  private boolean stopped;
  private @Nullable Head head;
  private @Nullable Behind behind;
  private @Nullable Sighting last;
  private @Nullable UnknownCowTable unknownCowTable;

  /**
   * Polls begin once the pair is added to its source.
   *
   * @param known whether the schedule has synced it before
   */
  FollowedPair(
      FollowedSchedule schedule,
      SyncEntry entry,
      KnownPair names,
      Source source,
      Poller cowCatalog,
      boolean known) {
    this.schedule = schedule;
    this.names = names;
    this.source = source;
    this.cowCatalog = cowCatalog;
    this.refsIfNew = Refs.of(entry.options());
    this.isIncluded = entry.includes(names.source().table());
    this.cowCheck = entry.morTable() == null ? null : new CowCheck(cowCatalog, schedule, this);
    this.serviceMayListIt = known || cowCheck != null;
  }

  KnownPair names() {
    return names;
  }

  @Override
  public TableName table() {
    return names.source();
  }

  @Override
  public Refs refs() {
    return refsIn(state);
  }

  /**
   * A pair is compared by the refs that it shows, so two schedules that name different ones cannot
   * keep undoing each other's syncs. The service applies a schedule's own when it is saved.
   */
  private Refs refsIn(PairState known) {
    return known.shownVersion() == null ? refsIfNew : known.refs();
  }

  @Override
  public @Nullable Duration freshness() {
    return state.freshness();
  }

  @Override
  public boolean needsMergeOnRead() {
    return !isNamed() && !isIncluded;
  }

  @Override
  public Poll begin(long began) {
    PairState before = state;
    return (found, table) -> sighted(began, before, found, table);
  }

  private boolean isNamed() {
    return cowCheck != null;
  }

  @Override
  public boolean ignores(Head found) {
    return !isNamed() && !serviceMayListIt && versionIn(found) == null;
  }

  @Override
  public boolean needsMetadata(Head found) {
    String shown = state.shownVersion();
    return head == null
        || (shown != null
            && !shown.equals(found.version())
            && (behind == null || !behind.isOf(state)));
  }

  private @Nullable String versionIn(Head found) {
    return found.madeByTarn() && !isNamed() ? null : found.version();
  }

  /** Takes a poll's result, with the state that was known before it began. */
  private void sighted(long began, PairState before, Head found, @Nullable LoadedTable table) {
    if (stopped) {
      return;
    }
    head = found;
    String version = versionIn(found);
    if (version == null && !serviceMayListIt) {
      settleAbsence(found);
      return;
    }
    serviceMayListIt = true;
    schedule.setProblem(this, state.refusal());
    Sighting sighting =
        new Sighting(
            schedule.id(),
            names,
            Duration.ZERO,
            version,
            refsIn(before),
            before.shownVersion(),
            behindSince(before, version, table),
            isWanted(found),
            cowTableGone && Objects.equals(before.shownVersion(), state.shownVersion()));
    schedule.outbox().add(this, sighting, began, isNews(sighting));
    last = sighting;
  }

  private boolean isWanted(Head found) {
    return isNamed()
        || (found.hasBranch() && (isIncluded || found.mergeOnRead()))
        || (unknownCowTable != null && unknownCowTable.wasSyncedFrom(found));
  }

  private boolean isNews(Sighting sighting) {
    boolean differs = !Objects.equals(sighting.sourceVersion(), sighting.comparedWith());
    boolean hasPair = state.freshness() != null || sighting.mayBeNew();
    return isAnswered && hasPair && (differs || sighting.cowTableGone()) && !sighting.equals(last);
  }

  private @Nullable Instant behindSince(
      PairState before, @Nullable String version, @Nullable LoadedTable table) {
    String shown = before.shownVersion();
    if (shown == null || version == null || shown.equals(version)) {
      behind = null;
      return null;
    }
    // The first answer stands: a later expiry or change of metadata would make it look younger.
    if (behind == null || !behind.isOf(before)) {
      String snapshot = before.shownSnapshotId();
      behind =
          new Behind(
              before,
              SourceVersion.behindSince(
                  Head.onBranch(requireNonNull(table), before.refs()),
                  snapshot == null ? null : Long.valueOf(snapshot)));
    }
    return behind.since();
  }

  /** Takes the service's answer to a sighting. */
  void answered(Sighting sighting, PairState answer) {
    if (stopped) {
      return;
    }
    if (answer.undecided()) {
      source.askSoon();
      return;
    }
    String shown = answer.shownVersion();
    PairState old = state;
    state = answer;
    isAnswered = true;
    serviceMayListIt = answer.freshness() != null;
    if (sighting.cowTableGone() || !Objects.equals(shown, old.shownVersion())) {
      learnedAt = Timing.now();
      cowTableGone = false;
    }
    if (cowCheck != null && shown != null && old.shownVersion() == null) {
      cowCheck.start();
    }
    checkUnknownCowTable();
    if (!Objects.equals(answer.freshness(), old.freshness())) {
      source.reschedule();
    }
    if (!Objects.equals(answer.refusal(), old.refusal())) {
      schedule.setProblem(this, answer.refusal());
    }
    if (!refs().equals(sighting.refs())
        || (!Objects.equals(shown, sighting.comparedWith())
            && !Objects.equals(shown, sighting.sourceVersion()))) {
      // The service has ignored the poll: it looked at other refs, or a sync may have published
      // since.
      source.askNow(Lane.BUSY);
    } else if (!serviceMayListIt
        && sighting.sourceVersion() == null
        && versionIn(requireNonNull(head)) == null) {
      settleAbsence(head);
    } else if (serviceMayListIt || sighting.mayBeNew() || !isWanted(requireNonNull(head))) {
      // Otherwise the table became wanted after that poll, and the next is on its way.
      schedule.saw(this);
    }
  }

  /** The name holds no source, and the service has no such pair. */
  private void settleAbsence(Head found) {
    schedule.setProblem(this, isNamed() ? cannot(requireNonNull(found.absence())) : null);
    schedule.saw(this);
    if (!isListed) {
      schedule.unfollow(this);
    }
  }

  @Override
  public void failed(String reason) {
    // A CoW table that will not load is its own pair's failure.
    if (head == null || !ignores(head)) {
      schedule.setProblem(this, cannot(reason));
    }
  }

  String cannot(String reason) {
    return FollowedSchedule.cannotFollow(names.source().toString(), reason);
  }

  /** Takes what a listing of its schema shows. Only a poll can tell that the source is gone. */
  void listed(boolean now) {
    if (isListed != now) {
      isListed = now;
      source.askNow(Lane.FIRST);
    }
  }

  /** Takes what a listing of the CoW tables' schema shows, from a request that began then. */
  void cowTableListed(boolean now, long began) {
    isCowTableListed = now;
    checkUnknownCowTable();
    if (!now) {
      cowTableMissing(began);
    }
  }

  /** A table that its schema's entry passes over may have been converted outside the service. */
  private void checkUnknownCowTable() {
    if (!isCowTableListed || !isAnswered || state.freshness() != null || stopped) {
      endUnknownCowTable();
    } else if (unknownCowTable == null && last != null && !last.mayBeNew()) {
      unknownCowTable = new UnknownCowTable(cowCatalog, schedule, this);
    }
  }

  private void endUnknownCowTable() {
    if (unknownCowTable != null) {
      unknownCowTable.end();
      unknownCowTable = null;
    }
  }

  /** Polls the source now. The schedule has not seen all its tables until that is answered. */
  void lookAgain() {
    schedule.expect(this);
    source.askNow(Lane.FIRST);
  }

  /** Takes the news that the CoW table was missing, from a request that began then. */
  void cowTableMissing(long began) {
    if (state.shownVersion() != null && began > learnedAt && !cowTableGone) {
      cowTableGone = true;
      source.askNow(Lane.FIRST);
    }
  }

  boolean isStopped() {
    return stopped;
  }

  void stop() {
    stopped = true;
    endUnknownCowTable();
    if (cowCheck != null) {
      cowCheck.stop();
    }
  }
}
