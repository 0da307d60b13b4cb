package dev.tarn.contract.input;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.apache.commons.lang3.StringUtils;

/** One thing that is wrong with an input. */
public record Fault(
    @JsonPropertyDescription("Where the fault is, such as syncs[0].catalog.") String field,
    @JsonPropertyDescription("What is wrong there.") String message) {
  private static final int LONGEST_FIELD = 500;
  private static final int LONGEST_MESSAGE = 2000;

  /** Both may quote an input of any length. */
  public Fault {
    field = StringUtils.abbreviateMiddle(field, "...", LONGEST_FIELD);
    message = StringUtils.abbreviateMiddle(message, "...", LONGEST_MESSAGE);
  }

  @Override
  public String toString() {
    return field + ": " + message;
  }
}
