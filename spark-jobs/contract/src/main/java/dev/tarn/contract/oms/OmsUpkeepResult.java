package dev.tarn.contract.oms;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What upkeep did to one Delta table. In a dry run, the figures of its work are predictions. */
public record OmsUpkeepResult(
    @JsonPropertyDescription("database.table, or a name that was given and is not known.")
        String table,
    @Nullable String path,
    @Nullable String puid,
    UpkeepStatus status,
    @JsonPropertyDescription(
            "Its place in the job, from 1, by its findings' scores. Absent if it has none.")
        @Nullable Integer rank,
    @JsonPropertyDescription("Those that ran, or would run.") List<OmsOperation> operations,
    @JsonPropertyDescription("The data files of the current version.") @Nullable Long filesBefore,
    @Nullable Long filesAfter,
    @JsonPropertyDescription("The size of those files.") @Nullable Long bytesBefore,
    @Nullable Long bytesAfter,
    @JsonPropertyDescription(
            "The size of the files that were replaced. It counts towards maxBytes.")
        long bytesRewritten,
    @JsonPropertyDescription("The files that VACUUM deleted from storage.") long filesDeleted,
    long bytesDeleted,
    long durationMs,
    @Nullable String errorCode,
    @Nullable String message) {
  /** The value of {@code kind} in these results. */
  public static final String KIND = "oms-upkeep";
}
