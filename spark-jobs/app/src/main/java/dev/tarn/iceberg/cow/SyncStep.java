package dev.tarn.iceberg.cow;

/** The points of a sync after which something lasting has changed. It may die at any of them. */
public enum SyncStep {
  COMPARED,
  PINNED,
  REWRITTEN,
  HOUSED,
  PUBLISHED,
  TRIMMED
}
