package dev.tarn.conversion;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.LastOptions;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobState;
import dev.tarn.jobs.JobType;
import jakarta.persistence.EntityManager;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Passes what drivers report on to the pairs, inside the transaction of the report. */
@Component
record Pairs(
    StoredPairs stored,
    PairRows rows,
    PairHistory history,
    PairSchedules schedules,
    BatchFiles batchFiles,
    EntityManager entities,
    Clock clock) {
  /**
   * The pairs that a driver should know of. What a batch file holds is not known before the driver
   * reads it, so any pair may matter then.
   */
  List<KnownPair> knownTo(JobType.Run<ConversionSpec> run) {
    List<StoredPair> candidates =
        run.spec().syncJson() == null
            ? rows.ofSources(run.engine(), batchFiles.entries(run))
            : rows.ofEngine(run.engine());
    return candidates.stream()
        .filter(pair -> pair.sourceSeenAt != null)
        .filter(pair -> run.scopes().onAnyEngine().covers(pair.schemas()))
        .map(StoredPair::names)
        .toList();
  }

  /**
   * They go by the CoW table's name, since its source may have a new one. A table that is new to a
   * whole-schema entry may be any pair's renamed source, so its job gets them all.
   */
  List<LastOptions> lastOptionsFor(JobType.Run<ConversionSpec> run, List<KnownPair> known) {
    List<SyncEntry> entries = run.spec().syncs();
    Set<PairName> seen = known.stream().map(PairName::of).collect(Collectors.toSet());
    boolean any =
        entries.stream()
            .anyMatch(
                entry ->
                    entry.morTable() == null
                        || (entry.ofSchema() && !seen.contains(PairName.of(entry))));
    return rows
        .choosing(run.engine(), any ? List.of() : entries.stream().map(PairName::of).toList())
        .stream()
        .filter(pair -> run.scopes().onAnyEngine().covers(List.of(Scope.ofTable(pair.target()))))
        .map(StoredPair::lastOptions)
        .toList();
  }

  void started(JobType.Run<ConversionSpec> run, List<PairName> names) {
    SyncEntries entries = batchFiles.entries(run);
    rows.change(
        run.engine(),
        entries,
        names,
        Function.identity(),
        (pair, name) -> {
          pair.started(run.jobId(), name, clock.instant());
          entries.freshnessOf(name).ifPresent(pair::setFreshness);
        });
  }

  void takeResults(JobType.Run<ConversionSpec> run, List<ConversionResult> results) {
    SyncEntries entries = batchFiles.entries(run);
    Map<StoredPair, ConversionResult> taken = new HashMap<>();
    List<StoredPair> renamed = new ArrayList<>();
    rows.change(
        run.engine(),
        entries,
        results.stream().filter(Pairs::isOfAPair).toList(),
        PairName::of,
        (pair, result) -> {
          PairName name = PairName.of(result);
          if (result.status() != SyncStatus.FAILED) {
            if (!pair.name().equals(name)) {
              renamed.add(pair);
            }
            pair.synced(run.jobId(), result, clock.instant());
          } else if (pair.isFailedBy(result, entries.optionsOf(name).pair())) {
            pair.failed(run.jobId(), result, clock.instant());
          } else {
            return;
          }
          entries.freshnessOf(name).ifPresent(pair::setFreshness);
          taken.put(pair, result);
        });
    history.add(run.jobId(), taken);
    if (run.spec().following() != null) {
      schedules.tried(run.jobId(), taken.keySet().stream().map(pair -> pair.id).toList());
    }
    taken.keySet().stream().filter(StoredPair::isMistyped).forEach(entities::remove);
    entities.flush();
    schedules.linkRenamed(run.engine(), renamed);
  }

  private static boolean isOfAPair(ConversionResult result) {
    return switch (result.status()) {
      case SYNCED, UP_TO_DATE, FAILED -> result.morTable() != null && result.cowTable() != null;
      case SKIPPED, PLANNED, DROPPED -> false;
    };
  }

  void jobEnded(JobType.Run<ConversionSpec> run, Job job) {
    SyncEntries entries = batchFiles.entries(run);
    List<StoredPair> pairs = rows.ofSources(run.engine(), entries);
    if (job.state() == JobState.SUCCEEDED) {
      // These failed before their source was read, and the job has found nothing to sync for them.
      pairs.stream()
          .filter(pair -> pair.sourceSeenAt == null && entries.sync(pair))
          .forEach(pair -> stored.forgetIfNeverSeen(pair.id));
    }
    schedules.linkNew(
        run.engine(),
        pairs.stream().filter(pair -> !pair.createdAt.isBefore(job.createdAt())).toList());
  }
}
