package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.model.UpkeepResult;
import java.util.Comparator;
import java.util.List;

/** Formats the results of an upkeep, in the order of their ranks. */
final class UpkeepSummary {
  private static final Comparator<UpkeepResult> BY_RANK =
      Comparator.<UpkeepResult>comparingInt(
              result -> requireNonNullElse(result.getRank(), Integer.MAX_VALUE))
          .thenComparing(result -> name(result).toString());

  private UpkeepSummary() {}

  static String of(List<UpkeepResult> results) {
    TextTable<UpkeepResult> table =
        TextTable.of(results.stream().sorted(BY_RANK).toList())
            .column("RANK", UpkeepResult::getRank)
            .column("TABLE", UpkeepSummary::name)
            .column("STATUS", UpkeepResult::getStatus)
            .column("FILES", row -> Cells.change(row.getFilesBefore(), row.getFilesAfter()))
            .column(
                "DELETE FILES",
                row -> Cells.change(row.getDeleteFilesBefore(), row.getDeleteFilesAfter()))
            .column(
                "SIZE",
                row ->
                    Cells.change(Cells.size(row.getBytesBefore()), Cells.size(row.getBytesAfter())))
            .column("WRITTEN", row -> Cells.size(row.getBytesWritten()));
    if (results.stream().anyMatch(row -> row.getSnapshotsExpired() != null)) {
      table.column("SNAPSHOTS EXPIRED", UpkeepResult::getSnapshotsExpired);
    }
    return table
        .column("MS", UpkeepResult::getDurationMs)
        .messages("NOTE", UpkeepResult::getMessage)
        .unlessEmpty();
  }

  private static LakeName name(UpkeepResult result) {
    return LakeName.of(result.getCatalog(), result.getSchema(), result.getTable());
  }
}
