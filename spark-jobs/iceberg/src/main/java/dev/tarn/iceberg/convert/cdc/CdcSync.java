package dev.tarn.iceberg.convert.cdc;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.sync.MissingDefaults;
import dev.tarn.iceberg.convert.sync.SyncMethod;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.RewritePlan;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * The CDC method: the CoW table is a mirror into which changes are merged by key, and the source is
 * only read.
 */
public final class CdcSync implements SyncMethod {
  private final SyncRun run;
  private final CowTable base;
  private final boolean upToDate;
  private final MergeKey key;
  private final @Nullable String rebuildReason;

  public CdcSync(SyncRun run, boolean upToDate) {
    this.run = run;
    this.base = run.base();
    this.upToDate = upToDate;
    this.key = MergeKey.of(run.source().metadata().schema(), base.options().primaryKey());
    this.rebuildReason = whyRebuild();
  }

  @Override
  public boolean hasWork() {
    return !upToDate || rebuildReason != null;
  }

  @Override
  public RewritePlan plan(Resolution resolved) {
    Merge merge = new Merge(run, resolved, key);
    if (rebuildReason != null) {
      if (base.table().head() != null) {
        run.notes()
            .add(
                "The mirror %s rebuilt, because %s."
                    .formatted(run.options().dryRun() ? "would be" : "was", rebuildReason));
      }
      return merge.copyAll();
    }
    Long syncedId = requireNonNull(base.lastMarker()).sourceSnapshotId();
    Map<String, SourceFile> before =
        syncedId == null ? Map.of() : resolved.filesAt(run.source().metadata().snapshot(syncedId));
    return merge.apply(ChangedRows.between(before, resolved.files()));
  }

  @Override
  public String mergeKey() {
    return key.stored();
  }

  /** Why the changes since the last sync cannot be merged, or null if they can. */
  private @Nullable String whyRebuild() {
    SyncMarker marker = base.lastMarker();
    if (marker == null) {
      return "it holds no record of a sync";
    }
    if (!base.isOnlyCompactedSinceLastSync()) {
      return "somebody else wrote to it";
    }
    if (base.isSourceRecreated()) {
      return "the source was re-created";
    }
    if (!base.trusted()) {
      return "its rows may have been wrong";
    }
    if (!marker.key().equals(key.stored())) {
      return "the key changed";
    }
    if (!base.copiesStillMatch()) {
      return "the source's files are mapped to columns in another way";
    }
    if (base.mustDropHistory()) {
      return "its partition fields clash with the source's";
    }
    if (!new MissingDefaults(run).inLastSync().isEmpty()) {
      return "its files must store the default value of a new column";
    }
    Long syncedId = marker.sourceSnapshotId();
    return syncedId == null ? null : whyUnreachable(syncedId);
  }

  private @Nullable String whyUnreachable(long syncedId) {
    TableMetadata table = run.source().metadata();
    Snapshot head = run.source().head();
    if (table.snapshot(syncedId) == null) {
      return "the source snapshot of the last sync has expired";
    }
    // A tag is merged backwards, from a neighbour with newer rows.
    return run.source().isOnTag()
            || (head != null
                && SnapshotUtil.isAncestorOf(head.snapshotId(), syncedId, table::snapshot))
        ? null
        : "the source was rolled back, or its history has a gap";
  }
}
