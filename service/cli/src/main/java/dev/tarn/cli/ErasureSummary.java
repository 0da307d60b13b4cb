package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.model.Blocker;
import dev.tarn.client.model.ErasureResult;
import dev.tarn.contract.input.Printable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Formats the verdicts of an erasure, what is in their way, and what they do not cover. */
final class ErasureSummary {
  /** Each source comes before its CoW tables. */
  private static final Comparator<ErasureResult> BY_SOURCE =
      Comparator.<ErasureResult, String>comparing(
              result -> requireNonNullElse(result.getSource(), name(result)))
          .thenComparing(result -> result.getSource() != null)
          .thenComparing(ErasureSummary::name);

  private ErasureSummary() {}

  static String of(List<ErasureResult> unsorted) {
    List<ErasureResult> results = unsorted.stream().sorted(BY_SOURCE).toList();
    StringBuilder text = new StringBuilder(verdicts(results).unlessEmpty());
    Stream.of(blockers(results), spared(results), unseen(results))
        .flatMap(Function.identity())
        .forEach(line -> text.append(Printable.line(line)).append('\n'));
    return text.toString();
  }

  private static TextTable<?> verdicts(List<ErasureResult> results) {
    return TextTable.of(results)
        .column("TABLE", ErasureSummary::name)
        .column("STATUS", ErasureResult::getStatus)
        .column("REWRITTEN", ErasureResult::getFilesRewritten)
        .column("WRITTEN", row -> Cells.size(row.getBytesWritten()))
        .column("DROPPED COLUMNS", row -> Cells.list(row.getColumns()))
        .column("SNAPSHOTS EXPIRED", ErasureResult::getSnapshotsExpired)
        .column("FILES DELETED", ErasureResult::getFilesDeleted)
        .messages("NOTE", ErasureResult::getMessage);
  }

  private static Stream<String> blockers(List<ErasureResult> results) {
    return results.stream()
        .flatMap(result -> result.getBlockers().stream().map(blocker -> describe(blocker, result)));
  }

  private static String describe(Blocker blocker, ErasureResult result) {
    String kind = blocker.getKind().toString().toLowerCase(Locale.ROOT);
    return "The %s %s blocks %s. %s"
        .formatted(kind, blocker.getName(), name(result), FlagWords.in(blocker.getReason()));
  }

  private static Stream<String> spared(List<ErasureResult> results) {
    return results.stream()
        .filter(result -> result.getSparedUntil() != null)
        .map(
            result ->
                "The kept history of %s still holds removed values. An erasure after %s removes them."
                    .formatted(name(result), Cells.time(result.getSparedUntil())));
  }

  private static Stream<String> unseen(List<ErasureResult> results) {
    List<String> places =
        results.stream().flatMap(result -> result.getUnseen().stream()).distinct().toList();
    return places.isEmpty()
        ? Stream.empty()
        : Stream.concat(
            Stream.of("Removed values may still be where Tarn cannot see:"),
            places.stream().map(place -> "  - " + FlagWords.in(place)));
  }

  private static String name(ErasureResult result) {
    return LakeName.of(result.getCatalog(), result.getSchema(), result.getTable()).toString();
  }
}
