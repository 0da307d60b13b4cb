package dev.tarn.contract.erasure;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one table: a source, or a CoW table. In a dry run, the figures say what would go.
 */
public record ErasureResult(
    String catalog,
    String schema,
    @JsonPropertyDescription("Absent when the schema's tables could not be listed.")
        @Nullable String table,
    @JsonPropertyDescription("For a CoW table, the full name of its source.")
        @Nullable String source,
    ErasureStatus status,
    @JsonPropertyDescription("What keeps removed rows or columns in storage.")
        List<Blocker> blockers,
    @JsonPropertyDescription(
            "The data files that were replaced, since they held removed rows or columns.")
        @Nullable Long filesRewritten,
    @Nullable Long bytesWritten,
    @JsonPropertyDescription("The dropped columns that those files held.") List<String> columns,
    @Nullable Integer snapshotsExpired,
    @JsonPropertyDescription("The files of every kind that were deleted from storage.")
        @Nullable Long filesDeleted,
    @JsonPropertyDescription(
            "History that keep spares still holds removed values. An erasure after this time removes those. Absent if there are none.")
        @Nullable Instant sparedUntil,
    @JsonPropertyDescription("Where removed values may still be, since Tarn cannot look there.")
        List<String> unseen,
    long durationMs,
    @Nullable String errorCode,
    @Nullable String message) {

  /** The value of {@code kind} in these results. */
  public static final String KIND = "erasure";

  /** The verdict. */
  public enum ErasureStatus {
    /** Nothing that the table lists holds a removed value, but for what keep spares. */
    ERASED,
    BLOCKED,
    /** A dry run found nothing in the way. */
    PLANNED,
    SKIPPED,
    FAILED
  }

  /** Something that Tarn will not remove. */
  public record Blocker(
      BlockerKind kind,
      @JsonPropertyDescription("The name of the tag or branch, or the id of the snapshot.")
          String name,
      @JsonPropertyDescription("Why it is in the way, and what would clear it.") String reason) {}

  /** What is in the way. */
  public enum BlockerKind {
    TAG,
    BRANCH,
    SNAPSHOT
  }
}
