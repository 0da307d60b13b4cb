package dev.tarn.contract.oms;

import java.util.List;

/** What initialize did. */
public record OmsStoreResult(
    String location, OmsStatus status, boolean reset, List<String> tablesCreated) {
  public static final String KIND = "oms-store";
}
