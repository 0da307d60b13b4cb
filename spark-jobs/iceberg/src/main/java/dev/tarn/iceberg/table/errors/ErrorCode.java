package dev.tarn.iceberg.table.errors;

/** Why one table failed. The names are part of the API. */
public enum ErrorCode {
  CATALOG_NOT_FOUND,
  SCHEMA_NOT_FOUND,
  TABLE_NOT_FOUND,
  SOURCE_SKIPPED,
  TARGET_TAKEN,
  TARGET_COLLISION,
  BAD_LOCATION,
  BAD_OPTIONS,
  UNSUPPORTED_TABLE,
  UNSUPPORTED_CATALOG,
  BAD_KEY,
  NULL_KEY,
  DUPLICATE_KEY,
  FILES_UNREADABLE,
  FILE_MISSING,
  VERIFY_FAILED,
  ERASURE_BLOCKED,
  ACCESS_DENIED,
  REQUEST_REJECTED,
  MISSING_JAR,
  FORBIDDEN,
  CONFLICT,
  UNAVAILABLE,
  STORAGE_FULL,
  OUT_OF_MEMORY,
  UNEXPECTED;

  /** Whether the same request may succeed later, with no change by the user. */
  public boolean isRetryable() {
    return this == CONFLICT || this == UNAVAILABLE;
  }

  /** Whether a new look at the table may succeed, since an expiry may have taken a missing file. */
  public boolean mayPass() {
    return isRetryable() || this == FILE_MISSING;
  }

  /** Whether a file is gone or has the wrong content, so that it may be made again. */
  public boolean isDamage() {
    return this == FILES_UNREADABLE || this == FILE_MISSING;
  }

  /** A failure with this code. The reason completes "Cannot sync (table): ". */
  public TableFailure because(String reason) {
    return new TableFailure(this, reason, null);
  }

  public TableFailure because(String reason, Throwable cause) {
    TableFailure failure = because(reason);
    failure.initCause(cause);
    return failure;
  }
}
