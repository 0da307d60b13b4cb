package dev.tarn.contract.oms;

import org.jspecify.annotations.Nullable;

/** What was found for one source. */
public record OmsSourceResult(
    String source,
    OmsStatus status,
    int tables,
    @Nullable String errorCode,
    @Nullable String message) {
  public static final String KIND = "oms-source";
}
