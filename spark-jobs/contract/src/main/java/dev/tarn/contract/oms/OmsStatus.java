package dev.tarn.contract.oms;

/** How one item of a job on a store ended. */
public enum OmsStatus {
  SUCCEEDED,
  /** There was nothing new. */
  UNCHANGED,
  /** Left out on purpose; the message says why. */
  SKIPPED,
  /** A stream that has not ended. */
  RUNNING,
  FAILED
}
