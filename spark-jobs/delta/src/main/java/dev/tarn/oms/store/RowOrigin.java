package dev.tarn.oms.store;

/** Where a row of {@code rawactions} comes from: the values of its column {@code origin}. */
public enum RowOrigin {
  /** The whole state at a version, read because earlier commits are gone. */
  CHECKPOINT,
  /** A commit that follows from the version before it. */
  COMMIT,
  /** A commit at or before such a checkpoint. It counts as history, and changes no snapshot. */
  DETACHED,
  /**
   * What still holds of a commit or checkpoint that has expired: a file, or a part of the table's
   * definition.
   */
  RETAINED
}
