package dev.tarn.iceberg.publish;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.catalog.LakeCatalog;
import dev.tarn.iceberg.catalog.LoadedTable;
import dev.tarn.iceberg.catalog.Outcome;
import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.cow.CowVersion;
import dev.tarn.iceberg.cow.RunFiles;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.errors.ErrorCode;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.trim.History;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** Makes a set of data files the CoW table's content, in one commit with its definition. */
public final class Publisher {
  private final LakeCatalog catalog;
  private final CowTable base;
  private final List<String> written = new ArrayList<>();
  private boolean mayHaveLanded;

  public Publisher(LakeCatalog catalog, CowTable base) {
    this.catalog = catalog;
    this.base = base;
  }

  /**
   * Publishes, unless the table has gained a snapshot since the base was read. Returns the new one.
   */
  public Snapshot publish(Content content) {
    SyncMarker marker = writeLedger(content);
    LoadedTable current = loadUnmoved();
    TableMetadata before = current.metadata();
    TableMetadata updated = withSnapshot(before, content, marker);
    Snapshot snapshot = updated.currentSnapshot();

    if (before.currentSnapshot() == null) {
      writeTableNote();
    }
    mayHaveLanded = true;
    Outcome outcome =
        base.exists()
            ? catalog.commits().addSnapshot(current, updated, snapshot)
            : catalog.commits().create(current, updated);
    mayHaveLanded = !outcome.didNotLand();
    outcome.requireLanded();
    if (base.mustStartAnew() && base.ownership().mayDeleteFiles(before)) {
      History.deleteFiles(before, before.snapshots(), updated.snapshots(), base.io());
    }
    return snapshot;
  }

  /**
   * False only if it is certain that the CoW table does not list what was offered, and never will.
   */
  public boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /** The metadata files that were written for the snapshot. */
  public List<String> written() {
    return written;
  }

  private SyncMarker writeLedger(Content content) {
    String ledger = newMetadataFile("ledger.json.gz");
    content.ledger().write(ledger, base.io());
    return new SyncMarker(
        base.source().uuid(),
        content.sourceSnapshotId(),
        content.source().lastColumnId(),
        content.pins(),
        ledger,
        ListedFile.bytesOf(
            content.files().stream().filter(file -> base.owns(file.location())).toList()),
        content.key());
  }

  /**
   * Were this run to die right after its commit, its own note would make the table look abandoned.
   */
  private void writeTableNote() {
    String note = base.files().tableNote(base.ownership().method());
    RunFiles.write(note, base.io());
    if (!base.exists()) {
      written.add(note);
    }
  }

  private String newMetadataFile(String suffix) {
    written.add(base.files().metadataFile(written.size() + "-" + suffix));
    return written.get(written.size() - 1);
  }

  // A trim by another run changes the metadata too, but is no reason to start again.
  private LoadedTable loadUnmoved() {
    LoadedTable current = catalog.find(base.name());
    if (!CowVersion.of(current).equals(CowVersion.of(base))) {
      throw ErrorCode.CONFLICT.because(base.name() + " was changed during the sync.");
    }
    return requireNonNullElse(current, base.table());
  }

  private TableMetadata withSnapshot(TableMetadata before, Content content, SyncMarker marker) {
    long snapshotId = SnapshotIdGeneratorUtil.generateSnapshotID();
    Snapshot parent = before.currentSnapshot();
    // The old manifests' partition values may not fit the new columns.
    boolean unrelated = parent == null || base.isSourceRecreated() || base.mustStartAnew();
    ManifestDiff diff =
        new ManifestDiff(
            base.io(), base.define(before), snapshotId, () -> newMetadataFile("manifest.avro"));
    List<ManifestFile> manifests =
        diff.apply(unrelated ? List.of() : parent.dataManifests(base.io()), content.files());

    Map<String, String> summary = new LinkedHashMap<>(diff.summary());
    boolean onlyAdds =
        diff.isPlainAppend()
            && (parent == null || (!unrelated && parent.deleteManifests(base.io()).isEmpty()));
    summary.put("operation", onlyAdds ? DataOperations.APPEND : DataOperations.OVERWRITE);
    summary.putAll(totals(content.files()));
    summary.putAll(marker.toSummary());

    Snapshot snapshot =
        new SnapshotDraft(base, diff.metadata(), snapshotId, content.source())
            .write(newMetadataFile("snap-" + snapshotId + ".avro"), manifests, summary);
    return TableMetadata.buildFrom(diff.metadata())
        .setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH)
        .removeSnapshots(base.mustStartAnew() ? before.snapshots() : List.<Snapshot>of())
        .build();
  }

  private static Map<String, String> totals(List<ListedFile> files) {
    return Map.of(
        SnapshotSummary.TOTAL_RECORDS_PROP,
        String.valueOf(files.stream().mapToLong(ListedFile::rows).sum()),
        SnapshotSummary.TOTAL_FILE_SIZE_PROP,
        String.valueOf(ListedFile.bytesOf(files)),
        SnapshotSummary.TOTAL_DATA_FILES_PROP,
        String.valueOf(files.size()),
        SnapshotSummary.TOTAL_DELETE_FILES_PROP,
        "0",
        SnapshotSummary.TOTAL_POS_DELETES_PROP,
        "0",
        SnapshotSummary.TOTAL_EQ_DELETES_PROP,
        "0");
  }
}
