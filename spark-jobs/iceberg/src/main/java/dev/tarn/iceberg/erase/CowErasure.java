package dev.tarn.iceberg.erase;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureResult.BlockerKind;
import dev.tarn.iceberg.convert.PairSync;
import dev.tarn.iceberg.convert.cow.CopiedTags;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.register.LeftoverPins;
import dev.tarn.iceberg.convert.register.Pins;
import dev.tarn.iceberg.convert.trim.Sweep;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.erase.check.Baseline;
import dev.tarn.iceberg.erase.check.CowSnapshots;
import dev.tarn.iceberg.erase.check.HistoryCheck;
import dev.tarn.iceberg.erase.check.Verdict;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.upkeep.expiry.UnlistedFiles;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSError;
import org.jspecify.annotations.Nullable;

/**
 * Erases from one CoW table. It syncs the table to a clean snapshot of the source, whose files
 * leave a sync no removed row to copy, and then removes the history before that.
 */
final class CowErasure {
  private final ErasureRun run;
  private final Baseline baseline;
  private final LakeCatalog catalog;
  private final Tally tally;
  private final HistoryRemoval history;

  private final CowSnapshots snapshots;
  private Verdict verdict = new Verdict();
  private boolean wasSynced;
  private @Nullable String syncRefusal;
  private @Nullable TableFailure failure;

  CowErasure(ErasureRun run, LoadedTable cow) {
    this.run = run;
    this.baseline = run.baseline();
    this.catalog = run.catalogOf(cow);
    this.snapshots = new CowSnapshots(catalog, cow, baseline, run.keep());
    this.tally = new Tally(cow.name(), baseline.source().name());
    this.history =
        new HistoryRemoval(
            run,
            cow,
            table -> Set.of(),
            file -> TableFiles.isWithin(file, cow.metadata().location()),
            tally);
  }

  TableName name() {
    return cow().name();
  }

