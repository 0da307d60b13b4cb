package dev.tarn.conversion;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a failed or cancelled conversion left undone. */
final class Leftovers {
  private Leftovers() {}

  /**
   * The entries whose tables failed or were not reached. Where that cannot be told, as for a batch
   * file, which only the driver reads, all of it: a table that was synced is up to date at once.
   */
  static ConversionSpec of(ConversionSpec spec, List<ConversionResult> results, boolean complete) {
    Set<List<String>> done = new HashSet<>();
    Map<List<String>, List<ConversionResult>> failedBySchema = new HashMap<>();
    for (ConversionResult result : results) {
      if (result.status() == SyncStatus.FAILED) {
        failedBySchema
            .computeIfAbsent(
                List.of(result.catalog(), result.schema(), result.cowSchema()),
                key -> new ArrayList<>())
            .add(result);
      } else if (result.cowTable() != null) {
        done.add(List.of(result.catalog(), result.cowSchema(), result.cowTable()));
      }
    }
    List<SyncEntry> left = new ArrayList<>();
    for (SyncEntry entry : spec.syncs()) {
      String cowSchema = entry.cowSchema().toString();
      if (entry.morTable() == null) {
        List<ConversionResult> failed =
            failedBySchema.getOrDefault(
                List.of(entry.catalog(), entry.schema().toString(), cowSchema), List.of());
        if (!complete || !failed.isEmpty()) {
          left.add(entry);
        }
      } else if (!done.contains(
          List.of(entry.catalog(), cowSchema, entry.target(entry.morTable()).table()))) {
        left.add(entry);
      }
    }
    return left.isEmpty()
        ? spec
        : new ConversionSpec(left, null, spec.options(), spec.parallelism(), spec.outputPath());
  }
}
