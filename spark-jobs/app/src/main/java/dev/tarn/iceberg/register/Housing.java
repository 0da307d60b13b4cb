package dev.tarn.iceberg.register;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.Storage;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Lists rewritten files in a tagged snapshot of the source, so that its maintenance spares them.
 *
 * <p>Iceberg builds the snapshot, and retries it, against these operations. They turn its commit
 * into one that also moves the tags and, for a side snapshot, leaves every branch alone.
 */
final class Housing implements TableOperations {
  private final LakeCatalog catalog;
  private final LoadedTable source;
  private final Snapshot read;
  private final Pins.Run tags;
  private final List<DataFile> replaced;
  private final boolean onMain;
  private LoadedTable latest;
  private TableMetadata shown;
  private @Nullable Housed housed;

  /**
   * A committed snapshot.
   *
   * @param standsForSource whether it has exactly the rows of the snapshot that was read
   * @param source the source's metadata with that snapshot
   */
  record Housed(long snapshotId, boolean onMain, boolean standsForSource, TableMetadata source) {}

  Housing(
      LakeCatalog catalog,
      LoadedTable source,
      Pins.Run tags,
      List<DataFile> replaced,
      boolean onMain) {
    this.catalog = catalog;
    this.source = source;
    this.read = requireNonNull(source.head());
    this.tags = tags;
    this.replaced = replaced;
    this.onMain = onMain;
    this.latest = source;
    this.shown = show(source.metadata());
  }

  /**
   * Commits a snapshot with the new files in place of the replaced ones and all delete files.
   *
   * @throws ValidationException if a commit to main lost a race with a writer
   */
  Housed house(List<DataFile> added) {
    RewriteFiles rewrite =
        new BaseTable(this, source.name().toString())
            .newRewrite()
            .validateFromSnapshot(read.snapshotId())
            // Equality deletes that were committed meanwhile must apply to the new files too.
            .dataSequenceNumber(read.sequenceNumber());
    replaced.forEach(rewrite::deleteFile);
    added.forEach(rewrite::addFile);
    for (ManifestFile manifest : read.deleteManifests(io())) {
      Storage.drain(ManifestFiles.readDeleteManifest(manifest, io(), source.metadata().specsById()))
          .forEach(rewrite::deleteFile);
    }
    if (!onMain) {
      rewrite.set(SideSnapshots.PIN, tags.onRewrite());
    }
    rewrite.commit();
    return requireNonNull(housed);
  }

  @Override
  public TableMetadata refresh() {
    latest = catalog.reload(source);
    if (housed == null && latest.metadata().ref(tags.onSource()) == null) {
      throw ErrorCode.CONFLICT.because("another sync overtook this one.");
    }
    shown = housed == null ? show(latest.metadata()) : latest.metadata();
    return shown;
  }

  private TableMetadata show(TableMetadata real) {
    TableMetadata.Builder builder =
        TableMetadata.buildFrom(real)
            .setProperties(
                Map.of(
                    TableProperties.COMMIT_NUM_RETRIES, String.valueOf(LakeCatalog.COMMIT_ATTEMPTS),
                    TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "10",
                    TableProperties.COMMIT_MAX_RETRY_WAIT_MS, "1000"));
    if (!onMain) {
      builder
          .setBranchSnapshot(read.snapshotId(), SnapshotRef.MAIN_BRANCH)
          .setProperties(Map.of(TableProperties.MANIFEST_MERGE_ENABLED, "false"));
    }
    return builder.build();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata withRewrite) {
    Snapshot snapshot = withRewrite.currentSnapshot();
    boolean standsForSource = Long.valueOf(read.snapshotId()).equals(snapshot.parentId());
    TableMetadata.Builder builder =
        TableMetadata.buildFrom(latest.metadata()).addSnapshot(snapshot);
    if (onMain) {
      ValidationException.check(
          standsForSource || canFollowOtherCommits(withRewrite), "The source has moved on");
      builder.setBranchSnapshot(snapshot.snapshotId(), SnapshotRef.MAIN_BRANCH);
    }
    builder.setRef(tags.onRewrite(), Pins.tagOn(snapshot.snapshotId()));
    if (standsForSource) {
      // That pin would keep erased rows on disk.
      builder.removeRef(tags.onSource());
    }
    TableMetadata updated = builder.build();
    catalog.commitSnapshot(latest, updated, snapshot.snapshotId());
    housed = new Housed(snapshot.snapshotId(), onMain, standsForSource, updated);
  }

  /**
   * Iceberg checks for new position deletes. It misses that an equality delete of the old spec does
   * not reach rows that moved to another, and that an upgrade gave the old files row ids.
   */
  private boolean canFollowOtherCommits(TableMetadata table) {
    return SnapshotUtil.isAncestorOf(
            table.currentSnapshot().snapshotId(), read.snapshotId(), table::snapshot)
        && table.formatVersion() == source.metadata().formatVersion()
        && replaced.stream().allMatch(file -> file.specId() == source.metadata().defaultSpecId());
  }

  @Override
  public TableMetadata current() {
    return shown;
  }

  @Override
  public FileIO io() {
    return source.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return latest.operations().metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return latest.operations().locationProvider();
  }
}
