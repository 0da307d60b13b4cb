package dev.tarn.iceberg.erase;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureResult.BlockerKind;
import dev.tarn.iceberg.convert.register.Pins;
import dev.tarn.iceberg.deletes.index.IndexFolder;
import dev.tarn.iceberg.erase.check.Baseline;
import dev.tarn.iceberg.erase.check.HistoryCheck;
import dev.tarn.iceberg.erase.check.Verdict;
import dev.tarn.iceberg.erase.files.DeadCopies;
import dev.tarn.iceberg.erase.files.ManifestScrub;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.upkeep.TableUpkeep;
import dev.tarn.iceberg.upkeep.UpkeepGoal;
import dev.tarn.iceberg.upkeep.UpkeepReport;
import dev.tarn.iceberg.upkeep.expiry.Expiry;
import dev.tarn.iceberg.upkeep.expiry.UnlistedFiles;
import dev.tarn.iceberg.upkeep.expiry.WriterProgress;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Erases from one source and its CoW tables: make the current snapshot clean, sync, expire, judge,
 * delete. Writers, syncs and compactors may run meanwhile, so it repeats that until the verdict
 * finds nothing more that can go.
 */
final class SourceErasure {
  private static final Logger LOG = LoggerFactory.getLogger(SourceErasure.class);
  private static final int MAX_ROUNDS = 5;

  /**
   * A writer that has just loaded the table is still reading the files of what was current then.
   */
  private static final Duration WRITERS_GRACE = Duration.ofSeconds(3);

  private final ErasureRun run;
  private final Baseline baseline;
  private final LakeCatalog catalog;
  private final CowTables cowTables;
  private final CowErasures cows;
  private final Tally tally;
  private final HistoryRemoval history;

  SourceErasure(ErasureRun run, CowTables cowTables, Tally tally) {
    this.run = run;
    this.baseline = run.baseline();
    this.catalog = run.catalogOf(baseline.source());
    this.cowTables = cowTables;
    this.cows = new CowErasures(run, cowTables, tally);
    this.tally = tally;
    this.history =
        new HistoryRemoval(run, baseline.source(), WriterProgress::needed, file -> true, tally);
  }

  /** Returns the results of the source and of its CoW tables, by their names. */
  Map<String, ErasureResult> run() {
    cows.findMore();
    baseline.compareRows(look().keptByUser(), baseline.source());
    cows.all().forEach(CowErasure::examineRefs);
    Verdict verdict = run.dryRun() ? predict() : erase();

    LoadedTable source = baseline.source();
    tally.checkedOn(source);
    tally.unseen(
        "CoW tables in other catalogs that the service does not list, and the files of dropped ones whose names it does not know.");
    if (!cowTables.search(source.name()).sawAllTables()) {
      tally.unseen(
          "The tables that the catalog did not show. A CoW table of this source may be among them.");
      tally.note("The catalog did not show all its tables, so a CoW table may have been missed.");
    }
    TableFailure doubt = cows.doubt();
    Map<String, ErasureResult> results = new LinkedHashMap<>();
    results.put(
        source.name().toString(),
        doubt == null ? tally.end(verdict, run.dryRun()) : tally.endInDoubt(verdict, doubt));
    cows.all().forEach(cow -> results.put(cow.name().toString(), cow.result()));
    return results;
  }

  private Verdict predict() {
    HistoryCheck check = look();
    LoadedTable source = baseline.source();
    if (!check.isHeadClean()) {
      UpkeepReport plan = upkeepOf(source).plan();
      tally.rewrote(plan.filesRewritten(), plan.bytesWritten());
    }
    if (mayDeleteFiles()) {
      history.predict(check, source);
    }
    tally.deleted(indexFiles().size());
    cows.all()
        .forEach(cow -> cow.predict(!check.isHeadClean() || !check.due().isEmpty(), cowTables));
    cows.deleteFilesOfDropped();
    Verdict verdict = judge(check, cows.ownerless(check));
    blockIfPartitionedByDropped(verdict);
    return verdict;
  }

  private Verdict erase() {
    for (int round = 1; ; round++) {
      boolean isLast = round == MAX_ROUNDS;
      try {
        Verdict verdict = round();
        boolean isStuck =
            blockIfPartitionedByDropped(verdict) || (isLast && blockIfWriterKeepsDropped(verdict));
        boolean foundMore = cows.findMore();
        if (foundMore) {
          verdict.leaveWork();
        }
        if (isLast
            || (isStuck && !foundMore)
            || !(verdict.hasWorkLeft() || cows.all().stream().anyMatch(CowErasure::hasWorkLeft))) {
          cows.deleteFilesOfDropped();
          return verdict;
        }
      } catch (Exception e) {
        // Another program may have deleted a file that was being read.
        if (isLast || !TableFailure.of(e).code().mayPass()) {
          throw e;
        }
        LOG.info(
            "Going over {} again: {}", baseline.source().name(), TableFailure.of(e).getMessage());
      }
    }
  }

