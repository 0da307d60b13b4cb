package dev.tarn.contract.conversion;

/** What a job did with one table. */
public enum SyncStatus {
  SYNCED,
  UP_TO_DATE,
  SKIPPED,
  FAILED,
  PLANNED,
  DROPPED
}
