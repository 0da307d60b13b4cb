package dev.tarn.iceberg.cdc;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.cow.Publisher;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.cow.SyncMethod;
import dev.tarn.iceberg.cow.SyncMethod.Published;
import dev.tarn.iceberg.cow.SyncRun;
import dev.tarn.iceberg.cow.SyncStep;
import dev.tarn.iceberg.cow.Work;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.Storage;
import dev.tarn.iceberg.lake.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** The CDC method: the CoW table is a mirror with files of its own, and the source is only read. */
public final class CdcSync implements SyncMethod {
  private final SyncRun run;
  private final CowTable base;
  private final LoadedTable source;
  private final MergeKey key;
  private final @Nullable String rebuildReason;

  public CdcSync(SyncRun run, List<String> primaryKey) {
    this.run = run;
    this.base = run.base();
    this.source = run.source();
    this.key = MergeKey.of(source.metadata().schema(), primaryKey);
    this.rebuildReason = whyRebuild();
  }

  @Override
  public @Nullable SyncMarker markerIfUpToDate() {
    SyncMarker marker = SyncMarker.of(base.lastPublished());
    return marker != null && rebuildReason == null && base.showsSource(marker) ? marker : null;
  }

  @Override
  public Work plan() {
    MirrorChange change = change(base.draft());
    return work(change, change.rewritten().stream().map(FileScanTask::file).toList());
  }

  @Override
  public Published sync() {
    TableView mirror = base.draft();
    MirrorChange change = change(mirror);
    List<DataFile> written =
        change.rows() == null ? List.of() : run.staged().write(mirror, change.rows(), Map.of());
    run.progress().accept(SyncStep.REWRITTEN);

    List<DataFile> files = new ArrayList<>(change.kept());
    files.addAll(written);
    Snapshot head = source.head();
    SyncMarker marker =
        new SyncMarker(
            source.uuid(),
            head == null ? null : head.snapshotId(),
            source.metadata().lastColumnId(),
            List.of(),
            null,
            0,
            key.stored());
    Publisher publisher = new Publisher(run.catalog(), base);
    try {
      Storage.requirePresent(written, base.io());
      long snapshotId = publisher.publish(files, mirror.metadata(), marker);
      return new Published(snapshotId, marker, work(change, written));
    } catch (RuntimeException e) {
      if (!publisher.mayHaveCommitted()) {
        Storage.delete(written.stream().map(DataFile::location).toList(), base.io());
      }
      throw e;
    }
  }

  private MirrorChange change(TableView mirror) {
    TableView view = source.view();
    Map<String, FileScanTask> files = view.files();
    base.requireOutside(files.keySet().stream());
    Merge merge = new Merge(run.staged(), view, mirror, key);
    if (rebuildReason != null) {
      return merge.copyAll(List.copyOf(files.values()));
    }
    Long syncedId = requireNonNull(SyncMarker.of(base.lastPublished())).sourceSnapshotId();
    Map<String, FileScanTask> before = syncedId == null ? Map.of() : view.filesAt(syncedId);
    return merge.apply(ChangedRows.between(run.staged(), view, before, files));
  }

  /** Why the changes since the last sync cannot be merged, or null if they can. */
  private @Nullable String whyRebuild() {
    Snapshot published = base.lastPublished();
    SyncMarker marker = SyncMarker.of(published);
    if (published == null || marker == null) {
      return "it holds no record of a sync";
    }
    if (!isOnlyCompactedSince(published)) {
      return "somebody else wrote to it";
    }
    if (base.isSourceRecreated()) {
      return "the source was re-created";
    }
    if (!marker.key().equals(key.stored())) {
      return "the key changed";
    }
    if (!base.copiesStillMatch()) {
      return "the source's files are mapped to columns in another way";
    }
    if (base.mustStartAnew()) {
      return "its partition fields clash with the source's";
    }
    Long syncedId = marker.sourceSnapshotId();
    return syncedId == null ? null : whyUnreachable(syncedId);
  }

  private @Nullable String whyUnreachable(long syncedId) {
    TableMetadata table = source.metadata();
    Snapshot head = source.head();
    if (table.snapshot(syncedId) == null) {
      return "the source snapshot of the last sync has expired";
    }
    return head != null && SnapshotUtil.isAncestorOf(head.snapshotId(), syncedId, table::snapshot)
        ? null
        : "the source was rolled back, or its history has a gap";
  }

  private boolean isOnlyCompactedSince(Snapshot published) {
    for (Snapshot snapshot :
        SnapshotUtil.ancestorsBetween(
            base.headId(), published.snapshotId(), base.metadata()::snapshot)) {
      if (!DataOperations.REPLACE.equals(snapshot.operation())
          || !Objects.equals(snapshot.schemaId(), published.schemaId())) {
        return false;
      }
    }
    return true;
  }

  private Work work(MirrorChange change, List<DataFile> written) {
    String verb = run.options().dryRun() ? "would be" : "was";
    return new Work(
        change.kept().size(),
        change.rewritten().size(),
        Work.bytesOf(written),
        Work.deleteFilesOf(change.read()),
        false,
        change.rowsUpserted(),
        change.rowsDeleted(),
        base.exists() && rebuildReason != null
            ? "The mirror %s rebuilt, because %s.".formatted(verb, rebuildReason)
            : null);
  }
}
