package dev.tarn.contract.input;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** One thing that is wrong with an input. */
public record Fault(
    @JsonPropertyDescription("Where the fault is, such as syncs[0].catalog.") String field,
    @JsonPropertyDescription("What is wrong there.") String message) {
  @Override
  public String toString() {
    return field + ": " + message;
  }
}
