package dev.tarn.iceberg.convert.tags;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.publish.Placement;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Makes a snapshot the table's current one, and changes the tags that need no snapshot of their
 * own.
 */
public record OnMain(CowTable base) implements Placement {
  @Override
  public TableMetadata prepare(TableMetadata before) {
    return base.define(before);
  }

  @Override
  public TableMetadata place(TableMetadata prepared, Snapshot snapshot) {
    TableMetadata placed =
        TableMetadata.buildFrom(prepared)
            .setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH)
            .removeSnapshots(base.mustDropHistory() ? prepared.snapshots() : List.<Snapshot>of())
            .build();
    return TagPlan.apply(base, base.needsRebuild() ? TagPlan.afterRebuild(placed) : placed);
  }

  @Override
  public @Nullable String tag() {
    return null;
  }
}
