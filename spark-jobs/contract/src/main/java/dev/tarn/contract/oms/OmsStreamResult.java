package dev.tarn.contract.oms;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What happened to the stream of one wildcard path. */
public record OmsStreamResult(
    @JsonPropertyDescription("What startingStream and endingStream count.") int number,
    String wildCardPath,
    String wuid,
    @JsonPropertyDescription("The name of the query and of its scheduler pool.") String queryName,
    String checkpoint,
    OmsStatus status,
    @Nullable String message) {
  public static final String KIND = "oms-stream";
}
