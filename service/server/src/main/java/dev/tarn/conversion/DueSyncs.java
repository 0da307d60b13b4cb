package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.conversion.DuePairs.Due;
import dev.tarn.conversion.DuePairs.Kind;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.OpenJobs;
import dev.tarn.schedules.ScheduledSpec;
import dev.tarn.schedules.Ticker;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Makes the jobs of the schedules that follow commits, from the pairs that are due. */
@Component
record DueSyncs(
    DuePairs due,
    StoredPairs stored,
    PairSchedules links,
    Conversions conversions,
    OpenJobs open,
    Ticker ticker) {
  private static final int TABLES_PER_JOB = 100;

  @Scheduled(fixedDelay = 500)
  void poll() {
    due.schedules().forEach(this::submitFor);
  }

  void submitFor(UUID scheduleId) {
    ticker.tickByCommit(scheduleId, this::nextJob);
  }

  private record Waiting(Due due, StoredPair pair) {
    String lockName() {
      return LockNames.table(pair.target());
    }
  }

  private Optional<JobPayload> nextJob(ScheduledSpec schedule) {
    List<Waiting> batch = nextBatch(schedule.scheduleId());
    if (batch.isEmpty()) {
      return Optional.empty();
    }

    ConversionSpec spec = links.specOf(schedule);
    SyncEntries entries = new SyncEntries(spec.syncs(), spec);
    List<StoredPair> pairs = batch.stream().map(Waiting::pair).toList();
    if (!pairs.stream().allMatch(entries::sync)) {
      // Another job has given one of them a method or a source that the schedule cannot sync.
      links.link(schedule);
      return Optional.empty();
    }

    List<SyncEntry> tables =
        pairs.stream()
            .map(pair -> entries.entryOf(pair.name()).orElseThrow().forTable(pair.morTable))
            .toList();
    return Optional.of(
        conversions.work(
            spec.narrowedTo(
                tables,
                ConversionSpec.Following.pacedAt(
                    batch.stream().mapToLong(one -> one.due().paceMs())))));
  }

  /**
   * The pairs of the kind that has waited longest, but for those that a job has. First copies and
   * retries can be slow, so each of these kinds takes only one of the engine's slots.
   */
  private List<Waiting> nextBatch(UUID scheduleId) {
    // A pair is due until its result has come, so those of a running job are among them.
    List<Due> found = due.of(scheduleId, 2 * TABLES_PER_JOB);
    Map<Long, StoredPair> pairs =
        stored.findByIdIn(found.stream().map(Due::id).toList()).stream()
            .collect(Collectors.toMap(pair -> pair.id, Function.identity()));
    List<Waiting> all =
        found.stream()
            .filter(one -> pairs.containsKey(one.id()))
            .map(one -> new Waiting(one, requireNonNull(pairs.get(one.id()))))
            .toList();
    Set<String> locked = open.locked(all.stream().map(Waiting::lockName).toList());
    Predicate<Waiting> hasJob = one -> locked.contains(one.lockName());
    Set<Kind> running =
        all.stream()
            .filter(hasJob)
            .map(one -> one.due().kind())
            .filter(kind -> kind != Kind.USUAL)
            .collect(Collectors.toSet());
    // A result may have freed a pair since it was read as due.
    Set<Due> stillDue = Set.copyOf(due.of(scheduleId, 2 * TABLES_PER_JOB));
    List<Waiting> free =
        all.stream()
            .filter(hasJob.negate())
            .filter(one -> stillDue.contains(one.due()) && !running.contains(one.due().kind()))
            .toList();
    return free.stream()
        .filter(one -> one.due().kind() == free.get(0).due().kind())
        .limit(TABLES_PER_JOB)
        .toList();
  }
}
