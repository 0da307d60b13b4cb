package dev.tarn.contract.oms;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What a job did for one Delta table. */
public record OmsTableResult(
    String path,
    String puid,
    @Nullable String qualifiedName,
    OmsStatus status,
    @JsonPropertyDescription("Counts from 0, and goes up when the table is dropped and made again.")
        @Nullable Integer incarnation,
    @JsonPropertyDescription("The last version that the store holds.") @Nullable Long version,
    long commitsIngested,
    long commitsProcessed,
    @Nullable String errorCode,
    @Nullable String message) {
  public static final String KIND = "oms-table";
}
