package dev.tarn.contract.survey;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import org.jspecify.annotations.Nullable;

/**
 * What one table's metadata says about converting it. Figures are absent unless it was SURVEYED.
 */
public record SurveyResult(
    String catalog,
    String schema,
    @JsonPropertyDescription("Absent when the schema's tables could not be listed.")
        @Nullable String table,
    SurveyStatus status,
    @Nullable Integer formatVersion,
    @Nullable Long dataFiles,
    @Nullable Long dataBytes,
    @Nullable DeleteFiles deleteFiles,
    @JsonPropertyDescription("The data files that a delete file may apply to.")
        @Nullable Long filesTouched,
    @JsonPropertyDescription("Their share of all data files, from 0 to 1.")
        @Nullable Double shareTouched,
    @JsonPropertyDescription(
            "About how many bytes a first sync would write with the recommended method and deletes.")
        @Nullable Long firstSyncBytes,
    @JsonPropertyDescription("The recommended method; absent if the table needs no conversion.")
        @Nullable Method method,
    @JsonPropertyDescription("The recommended deletes.") @Nullable Deletes deletes,
    @JsonPropertyDescription("The deletes to run upkeep with; absent if upkeep has nothing to do.")
        @Nullable Deletes upkeep,
    @JsonPropertyDescription("Why these are recommended, or why the table was skipped or failed.")
        String reason,
    @Nullable String errorCode) {
  /** The value of {@code kind} in these results. */
  public static final String KIND = "survey";

  /** A table's live delete files, by kind. */
  public record DeleteFiles(long position, long equality, long vectors) {}

  /** What the job did with the table. */
  public enum SurveyStatus {
    SURVEYED,
    SKIPPED,
    FAILED
  }
}
