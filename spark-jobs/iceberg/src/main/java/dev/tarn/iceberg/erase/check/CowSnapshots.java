package dev.tarn.iceberg.erase.check;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.iceberg.convert.cow.CopiedTags;
import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.SourceRefs;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Tells which snapshots of a CoW table hold removed values. A sync copies only what the source's
 * snapshot has, so one that read a clean snapshot has published clean files.
 */
public final class CowSnapshots {
  private final LakeCatalog catalog;
  private final Baseline baseline;
  private final Keep keep;

  /** The snapshots that were admitted already, or whose rows Tarn does not trust. */
  private final Set<Long> examined = new HashSet<>();

  private final Set<Long> fromCleanSource = new HashSet<>();
  private final Set<String> admittedManifests = new HashSet<>();
  private LoadedTable cow;

  public CowSnapshots(LakeCatalog catalog, LoadedTable cow, Baseline baseline, Keep keep) {
    this.catalog = catalog;
    this.cow = cow;
    this.baseline = baseline;
    this.keep = keep;
  }

  /** The table as {@link #look} last loaded it. */
  public LoadedTable table() {
    return cow;
  }

  /** Loads the CoW table before the source, so that the source has every snapshot that it shows. */
  public HistoryCheck look() {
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
    return new HistoryCheck(cow.metadata(), this::holdsRemoved, keep);
  }

  /**
   * The last sync counts too: its ledger has the bounds of every file of the snapshot that it read.
   */
  public boolean isCurrentClean() {
    Snapshot head = cow.head();
    Snapshot synced = lastSync(head);
    return head == null
        || !follows()
        || (synced != null
            && fromCleanSource.contains(synced.snapshotId())
            && !holdsRemoved(synced)
            && !holdsRemoved(head));
  }

  /** The dropped columns that a sync from a clean source snapshot has left in the current files. */
  public List<String> droppedColumnsKept() {
    Snapshot head = cow.head();
    if (head == null || !fromCleanSource.contains(head.snapshotId())) {
      return List.of();
    }
    Set<Integer> columns = new HashSet<>();
    baseline.suspectsIn(head, cow).stream()
        .filter(StoredEntry::isLive)
        .forEach(entry -> columns.addAll(baseline.droppedIn(entry)));
    return baseline.dropped().namesOf(columns);
  }

  public boolean follows() {
    return ownership().source().key().equals(baseline.source().name().key())
        || wasSyncedFromSource(cow.head());
  }

  /** The source's snapshots that the pins of this one are on. */
  public Stream<Snapshot> pinnedBy(Snapshot snapshot) {
    TableMetadata source = baseline.source().metadata();
    return Stream.ofNullable(SyncMarker.of(lastSync(snapshot)))
        .flatMap(marker -> marker.pins().tags().stream())
        .flatMap(tag -> Stream.ofNullable(source.ref(tag)))
        .map(pin -> source.snapshot(pin.snapshotId()));
  }

  /** A sync deletes the ledger files that it supersedes, unless it is killed first. */
  public Stream<String> oldLedgers() {
    Snapshot last = lastSync(cow.head());
    return SyncMarker.ledgerFiles(cow.metadata().snapshots(), Stream.ofNullable(last).toList())
        .stream()
        .filter(ledger -> TableFiles.isWithin(ledger, cow.metadata().location()));
  }

  /** The source's branch that the table shows, if that is not main and holds removed values. */
  public @Nullable String branchInTheWay() {
    String branch = SourceRefs.of(PairOptions.NONE, cow.metadata()).branch();
    LoadedTable source = baseline.source().at(branch);
    Long head = source.headId();
    return follows() && !source.isOnMain() && head != null && !baseline.isCleanInSource(head)
        ? branch
        : null;
  }

  /**
   * Whether a copied tag holds removed values though the source's does not, as in the entries of
   * the files that its parent had.
   */
  public boolean hasTagWorseThanSources() {
    return CopiedTags.in(cow.metadata()).stream()
        .anyMatch(
            tag -> {
              Long original = baseline.source().at(tag).headId();
              return original != null
                  && baseline.isCleanInSource(original)
                  && holdsRemoved(requireNonNull(cow.at(tag).head()));
            });
  }

  public boolean mayDeleteFiles() {
    return ownership().mayDeleteFiles(cow.metadata());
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
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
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

  /** A table that has gone on to follow another source loses only the snapshots from this one. */
  private boolean isOfThisSource(Snapshot snapshot) {
    return follows() || wasSyncedFromSource(snapshot);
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

  private Ownership ownership() {
    return requireNonNull(Ownership.of(cow));
  }
}
