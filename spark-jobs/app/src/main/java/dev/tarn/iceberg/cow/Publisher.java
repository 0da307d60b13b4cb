package dev.tarn.iceberg.cow;

import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.jspecify.annotations.Nullable;

/** Makes a set of data files the CoW table's content, in one commit with its definition. */
public final class Publisher {
  private final LakeCatalog catalog;
  private final CowTable base;
  private final List<String> written = new ArrayList<>();
  private boolean mayHaveCommitted;

  public Publisher(LakeCatalog catalog, CowTable base) {
    this.catalog = catalog;
    this.base = base;
  }

  /**
   * Publishes, unless the table has gained a snapshot since the base was read.
   *
   * @param origin the metadata whose spec ids, sequence numbers and row ids the files use
   * @return the new snapshot's id
   */
  public long publish(Collection<DataFile> files, TableMetadata origin, SyncMarker marker) {
    try {
      LoadedTable current = loadUnmoved();
      TableMetadata before = current == null ? base.metadata() : current.metadata();
      TableMetadata updated = withSnapshot(before, files, origin, marker);
      commit(current, updated);
      if (base.mustStartAnew()) {
        History.deleteFiles(before, before.snapshots(), updated.snapshots(), base.io());
      }
      return updated.currentSnapshot().snapshotId();
    } catch (RuntimeException e) {
      if (!mayHaveCommitted) {
        Storage.delete(written, base.io());
      }
      throw e;
    }
  }

  /** False only if it is certain that the CoW table does not list what was offered. */
  public boolean mayHaveCommitted() {
    return mayHaveCommitted;
  }

  // A trim by another run changes the metadata too, but is no reason to start again.
  private @Nullable LoadedTable loadUnmoved() {
    LoadedTable current = catalog.find(base.name());
    if (!CowVersion.of(current).equals(CowVersion.of(base))) {
      throw ErrorCode.CONFLICT.because(base.name() + " was changed during the sync.");
    }
    return current;
  }

  private TableMetadata withSnapshot(
      TableMetadata before, Collection<DataFile> files, TableMetadata origin, SyncMarker marker) {
    long snapshotId = SnapshotIdGeneratorUtil.generateSnapshotID();
    Snapshot parent = before.currentSnapshot();
    // The old manifests' partition values may not fit the new columns.
    boolean unrelated = parent == null || base.isSourceRecreated() || base.mustStartAnew();
    ManifestDiff diff = new ManifestDiff(base, base.define(before), snapshotId);
    List<ManifestFile> manifests =
        diff.apply(unrelated ? List.of() : parent.dataManifests(base.io()), files, origin);
    manifests.stream()
        .filter(manifest -> manifest.snapshotId() == snapshotId)
        .forEach(manifest -> written.add(manifest.path()));

    Map<String, String> summary = new LinkedHashMap<>(diff.summary());
    boolean onlyAdds =
        diff.isPlainAppend()
            && (parent == null || (!unrelated && parent.deleteManifests(base.io()).isEmpty()));
    summary.put("operation", onlyAdds ? DataOperations.APPEND : DataOperations.OVERWRITE);
    summary.putAll(totals(files));
    summary.putAll(marker.toSummary());
    Snapshot snapshot =
        new SnapshotDraft(base, diff.metadata(), snapshotId, origin).write(manifests, summary);
    written.add(snapshot.manifestListLocation());
    return TableMetadata.buildFrom(diff.metadata())
        .setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH)
        .removeSnapshots(base.mustStartAnew() ? before.snapshots() : List.<Snapshot>of())
        .build();
  }

  private static Map<String, String> totals(Collection<DataFile> files) {
    long rows = files.stream().mapToLong(DataFile::recordCount).sum();
    long bytes = files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    return Map.of(
        SnapshotSummary.TOTAL_RECORDS_PROP,
        String.valueOf(rows),
        SnapshotSummary.TOTAL_FILE_SIZE_PROP,
        String.valueOf(bytes),
        SnapshotSummary.TOTAL_DATA_FILES_PROP,
        String.valueOf(files.size()),
        SnapshotSummary.TOTAL_DELETE_FILES_PROP,
        "0",
        SnapshotSummary.TOTAL_POS_DELETES_PROP,
        "0",
        SnapshotSummary.TOTAL_EQ_DELETES_PROP,
        "0");
  }

  private void commit(@Nullable LoadedTable current, TableMetadata updated) {
    // createTable would renumber the field ids, so a new table is registered from a file.
    String firstFile = base.metadataFile("00000-" + UUID.randomUUID() + ".metadata.json");
    if (current == null) {
      written.add(firstFile);
      TableMetadataParser.write(updated, base.io().newOutputFile(firstFile));
    }
    mayHaveCommitted = true;
    try {
      if (current == null) {
        catalog.register(base.name(), firstFile, updated.uuid());
      } else {
        catalog.commitSnapshot(current, updated, updated.currentSnapshot().snapshotId());
      }
    } catch (RuntimeException e) {
      // Iceberg takes a 503 to a registration for a refusal, but a gateway may have sent it.
      mayHaveCommitted =
          e instanceof ServiceUnavailableException
              || !(e instanceof CleanableFailure || e instanceof AlreadyExistsException);
      throw e;
    }
    if (current == null) {
      deleteIfCopied(firstFile);
    }
  }

  // A Hadoop catalog copies the file that it is given.
  private void deleteIfCopied(String firstFile) {
    TableMetadata registered = catalog.load(base.name()).metadata();
    if (registered.metadataFileLocation().endsWith("/v1.metadata.json")) {
      Storage.delete(List.of(firstFile), base.io());
    }
  }
}
