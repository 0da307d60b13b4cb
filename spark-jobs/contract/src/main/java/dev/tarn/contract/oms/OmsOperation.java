package dev.tarn.contract.oms;

/** A command of Delta's that mends a finding. A table's operations run in this order. */
public enum OmsOperation {
  OPTIMIZE,
  REORG,
  VACUUM
}
