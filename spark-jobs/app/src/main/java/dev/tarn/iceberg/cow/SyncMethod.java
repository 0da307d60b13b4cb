package dev.tarn.iceberg.cow;

import org.jspecify.annotations.Nullable;

/** A way to bring a CoW table level with its source, for one {@link SyncRun}. */
public interface SyncMethod {
  /** The base's marker if there is nothing to do, else null. Starts no Spark task. */
  @Nullable SyncMarker markerIfUpToDate();

  /** What {@link #sync} would do. Changes nothing. */
  Work plan();

  Published sync();

  /** A new CoW snapshot. */
  record Published(long snapshotId, SyncMarker marker, Work work) {}
}