  Verdict verdict() {
    return verdict;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Whether another round could change its result. */
  boolean hasWorkLeft() {
    return failure == null ? verdict.hasWorkLeft() : failure.code().mayPass();
  }

  boolean needs(String pin) {
    return new LeftoverPins(catalog, baseline.source(), name()).isNeededBy(cow(), pin);
  }

  ErasureResult result() {
    return failure == null ? tally.end(verdict, run.dryRun()) : tally.failed(failure);
  }

  /**
   * Finds out whether the user's refs, and the pins that they need, really hold a removed value.
   */
  void examineRefs() {
    attempt(
        () -> {
          HistoryCheck check = snapshots.look();
          baseline.compareRows(check.keptByUser(), cow());
          baseline.compareRows(
              check.keptByUser().stream().flatMap(snapshots::pinnedBy).toList(), baseline.source());
        });
  }

  void predict(boolean sourceLosesHistory, CowTables cowTables) {
    attempt(
        () -> {
          HistoryCheck check = snapshots.look();
          if (snapshots.follows()
              && (sourceLosesHistory
                  || !snapshots.isCurrentClean()
                  || folder().hasRunThatMayPublish())) {
            sync(PairSync.Kind.DRY_RUN);
          }
          verdict = judge(check);
          if (snapshots.mayDeleteFiles()) {
            history.predict(check, cow());
            tally.deleted(new Sweep(folder()).deadFiles(true).size());
          }
          deleteFilesOfFormer(cowTables);
        });
  }

  /**
   * Brings the table to a clean snapshot, and expires the others.
   *
   * @param sourceLosesHistory whether the snapshot of its last sync may expire, which CDC needs
   */
  void catchUpAndExpire(boolean sourceLosesHistory) {
    if (failure != null && failure.code().mayPass()) {
      failure = null;
    }
    attempt(
        () -> {
          snapshots.look();
          if (snapshots.follows()) {
            catchUp(sourceLosesHistory);
          }
          LoadedTable before = cow();
          HistoryCheck check = snapshots.look();
          if (snapshots.mayDeleteFiles()
              && history.expire(check.due(), check, cow())
              && wasSynced) {
            // The service shows what the last sync reported, such as the bytes that the table
            // keeps.
            sync(PairSync.Kind.ORDINARY);
          }
          if (name().catalog().equals(baseline.source().name().catalog())) {
            new Pins(catalog, baseline.follow(), before).releaseUnused(Set.of());
          }
        });
  }

  /** Judges the table as it is now, and then deletes all that it no longer lists. */
  void judgeAndDeleteFiles(CowTables cowTables) {
    attempt(
        () -> {
          verdict = judge(snapshots.look());
          if (snapshots.mayDeleteFiles()) {
            // This follows old manifests, which the sweep would delete unread.
            history.deleteFiles(cow());
          }
          List<String> dead = new Sweep(folder()).deadFiles(true);
          if (snapshots.mayDeleteFiles()) {
            tally.deleted(
                UnlistedFiles.delete(
                    Stream.concat(dead.stream(), snapshots.oldLedgers()).toList(), cow().io()));
          } else if (!dead.isEmpty()) {
            verdict.block(
                BlockerKind.SNAPSHOT,
                String.valueOf(cow().headId()),
                "Its folder has %d files of earlier snapshots, and gc.enabled=false forbids Tarn to delete them. Let the catalog's own clean-up do so, or unset that, and erase again."
                    .formatted(dead.size()));
          }
          deleteFilesOfFormer(cowTables);
          tally.checkedOn(cow());
        });
  }

  private void deleteFilesOfFormer(CowTables cowTables) {
    FormerCowTables former = new FormerCowTables(run, cowTables, tally);
    former.deleteFiles(name(), folder().withEarlierFolders());
    TableFolder.likelyDefaultsOf(catalog, cow())
        .forEach(folder -> former.deleteFirstSyncs(name(), folder));
  }

  private void catchUp(boolean sourceLosesHistory) {
    // The files of a dead run can go only after a newer snapshot has made sure that it is dead.
    if (folder().hasRunThatMayPublish()) {
      sync(PairSync.Kind.REPUBLISH);
    } else if (sourceLosesHistory
        || !snapshots.isCurrentClean()
        || !CopiedTags.in(cow().metadata()).isEmpty()) {
      sync(PairSync.Kind.ORDINARY);
    }
    List<String> columns = snapshots.droppedColumnsKept();
    if (!columns.isEmpty()) {
      tally.columns(columns);
      rebuild();
    }
    if (!snapshots.isCurrentClean() && snapshots.branchInTheWay() == null) {
      sync(PairSync.Kind.REPUBLISH);
    }
    if (snapshots.isCurrentClean() && snapshots.hasTagWorseThanSources()) {
      rebuild();
    }
  }

  /** An ordinary sync would go on using the table's own files and tags. */
  private void rebuild() {
    RunFiles.write(RunFiles.of(cow()).failedCheckNote(), cow().io());
    sync(PairSync.Kind.ORDINARY);
  }

  private void sync(PairSync.Kind kind) {
    if (syncRefusal != null) {
      return;
    }
    ConversionResult result =
        PairSync.run(run.context().spark(), run.catalogs(), baseline.source().name(), name(), kind);
    if (result.errorCode() == null && !run.dryRun()) {
      wasSynced = true;
      run.context().reporter().feed(result);
      tally.rewrote(
          requireNonNullElse(result.filesRewritten(), 0L),
          requireNonNullElse(result.bytesWritten(), 0L));
    } else if (result.errorCode() != null) {
      ErrorCode code = ErrorCode.valueOf(result.errorCode());
      if (code.isRetryable() || code == ErrorCode.OUT_OF_MEMORY) {
        throw code.because("its sync failed. " + result.message());
      }
      syncRefusal = result.message();
    }
    snapshots.look();
  }

  private Verdict judge(HistoryCheck check) {
    Verdict found = check.verdict(snapshots.mayDeleteFiles());
    if (history.keptStatistics(cow())) {
      found.leaveWork();
    }
    if (!snapshots.isCurrentClean()) {
      String id = String.valueOf(cow().headId());
      String branch = snapshots.branchInTheWay();
      if (branch != null) {
        found.block(
            BlockerKind.BRANCH,
            branch,
            "The table shows this branch of the source, which holds rows or columns that main lacks. Bring main and the branch to one snapshot, and erase again.");
      } else if (syncRefusal != null) {
        found.block(
            BlockerKind.SNAPSHOT,
            id,
            "It is the current snapshot, and only a sync can replace it. Mend the pair or drop the table, and erase again. "
                + syncRefusal);
      } else {
        found.leaveWork();
      }
    } else if (syncRefusal != null && folder().hasRunThatMayPublish()) {
      found.block(
          BlockerKind.SNAPSHOT,
          String.valueOf(cow().headId()),
          "A sync that did not finish may have left files, which can go only after a newer snapshot. Mend the pair or drop the table, and erase again. "
              + syncRefusal);
    }
    return found;
  }

  /** Call this if the source is blocked by its current snapshot, which every sync reads. */
  void blockIfWaitingForSource() {
    if (failure == null
        && syncRefusal == null
        && (run.dryRun() ? snapshots.follows() : !snapshots.isCurrentClean())) {
      verdict.block(
          BlockerKind.SNAPSHOT,
          String.valueOf(cow().headId()),
          "It is the current snapshot, and shows a source whose own current snapshot is blocked.");
    }
  }

  private LoadedTable cow() {
    return snapshots.table();
  }

  private TableFolder folder() {
    return new TableFolder(cow(), RunFiles.of(cow()));
  }

  /** A failure stops the work on this table only. */
  private void attempt(Runnable step) {
    try {
      if (failure == null) {
        step.run();
      }
    } catch (Exception | FSError e) {
      // Spark throws checked exceptions that it does not declare.
      failure = TableFailure.of(e);
    }
  }
}
