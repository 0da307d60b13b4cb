package dev.tarn.upkeep;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.SyncInput;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.jobs.JobOptionsInput;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /upkeep}. */
record UpkeepRequest(
    @JsonProperty(required = true) @Schema(description = "The tables and schemas to keep.")
        @Nullable List<UpkeepEntry> tables,
    @Schema(
            description =
                "REWRITE rewrites the files that have lost rows. POSITIONS (format 2) and VECTORS (format 3) turn equality deletes into those. Default: REWRITE.")
        @Nullable Deletes deletes,
    @Schema(
            description =
                "With POSITIONS or VECTORS, a file is rewritten once more than this share of its rows is gone, from 0 to 1. Default: 0.3.")
        @Nullable Double rewriteAbove,
    @Schema(
            description =
                "Also expire the snapshots that were superseded this long ago (admin). Default: none expires.",
            example = "7d")
        @Nullable String expireAfter,
    @Schema(description = "The most bytes that one run writes. Default: no bound.")
        @Nullable Long maxBytes,
    @Schema(description = "Give the ranked plan, and change no table. Default: false.")
        @Nullable Boolean dryRun,
    @JsonUnwrapped @Valid JobOptionsInput job) {

  record UpkeepEntry(
      @JsonProperty(required = true)
          @Schema(description = "The Iceberg catalog, as the engine's Spark settings name it.")
          @Nullable String catalog,
      @JsonProperty(required = true)
          @Schema(description = "Nested schemas are dotted; backticks protect a dot.")
          @Nullable String schema,
      @Schema(description = "Default: every table of the schema.") @Nullable String table,
      @Schema(description = "Glob patterns of the names that a whole schema leaves out.")
          @Nullable List<String> exclude) {

    private @Nullable TableSelection check(Faults faults) {
      return TableSelection.check(catalog, schema, table, exclude, faults);
    }
  }

  /** Returns the spec, or throws with these faults and all that were collected before. */
  UpkeepSpec toSpec(Faults faults) {
    List<TableSelection> selected = selections(faults);
    if (rewriteAbove != null && (rewriteAbove < 0 || rewriteAbove > 1)) {
      faults.add("rewriteAbove", "must be a share from 0 to 1, but is " + rewriteAbove);
    }
    if (maxBytes != null && maxBytes < 1) {
      faults.add("maxBytes", "must be 1 or more, but is " + maxBytes);
    }
    Duration age = faults.parse("expireAfter", expireAfter, Durations::parse);
    faults.throwIfAny();
    return new UpkeepSpec(
        selected,
        requireNonNullElse(deletes, Deletes.REWRITE),
        requireNonNullElse(rewriteAbove, UpkeepSpec.DEFAULT_REWRITE_ABOVE),
        age,
        maxBytes,
        Boolean.TRUE.equals(dryRun),
        null);
  }

  private List<TableSelection> selections(Faults faults) {
    List<UpkeepEntry> given = requireNonNullElse(tables, List.of());
    if (given.isEmpty()) {
      faults.add("tables", "names no tables; give at least one entry");
    }
    if (given.size() > SyncInput.MAX_ENTRIES) {
      faults.add(
          "tables", "has " + given.size() + " entries; the limit is " + SyncInput.MAX_ENTRIES);
      return List.of();
    }
    return IntStream.range(0, given.size())
        .mapToObj(i -> given.get(i).check(faults.under("tables").item(i)))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }
}
