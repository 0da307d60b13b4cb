package dev.tarn.contract.driver;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** Why a job or an attempt failed. */
public record JobError(
    @JsonPropertyDescription("A stable name for the cause.") String code,
    String message,
    @JsonPropertyDescription("Whether the same job may pass when it is run again.")
        boolean retryable) {}
