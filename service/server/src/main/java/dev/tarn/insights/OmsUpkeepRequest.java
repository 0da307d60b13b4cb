package dev.tarn.insights;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.oms.OmsOperation;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.jobs.JobOptionsInput;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a job that acts on a store's findings. */
record OmsUpkeepRequest(
    @Schema(
            description =
                "Each a table's name, database.table, or puid. Default: every table with a finding.")
        @Size(max = 100)
        @Nullable List<String> tables,
    @Schema(description = "Default: OPTIMIZE and REORG. VACUUM needs an admin.")
        @Nullable List<OmsOperation> operations,
    @Schema(
            description =
                "The most that the run rewrites. An operation that does not fit is deferred. Default: no bound.")
        @Nullable Long maxBytes,
    @Schema(description = "Give the ranked plan, and change nothing.") @Nullable Boolean dryRun,
    @JsonUnwrapped @Valid JobOptionsInput job) {

  /** The same with the store of its route, as a schedule holds it. */
  @Schema(name = "ScheduledOmsUpkeep")
  record ForStore(
      @JsonProperty(required = true) @Nullable String store,
      @JsonUnwrapped @Valid OmsUpkeepRequest request) {}

  /** Returns the spec, or throws with these faults and all that were collected before. */
  OmsUpkeepSpec toSpec(String store, Faults faults) {
    if (tables != null && (tables.isEmpty() || tables.stream().anyMatch(String::isEmpty))) {
      faults.add(
          "tables", "must name a table in each entry, and at least one; leave it out for all");
    }
    if (operations != null && operations.isEmpty()) {
      faults.add("operations", "must not be empty; leave it out for OPTIMIZE and REORG");
    }
    if (maxBytes != null && maxBytes < 1) {
      faults.add("maxBytes", "must be 1 or more, but is " + maxBytes);
    }
    faults.throwIfAny();
    return new OmsUpkeepSpec(
        store,
        tables == null ? null : tables.stream().distinct().toList(),
        operations == null
            ? List.of(OmsOperation.OPTIMIZE, OmsOperation.REORG)
            : operations.stream().distinct().sorted().toList(),
        maxBytes,
        Boolean.TRUE.equals(dryRun),
        null);
  }
}
