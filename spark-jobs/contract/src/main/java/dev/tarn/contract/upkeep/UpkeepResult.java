package dev.tarn.contract.upkeep;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What upkeep did to one table. In a dry run, the figures of its work are predictions. */
public record UpkeepResult(
    String catalog,
    String schema,
    @JsonPropertyDescription("Absent when the schema's tables could not be listed.")
        @Nullable String table,
    UpkeepStatus status,
    @JsonPropertyDescription(
            "Its place in the job, from 1, by gain for cost. Absent if it had no work to do.")
        @Nullable Integer rank,
    @JsonPropertyDescription("The data files of the current snapshot.") @Nullable Long filesBefore,
    @Nullable Long filesAfter,
    @JsonPropertyDescription("Its delete files. Each vector counts, though several share a file.")
        @Nullable Long deleteFilesBefore,
    @Nullable Long deleteFilesAfter,
    @JsonPropertyDescription("The size of its data and delete files.") @Nullable Long bytesBefore,
    @Nullable Long bytesAfter,
    @JsonPropertyDescription("The data files that were replaced or dropped.")
        @Nullable Long filesRewritten,
    @JsonPropertyDescription("The size of the new data and delete files.")
        @Nullable Long bytesWritten,
    @Nullable Integer commits,
    @JsonPropertyDescription("Absent without expireAfter.") @Nullable Integer snapshotsExpired,
    long durationMs,
    @Nullable String errorCode,
    @Nullable String message) {

  /** The value of {@code kind} in these results. */
  public static final String KIND = "upkeep";

  /** What the job did with the table. */
  public enum UpkeepStatus {
    /** All that was due at its start is done. */
    DONE,
    /** Nothing was due. */
    UP_TO_DATE,
    /** Some of its work, or all, waits for another run: for maxBytes, or after a conflict. */
    DEFERRED,
    /** A dry run found work within maxBytes. */
    PLANNED,
    SKIPPED,
    FAILED
  }
}