  private Verdict round() {
    cleanCurrentSnapshot();
    // This comes before the syncs, so that they read the snapshot that stays current.
    Set<Long> due = dueWithProgressCarried();
    cows.all().forEach(cow -> cow.catchUpAndExpire(!due.isEmpty()));
    Set<String> ownerless = cows.ownerless(look());
    Pins.release(catalog, baseline.source(), ownerless);
    Set<Long> unpinned = dueWithProgressCarried();
    if (mayDeleteFiles()
        && history.expire(unpinned, look(), baseline.source())
        && baseline.sawWriter()) {
      Uninterruptibles.sleepUninterruptibly(WRITERS_GRACE.toMillis(), TimeUnit.MILLISECONDS);
    }

    // Judging comes first, so that the files of every snapshot that it did not see are deleted.
    cows.all().forEach(cow -> cow.judgeAndDeleteFiles(cowTables));
    Verdict verdict = judge(look(), Set.of());
    if (mayDeleteFiles()) {
      // This follows old manifests. Tarn wrote some, which would otherwise go unread as dead
      // copies.
      history.deleteFiles(baseline.source());
    }
    // After the files that it was built from, so that no upkeep can build it again from those.
    tally.deleted(UnlistedFiles.delete(indexFiles(), baseline.source().io()));
    if (mayDeleteFiles()) {
      tally.deleted(DeadCopies.delete(catalog, baseline.source()));
    }
    return verdict;
  }

  private List<String> indexFiles() {
    return IndexFolder.of(baseline.source().view()).files();
  }

  private void cleanCurrentSnapshot() {
    if (suspectsInHead().stream().anyMatch(StoredEntry::isLive)) {
      UpkeepReport report = upkeepOf(baseline.source()).run();
      tally.rewrote(report.filesRewritten(), report.bytesWritten());
    }
    if (!suspectsInHead().stream().allMatch(StoredEntry::isLive)) {
      ManifestScrub.run(catalog, baseline.source());
    }
  }

  /** Upkeep finds the files that have lost rows. These are the others that must be replaced. */
  private TableUpkeep upkeepOf(LoadedTable source) {
    Set<String> alsoRewrite = new HashSet<>();
    List<StoredEntry> live =
        baseline.suspectsIn(requireNonNull(source.head()), source).stream()
            .filter(StoredEntry::isLive)
            .toList();
    Set<Integer> columns = new HashSet<>();
    for (StoredEntry entry : live) {
      columns.addAll(baseline.droppedIn(entry));
      // A copy stays in its partition, so it would be no better.
      if (droppedPartitionsOf(entry).isEmpty()
          && (!baseline.droppedIn(entry).isEmpty() || baseline.isLateCopy(entry))) {
        alsoRewrite.add(entry.location());
      }
    }
    tally.columns(baseline.dropped().namesOf(columns));
    return new TableUpkeep(run.context().spark(), catalog, source, UpkeepGoal.erasing(alsoRewrite));
  }

  private Set<Long> dueWithProgressCarried() {
    Set<Long> due = mayDeleteFiles() ? look().due() : Set.of();
    WriterProgress.carryPast(due, catalog, baseline.source());
    return due;
  }

  private Verdict judge(HistoryCheck check, Set<String> ownerless) {
    Verdict verdict = check.verdict(mayDeleteFiles());
    if (!check.isHeadClean() || history.keptStatistics(baseline.source())) {
      verdict.leaveWork();
    }
    for (String pin : check.pinsInTheWay()) {
      CowErasure owner = cows.ownerOf(pin);
      if (owner == null) {
        if (!ownerless.contains(pin)) {
          verdict.block(
              BlockerKind.TAG,
              pin,
              "It is the pin of a CoW table that this job cannot reach. Erase with scopes and rights that cover that table or, if it is gone, drop it with onlyLeftovers.");
        }
      } else if (!owner.verdict().blockers().isEmpty()
          || (owner.hasFailed() && !owner.hasWorkLeft())) {
        verdict.block(
            BlockerKind.TAG,
            pin,
            "It is a pin of %s, whose own result says what is in the way. Do not drop this tag."
                .formatted(owner.name()));
      } else if (!verdict.spareUntil(owner.verdict().sparedUntil())) {
        verdict.leaveWork();
      }
    }
    return verdict;
  }

  private boolean blockIfPartitionedByDropped(Verdict verdict) {
    return blockHead(
        verdict,
        this::droppedPartitionsOf,
        "Its files are partitioned by the dropped column %s, whose values are in their paths. Move them to the current partitions with rewrite_data_files and rewrite-all, and erase again.");
  }

  private boolean blockIfWriterKeepsDropped(Verdict verdict) {
    return baseline.sawWriter()
        && blockHead(
            verdict,
            baseline::droppedIn,
            "A writer keeps adding files with the dropped column %s. Restart it with the current schema, and erase again.");
  }

  private boolean blockHead(
      Verdict verdict, Function<StoredEntry, Set<Integer>> droppedIn, String reason) {
    Set<Integer> columns = new HashSet<>();
    suspectsInHead().stream()
        .filter(StoredEntry::isLive)
        .forEach(entry -> columns.addAll(droppedIn.apply(entry)));
    if (!columns.isEmpty()) {
      verdict.block(
          BlockerKind.SNAPSHOT,
          String.valueOf(baseline.source().headId()),
          reason.formatted(String.join(", ", baseline.dropped().namesOf(columns))));
      cows.all().forEach(CowErasure::blockIfWaitingForSource);
    }
    return !columns.isEmpty();
  }

  private Set<Integer> droppedPartitionsOf(StoredEntry entry) {
    return baseline.dropped().partitioning(baseline.source().metadata().spec(entry.specId()));
  }

  private List<StoredEntry> suspectsInHead() {
    LoadedTable now = baseline.follow();
    Snapshot head = now.head();
    return head == null ? List.of() : baseline.suspectsIn(head, now);
  }

  private HistoryCheck look() {
    LoadedTable now = baseline.follow();
    return new HistoryCheck(
        now.metadata(), snapshot -> !baseline.isCleanInSource(snapshot.snapshotId()), run.keep());
  }

  private boolean mayDeleteFiles() {
    return Expiry.isAllowed(baseline.source().metadata());
  }
}
