package dev.tarn.iceberg.erase;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureResult.BlockerKind;
import dev.tarn.iceberg.convert.PairSync;
import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.register.LeftoverPins;
import dev.tarn.iceberg.convert.register.Pins;
import dev.tarn.iceberg.convert.trim.Sweep;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.upkeep.expiry.UnlistedFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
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

  /** The snapshots that were admitted already, or whose rows Tarn does not trust. */
  private final Set<Long> examined = new HashSet<>();

  private final Set<Long> fromCleanSource = new HashSet<>();
  private final Set<String> admittedManifests = new HashSet<>();
  private LoadedTable cow;
  private Verdict verdict = new Verdict();
  private boolean wasSynced;
  private @Nullable String syncRefusal;
  private @Nullable TableFailure failure;

  CowErasure(ErasureRun run, LoadedTable cow) {
    this.run = run;
    this.baseline = run.baseline();
    this.catalog = run.catalogOf(cow);
    this.cow = cow;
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
    return cow.name();
  }

  Verdict verdict() {
    return verdict;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Whether another round could change its result. */
  boolean hasWorkLeft() {
    return failure == null ? verdict.hasWorkLeft() : failure.code().isRetryable();
  }

  boolean needs(String pin) {
    return new LeftoverPins(catalog, baseline.source(), name()).isNeededBy(cow, pin);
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
          HistoryCheck check = look();
          history.examineKept(check, cow);
          baseline.compareRows(
              check.keptByUser().stream().flatMap(this::pinnedBy).toList(), baseline.source());
        });
  }

  void predict(boolean sourceLosesHistory, CowTables cowTables) {
    attempt(
        () -> {
          HistoryCheck check = look();
          if (follows() && (sourceLosesHistory || !isCurrentClean())) {
            sync(PairSync.Kind.DRY_RUN);
          }
          verdict = judge(check);
          if (mayDeleteFiles()) {
            history.predict(check, cow);
            tally.deleted(new Sweep(folder()).deadFiles().size());
          }
          new FormerCowTables(run, cowTables, tally)
              .deleteFiles(name(), folder().withEarlierFolders());
        });
  }

  /**
   * Brings the table to a clean snapshot, and expires the others.
   *
   * @param sourceLosesHistory whether the snapshot of its last sync may expire, which CDC needs
   */
  void catchUpAndExpire(boolean sourceLosesHistory) {
    if (failure != null && failure.code().isRetryable()) {
      failure = null;
    }
    attempt(
        () -> {
          look();
          if (follows()) {
            catchUp(sourceLosesHistory);
          }
          LoadedTable before = cow;
          if (mayDeleteFiles() && history.expire(look().due(), cow) && wasSynced) {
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
          verdict = judge(look());
          List<String> dead = new Sweep(folder()).deadFiles();
          if (mayDeleteFiles()) {
            tally.deleted(
                UnlistedFiles.delete(
                    Stream.concat(dead.stream(), oldLedgers()).toList(), cow.io()));
            history.deleteFiles(cow);
          } else if (!dead.isEmpty()) {
            verdict.block(
                BlockerKind.SNAPSHOT,
                String.valueOf(cow.headId()),
                "Its folder has %d files of earlier snapshots, and gc.enabled=false forbids Tarn to delete them. Let the catalog's own clean-up do so, or unset that, and erase again."
                    .formatted(dead.size()));
          }
          new FormerCowTables(run, cowTables, tally)
              .deleteFiles(name(), folder().withEarlierFolders());
          tally.checkedOn(cow);
        });
  }

  private void catchUp(boolean sourceLosesHistory) {
    // The files of a dead run can go only after a newer snapshot has made sure that it is dead.
    if (folder().hasRunThatMayPublish()) {
      sync(PairSync.Kind.REPUBLISH);
    } else if (sourceLosesHistory || !isCurrentClean()) {
      sync(PairSync.Kind.ORDINARY);
    }
    if (storesDroppedColumns()) {
      // A sync would go on using the table's own files.
      RunFiles.write(RunFiles.of(cow).failedCheckNote(), cow.io());
      sync(PairSync.Kind.ORDINARY);
    }
    if (!isCurrentClean()) {
      sync(PairSync.Kind.REPUBLISH);
    }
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
    look();
  }

  /** Loads the CoW table before the source, so that the source has every snapshot that it shows. */
  private HistoryCheck look() {
    cow = catalog.reload(cow);
    baseline.follow();
    boolean isTrusted =
        !Ownership.hasFirstFormat(cow.metadata())
            && !cow.io().newInputFile(RunFiles.of(cow).failedCheckNote()).exists();
    for (Snapshot snapshot : cow.metadata().snapshots()) {
      if (!isTrusted) {
        examined.add(snapshot.snapshotId());
      } else if (!examined.contains(snapshot.snapshotId()) && isFromCleanSource(snapshot)) {
        admit(snapshot);
      }
    }
    return new HistoryCheck(cow.metadata(), this::holdsRemoved, run.keep());
  }

  private void admit(Snapshot snapshot) {
    try {
      List<ManifestFile> unread =
          snapshot.allManifests(cow.io()).stream()
              .filter(manifest -> !admittedManifests.contains(manifest.path()))
              .toList();
      baseline.admit(
          Baseline.entriesOf(unread, cow).stream().filter(StoredEntry::isLive).toList(), cow);
      unread.forEach(manifest -> admittedManifests.add(manifest.path()));
      fromCleanSource.add(snapshot.snapshotId());
    } catch (NotFoundException trimmed) {
      // Another sync has just removed it.
      return;
    }
    examined.add(snapshot.snapshotId());
  }

  private boolean isFromCleanSource(Snapshot snapshot) {
    SyncMarker marker = SyncMarker.of(snapshot);
    if (marker == null) {
      return DataOperations.REPLACE.equals(snapshot.operation())
          && fromCleanSource.contains(snapshot.parentId());
    }
    Long read = marker.sourceSnapshotId();
    if (!marker.sourceUuid().equals(baseline.source().uuid())
        || (read != null && !baseline.isCleanInSource(read))) {
      return false;
    }
    // It cannot hide rows behind deletes that the source's snapshot did not have.
    Snapshot original = read == null ? null : baseline.source().metadata().snapshot(read);
    return original == null
        || Snapshots.summaryValue(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP) == 0
        || !original.deleteManifests(baseline.source().io()).isEmpty();
  }

  private boolean holdsRemoved(Snapshot snapshot) {
    return isOfThisSource(snapshot)
        && (baseline.holdsRemoved(snapshot, cow)
            || pinnedBy(snapshot)
                .anyMatch(pinned -> !baseline.isCleanInSource(pinned.snapshotId())));
  }

  /**
   * The last sync counts too: its ledger has the bounds of every file of the snapshot that it read.
   */
  private boolean isCurrentClean() {
    Snapshot head = cow.head();
    Snapshot synced = lastSync(head);
    return head == null
        || !follows()
        || (synced != null
            && fromCleanSource.contains(synced.snapshotId())
            && !holdsRemoved(synced)
            && !holdsRemoved(head));
  }

  private boolean storesDroppedColumns() {
    Snapshot head = cow.head();
    if (head == null || !fromCleanSource.contains(head.snapshotId())) {
      return false;
    }
    Set<Integer> columns = new HashSet<>();
    baseline.suspectsIn(head, cow).stream()
        .filter(StoredEntry::isLive)
        .forEach(entry -> columns.addAll(baseline.droppedIn(entry)));
    tally.columns(baseline.dropped().namesOf(columns));
    return !columns.isEmpty();
  }

  private Verdict judge(HistoryCheck check) {
    Verdict found = check.verdict(mayDeleteFiles());
    if (history.keptStatistics(cow)) {
      found.leaveWork();
    }
    if (!isCurrentClean()) {
      String id = String.valueOf(cow.headId());
      if (syncRefusal != null) {
        found.block(
            BlockerKind.SNAPSHOT,
            id,
            "It is the current snapshot, and only a sync can replace it. Mend the pair or drop the table, and erase again. "
                + syncRefusal);
      } else {
        found.leaveWork();
      }
    }
    return found;
  }

  /** Call this if the source is blocked by its current snapshot, which every sync reads. */
  void blockIfWaitingForSource() {
    if (failure == null && syncRefusal == null && (run.dryRun() ? follows() : !isCurrentClean())) {
      verdict.block(
          BlockerKind.SNAPSHOT,
          String.valueOf(cow.headId()),
          "It is the current snapshot, and shows a source whose own current snapshot is blocked.");
    }
  }

  /** A table that has gone on to follow another source loses only the snapshots from this one. */
  private boolean isOfThisSource(Snapshot snapshot) {
    return follows() || wasSyncedFromSource(snapshot);
  }

  private boolean follows() {
    return ownership().source().key().equals(baseline.source().name().key())
        || wasSyncedFromSource(cow.head());
  }

  private boolean wasSyncedFromSource(@Nullable Snapshot snapshot) {
    SyncMarker marker = SyncMarker.of(lastSync(snapshot));
    return marker != null && marker.sourceUuid().equals(baseline.source().uuid());
  }

  /** The snapshot itself, or its nearest ancestor that a sync published. */
  private @Nullable Snapshot lastSync(@Nullable Snapshot snapshot) {
    Snapshot found = snapshot;
    while (found != null && SyncMarker.of(found) == null) {
      found = Snapshots.parentOf(found, cow.metadata());
    }
    return found;
  }

  /** The source's snapshots that the pins of this one are on. */
  private Stream<Snapshot> pinnedBy(Snapshot snapshot) {
    TableMetadata source = baseline.source().metadata();
    return Stream.ofNullable(SyncMarker.of(lastSync(snapshot)))
        .flatMap(marker -> marker.pins().tags().stream())
        .flatMap(tag -> Stream.ofNullable(source.ref(tag)))
        .map(pin -> source.snapshot(pin.snapshotId()));
  }

  /** A sync deletes the ledger before its own, unless it is killed first. */
  private Stream<String> oldLedgers() {
    Snapshot last = lastSync(cow.head());
    return cow.metadata().snapshots().stream()
        .filter(snapshot -> !snapshot.equals(last))
        .flatMap(snapshot -> Stream.ofNullable(SyncMarker.of(snapshot)))
        .flatMap(marker -> Stream.ofNullable(marker.ledger()))
        .filter(ledger -> TableFiles.isWithin(ledger, cow.metadata().location()));
  }

  private TableFolder folder() {
    return new TableFolder(cow, RunFiles.of(cow));
  }

  private Ownership ownership() {
    return requireNonNull(Ownership.of(cow));
  }

  private boolean mayDeleteFiles() {
    return ownership().mayDeleteFiles(cow.metadata());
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
