package dev.tarn.health;

/** Whether something does its job. */
public enum HealthState {
  OK,
  /** Its last good run is longer ago than its freshness. */
  STALE,
  /** Its last run failed. */
  FAILING
}
