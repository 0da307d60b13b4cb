package dev.tarn.iceberg.lake;

/** Why one table failed. The names are part of the API. */
public enum ErrorCode {
  CATALOG_NOT_FOUND,
  SCHEMA_NOT_FOUND,
  TABLE_NOT_FOUND,
  TARGET_TAKEN,
  TARGET_COLLISION,
  BAD_LOCATION,
  UNSUPPORTED_TABLE,
  BAD_KEY,
  NULL_KEY,
  DUPLICATE_KEY,
  FILES_UNREADABLE,
  VERIFY_FAILED,
  ACCESS_DENIED,
  CONFLICT,
  UNAVAILABLE,
  UNEXPECTED;

  /** Whether the same request may pass later with nobody's help. */
  public boolean isPassing() {
    return this == CONFLICT || this == UNAVAILABLE;
  }

  /** A failure with this code. The reason completes "Cannot sync (table): ". */
  public TableFailure because(String reason) {
    return new TableFailure(this, reason);
  }
}
