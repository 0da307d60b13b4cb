package dev.tarn.iceberg.convert.publish;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.convert.cow.CowFiles;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.CowVersion;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.SnapshotSizes;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.trim.History;
import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.deletes.LedgerChain;
import dev.tarn.iceberg.table.catalog.CommitOutcome;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.TableMetadata;

/** Commits a set of files as the CoW table's new snapshot, with its schema and properties. */
public final class Publisher {
  private final LakeCatalog catalog;
  private final CowTable base;
  private final CowFiles listed;
  private final Placement placement;
  private final boolean dropsDeleted;
  private final List<String> written = new ArrayList<>();
  private boolean mayHaveLanded;

  /** With {@code dropsDeleted}, it keeps no manifest that marks a file as deleted. */
  public Publisher(
      LakeCatalog catalog,
      CowTable base,
      CowFiles listed,
      Placement placement,
      boolean dropsDeleted) {
    this.catalog = catalog;
    this.base = base;
    this.listed = listed;
    this.placement = placement;
    this.dropsDeleted = dropsDeleted;
  }

  /**
   * Commits and returns the new snapshot. Fails if another was committed since the run began.
   *
   * @param lastStep gives the metadata to commit, once the table's note is written
   */
  public Snapshot publish(
      SnapshotContent content,
      String mergeKey,
      Map<String, String> noted,
      UnaryOperator<TableMetadata> lastStep) {
    Ledger ledger =
        LedgerChain.write(
            base.name(), content.ledger(), newMetadataFile("ledger.json.gz"), base.io());

    LoadedTable current = loadUnmoved();
    TableMetadata before = current.metadata();
    long snapshotId = SnapshotIdGeneratorUtil.generateSnapshotID();
    TableMetadata updated = withSnapshot(before, snapshotId, content, mergeKey, ledger, noted);
    Snapshot snapshot = updated.snapshot(snapshotId);
    if (before.currentSnapshot() == null) {
      writeTableNote();
    }

    updated = lastStep.apply(updated);
    mayHaveLanded = true;
    CommitOutcome outcome =
        base.exists()
            ? catalog.commits().addSnapshot(current, updated, snapshot)
            : catalog.commits().create(current, updated);
    mayHaveLanded = !outcome.didNotLand();
    outcome.requireLanded();
    if (base.ownership().mayDeleteFiles(before)) {
      deleteSuperseded(before, updated, snapshot);
    }
    return snapshot;
  }

  /** Returns false only if the commit has certainly not landed, and never will. */
  public boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /** The metadata files that were written for the snapshot. */
  public List<String> written() {
    return written;
  }

  private SyncMarker markerOf(
      SnapshotContent content, List<Listed> own, Ledger ledger, String mergeKey) {
    return new SyncMarker(
        base.source().uuid(),
        content.sourceSnapshotId(),
        content.source().lastColumnId(),
        base.deletes().kind(),
        content.pins(),
        ledger.locations(),
        Listed.bytesOf(own),
        mergeKey);
  }

  /**
   * Deletes the files of the snapshots that the commit removed, and those of main's last ledger
   * that the new one does not build on.
   */
  private void deleteSuperseded(TableMetadata before, TableMetadata updated, Snapshot published) {
    List<Snapshot> removed =
        before.snapshots().stream()
            .filter(old -> updated.snapshot(old.snapshotId()) == null)
            .toList();
    History.deleteFiles(before, removed, updated.snapshots(), base.io(), base.files());
    Snapshot last = base.lastPublished();
    if (placement.tag() == null && last != null) {
      TableFiles.delete(
          SyncMarker.ledgerFiles(List.of(last), List.of(published)).stream()
              .filter(base::owns)
              .toList(),
          base.io());
    }
  }

  /** Without the note, the table would look never created if this run died after its commit. */
  private void writeTableNote() {
    String note = base.files().tableNote(base.ownership().mayDeleteFiles(base.metadata()));
    RunFiles.write(note, base.io());
    if (!base.exists()) {
      written.add(note);
    }
  }

  private String newMetadataFile(String suffix) {
    written.add(base.files().metadataFile(written.size() + "-" + suffix));
    return written.get(written.size() - 1);
  }

  // Compares snapshots only: a trim by another run changes the metadata too, but is no conflict.
  private LoadedTable loadUnmoved() {
    LoadedTable current = catalog.findAgain(base.table());
    if (!CowVersion.of(current).equals(CowVersion.of(base))) {
      throw ErrorCode.CONFLICT.because(base.name() + " was changed during the sync.");
    }
    return requireNonNullElse(current, base.table());
  }

  private TableMetadata withSnapshot(
      TableMetadata before,
      long snapshotId,
      SnapshotContent content,
      String mergeKey,
      Ledger ledger,
      Map<String, String> noted) {
    Succession succession = Succession.of(base);
    Manifests diff =
        new Manifests(
            listed,
            placement.prepare(before),
            snapshotId,
            () -> base.io().newOutputFile(newMetadataFile("manifest.avro")));

    List<ManifestFile> manifests =
        diff.write(
            succession == Succession.CHANGE ? base.table().head() : null,
            placement.tag() == null ? content : content.unsorted(),
            dropsDeleted);

    Long parentId =
        succession == Succession.NEW_HISTORY
            ? Long.valueOf(SnapshotIdGeneratorUtil.generateSnapshotID())
            : base.table().headId();
    SnapshotDraft draft =
        new SnapshotDraft(base.io(), diff.metadata(), snapshotId, parentId, content.source());
    String list = newMetadataFile("snap-" + snapshotId + ".avro");
    long listBytes = draft.writeList(list, manifests);

    Map<String, String> summary = diff.summary(content);
    summary.put("operation", operationOf(succession, diff));
    List<Listed> own = content.all().stream().filter(file -> base.owns(file.location())).toList();
    summary.putAll(markerOf(content, own, ledger, mergeKey).toSummary());
    summary.putAll(noted);
    summary.putAll(base.columns().toSummary());
    summary.putAll(
        sizesOf(own, diff.added(), manifests, listBytes, ledger.storedBytes()).toSummary());
    if (placement.tag() != null) {
      summary.put(Snapshots.FOR_TAG, placement.tag());
    }
    return placement.place(
        diff.metadata(), draft.snapshot(list, summary, listed.draft().metadata().schema()));
  }

  private static String operationOf(Succession succession, Manifests diff) {
    return switch (succession) {
      case CHANGE -> diff.isPlainAppend() ? DataOperations.APPEND : DataOperations.OVERWRITE;
      case REPLACEMENT -> DataOperations.REPLACE;
      case NEW_HISTORY -> DataOperations.OVERWRITE;
    };
  }

  private SnapshotSizes sizesOf(
      List<Listed> own,
      List<Listed> added,
      List<ManifestFile> manifests,
      long listBytes,
      long ledgerBytes) {
    String prefix = base.files().basePrefix();
    Predicate<String> isNew = file -> TableFiles.fileName(file).startsWith(prefix);
    List<Listed> written =
        added.stream()
            .filter(file -> base.owns(file.location()) && isNew.test(file.location()))
            .toList();
    long ownBytes = listBytes + Listed.storedBytesOf(own);
    long addedBytes = listBytes + Listed.storedBytesOf(written);
    for (ManifestFile manifest : manifests) {
      ownBytes += manifest.length();
      addedBytes += isNew.test(manifest.path()) ? manifest.length() : 0;
    }
    return new SnapshotSizes(ownBytes, addedBytes, ledgerBytes);
  }
}
