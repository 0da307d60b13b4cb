package dev.tarn.iceberg.convert.sync;

import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.rewrite.RewritePlan;

/**
 * What differs between REGISTER, MIRROR and CDC. One instance serves one run, and none of its
 * methods writes anything.
 */
public interface SyncMethod {
  /** Whether the run must publish a snapshot. Throws if the method cannot work on these tables. */
  boolean hasWork();

  RewritePlan plan(Resolution source);

  /** Returns what protects the source's files, if the CoW table lists any. */
  default Pinning pinning() {
    return Pinning.NONE;
  }

  /**
   * Returns the field ids of the key by which rows are merged, as the snapshot summary stores them.
   */
  default String mergeKey() {
    return "";
  }
}
