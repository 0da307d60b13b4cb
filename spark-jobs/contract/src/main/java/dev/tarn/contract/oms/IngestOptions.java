package dev.tarn.contract.oms;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How ingest runs. {@link OmsInput} describes the parts.
 *
 * @param interval null to ingest what is there and end
 */
public record IngestOptions(
    @Nullable String checkpointBase,
    String checkpointSuffix,
    int startingStream,
    int endingStream,
    boolean consolidate,
    @Nullable Duration interval,
    int maxFiles) {}
