package dev.tarn.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus;
import dev.tarn.iceberg.table.catalog.SelectedTable;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the result of one table. */
final class TableResult {

  private final SelectedTable table;
  private final long started = System.nanoTime();
  private final List<String> notes = new ArrayList<>();
  private @Nullable UpkeepReport report;
  private @Nullable Integer rank;
  private @Nullable Integer expired;

  TableResult(SelectedTable table) {
    this.table = table;
  }

  TableResult with(UpkeepReport work, @Nullable Integer place) {
    report = work;
    rank = place;
    note(work.deferred());
    return this;
  }

  void expired(int snapshots) {
    expired = snapshots;
  }

  void note(@Nullable String sentence) {
    if (sentence != null) {
      notes.add(sentence);
    }
  }

  UpkeepResult end(boolean dryRun) {
    UpkeepReport work = requireNonNull(report);
    boolean acts = work.commits() > 0 || (expired != null && expired > 0);
    if (work.deferred() != null) {
      // A dry run shows that some of the work fits. Its message tells that the rest does not.
      return build(
          dryRun && work.commits() > 0 ? UpkeepStatus.PLANNED : UpkeepStatus.DEFERRED, null);
    }
    return build(
        !acts ? UpkeepStatus.UP_TO_DATE : dryRun ? UpkeepStatus.PLANNED : UpkeepStatus.DONE, null);
  }

  UpkeepResult skip(String reason) {
    note(reason);
    return build(UpkeepStatus.SKIPPED, null);
  }

  UpkeepResult fail(TableFailure failure) {
    notes.add(0, "Cannot do upkeep on %s: %s".formatted(table.key(), failure.getMessage()));
    return build(UpkeepStatus.FAILED, failure.code().name());
  }

  private UpkeepResult build(UpkeepStatus status, @Nullable String errorCode) {
    return new UpkeepResult(
        table.selection().catalog(),
        table.selection().schema().toString(),
        table.table(),
        status,
        rank,
        figure(work -> work.before().dataFiles()),
        figure(work -> work.after().dataFiles()),
        figure(work -> work.before().deleteFiles()),
        figure(work -> work.after().deleteFiles()),
        figure(work -> work.before().bytes()),
        figure(work -> work.after().bytes()),
        figure(UpkeepReport::filesRewritten),
        figure(UpkeepReport::bytesWritten),
        figure(UpkeepReport::commits),
        expired,
        Duration.ofNanos(System.nanoTime() - started).toMillis(),
        errorCode,
        notes.isEmpty() ? null : String.join(" ", notes));
  }

  private <T> @Nullable T figure(Function<UpkeepReport, T> of) {
    return report == null ? null : of.apply(report);
  }
}
