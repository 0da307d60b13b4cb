package dev.tarn.contract.check;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** One thing that an engine check tried. */
public record CheckResult(
    @JsonPropertyDescription("What was tried, such as 'catalog lake'.") String item,
    CheckStatus status,
    String message) {
  /** The type of the job that gives these results. It needs no spec. */
  public static final String TYPE = "CHECK";

  /** The value of {@code kind} in these results. */
  public static final String KIND = "check";

  /** Whether it works. */
  public enum CheckStatus {
    OK,
    FAILED
  }
}
