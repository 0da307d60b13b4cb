package dev.tarn.conversion;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.OpenJobs;
import dev.tarn.schedules.ScheduledSpec;
import dev.tarn.schedules.Ticker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.springframework.stereotype.Component;

/**
 * Makes the jobs for followed entries that name the CoW table of another source. Only a driver can
 * tell whether that is the same source under a new name. If it is, the result moves the pair.
 */
@Component
final class CarryOns {
  /** As for a pair that keeps failing. Each replica counts for itself. */
  private static final Duration BETWEEN_TRIES = Duration.ofMinutes(10);

  private record Try(UUID scheduleId, Instant savedAt, KnownPair pair) {}

  private final Map<Try, Instant> tried = new ConcurrentHashMap<>();
  private final PairSchedules links;
  private final Conversions conversions;
  private final OpenJobs open;
  private final Ticker ticker;
  private final Clock clock;

  CarryOns(
      PairSchedules links, Conversions conversions, OpenJobs open, Ticker ticker, Clock clock) {
    this.links = links;
    this.conversions = conversions;
    this.open = open;
    this.ticker = ticker;
    this.clock = clock;
  }

  void submitFor(UUID scheduleId, List<KnownPair> claims) {
    ticker.tickByCommit(scheduleId, schedule -> jobFor(schedule, claims));
  }

  /** Whether its job is still to come, or under way. */
  boolean isUndecided(ScheduledSpec schedule, KnownPair claim) {
    return !tried.containsKey(new Try(schedule.scheduleId(), schedule.savedAt(), claim))
        || !open.locked(List.of(LockNames.table(claim.target()))).isEmpty();
  }

  private Optional<JobPayload> jobFor(ScheduledSpec schedule, List<KnownPair> claims) {
    Instant now = clock.instant();
    tried.values().removeIf(time -> time.plus(BETWEEN_TRIES).isBefore(now));
    ConversionSpec spec = links.specOf(schedule);
    SyncEntries entries = new SyncEntries(spec.syncs(), spec);
    Set<String> locked =
        open.locked(claims.stream().map(claim -> LockNames.table(claim.target())).toList());
    List<SyncEntry> due = new ArrayList<>();
    for (KnownPair claim : claims) {
      if (!locked.contains(LockNames.table(claim.target()))
          && tried.putIfAbsent(new Try(schedule.scheduleId(), schedule.savedAt(), claim), now)
              == null) {
        entries
            .entryOf(PairName.of(claim))
            .filter(entry -> entry.morTable() != null)
            .ifPresent(due::add);
      }
    }
    return due.isEmpty()
        ? Optional.empty()
        : Optional.of(
            conversions.work(
                spec.narrowedTo(due, ConversionSpec.Following.pacedAt(LongStream.empty()))));
  }
}
