package dev.tarn.iceberg.table.files;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot's summary and parent. */
public final class Snapshots {
  /** The summary key of a CoW snapshot that was made for a tag, and is on no branch. */
  public static final String FOR_TAG = "tarn.for-tag";

  private Snapshots() {}

  public static boolean isForTag(Snapshot snapshot) {
    return snapshot.summary() != null && snapshot.summary().containsKey(FOR_TAG);
  }

  /** Returns a number from the snapshot's summary, or 0 if the summary lacks it. */
  public static long summaryValue(Snapshot snapshot, String name) {
    return PropertyUtil.propertyAsLong(snapshot.summary(), name, 0);
  }

  /** Returns the total size of the snapshot's data and delete files. */
  public static long totalBytes(Snapshot snapshot) {
    return summaryValue(snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP);
  }

  /** Returns null if the snapshot has no parent, or its parent has expired. */
  public static @Nullable Snapshot parentOf(Snapshot snapshot, TableMetadata table) {
    return snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
  }
}
