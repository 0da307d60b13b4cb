package dev.tarn.iceberg.erase;

import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureResult.Blocker;
import dev.tarn.contract.erasure.ErasureResult.ErasureStatus;
import dev.tarn.iceberg.erase.check.Verdict;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SelectedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects the result of one table. */
final class Tally {
  private static final Logger LOG = LoggerFactory.getLogger(Tally.class);
  private static final int BLOCKERS_IN_MESSAGE = 5;

  private final String catalog;
  private final Namespace schema;
  private final @Nullable String table;
  private final String name;
  private final @Nullable TableName source;
  private final long started = System.nanoTime();
  private final Set<String> columns = new TreeSet<>();
  private final Set<String> unseen = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private long filesRewritten;
  private long bytesWritten;
  private int snapshotsExpired;
  private long filesDeleted;

  Tally(SelectedTable selected) {
    this.catalog = selected.selection().catalog();
    this.schema = selected.selection().schema();
    this.table = selected.table();
    this.name = selected.key();
    this.source = null;
  }

  Tally(TableName cow, TableName source) {
    this.catalog = cow.catalog();
    this.schema = cow.schema();
    this.table = cow.table();
    this.name = cow.toString();
    this.source = source;
  }

  void rewrote(long files, long bytes) {
    filesRewritten += files;
    bytesWritten += bytes;
  }

  void columns(List<String> names) {
    columns.addAll(names);
  }

  void expired(int snapshots) {
    snapshotsExpired += snapshots;
  }

  void deleted(long files) {
    filesDeleted += files;
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  void unseen(String place) {
    unseen.add(place);
  }

  /** Records what no check of a table can see. */
  void checkedOn(LoadedTable checked) {
    unseen(
        "Earlier versions of its files that the storage keeps: bucket versions, trash, replicas and backups.");
    unseen(
        "Files that no known snapshot listed: those of a writer's failed commit, of a job that is still running, and of a compactSource that was killed in an earlier release of Tarn.");
    if (!(checked.io() instanceof SupportsPrefixOperations)) {
      unseen(
          "Files of Tarn's killed runs, and old metadata files, since its storage cannot be listed.");
    }
  }

  /** A table is erased only if the verdict has found nothing, but what is spared. */
  ErasureResult end(Verdict verdict, boolean dryRun) {
    if (!verdict.blockers().isEmpty()) {
      return blocked(verdict);
    }
    if (verdict.hasWorkLeft() && !dryRun) {
      return failed(
          ErrorCode.CONFLICT.because(
              "other programs kept changing it, and some of its snapshots still hold removed values."));
    }
    return build(dryRun ? ErasureStatus.PLANNED : ErasureStatus.ERASED, verdict, null, null);
  }

  /** For a source of which a CoW table may have been missed. */
  ErasureResult endInDoubt(Verdict verdict, TableFailure doubt) {
    if (verdict.blockers().isEmpty()) {
      return failed(doubt);
    }
    note("Also, " + doubt.getMessage());
    return blocked(verdict);
  }

  ErasureResult failed(TableFailure failure) {
    String message = "Cannot erase from %s: %s".formatted(name, failure.getMessage());
    LOG.warn(message, failure.getCause());
    return build(ErasureStatus.FAILED, new Verdict(), failure.code(), message);
  }

  ErasureResult skipped(String reason) {
    return build(ErasureStatus.SKIPPED, new Verdict(), null, reason);
  }

  private ErasureResult blocked(Verdict verdict) {
    List<Blocker> blockers = verdict.blockers();
    String named =
        blockers.stream()
            .limit(BLOCKERS_IN_MESSAGE)
            .map(
                blocker ->
                    "the " + blocker.kind().name().toLowerCase(Locale.ROOT) + " " + blocker.name())
            .collect(Collectors.joining(", "));
    String more =
        blockers.size() > BLOCKERS_IN_MESSAGE
            ? " and %d more".formatted(blockers.size() - BLOCKERS_IN_MESSAGE)
            : "";
    return build(
        ErasureStatus.BLOCKED,
        verdict,
        ErrorCode.ERASURE_BLOCKED,
        "Cannot erase from %s: removed values are kept by %s%s.".formatted(name, named, more));
  }

  private ErasureResult build(
      ErasureStatus status, Verdict verdict, @Nullable ErrorCode code, @Nullable String lead) {
    String message =
        Stream.of(Stream.ofNullable(lead), verdict.warnings().stream(), notes.stream())
            .flatMap(Function.identity())
            .collect(Collectors.joining(" "));
    boolean hasFigures =
        status != ErasureStatus.SKIPPED
            && (status != ErasureStatus.FAILED
                || filesRewritten + snapshotsExpired + filesDeleted > 0);
    return new ErasureResult(
        catalog,
        schema.toString(),
        table,
        source == null ? null : source.toString(),
        status,
        verdict.blockers(),
        hasFigures ? filesRewritten : null,
        hasFigures ? bytesWritten : null,
        List.copyOf(columns),
        hasFigures ? snapshotsExpired : null,
        hasFigures ? filesDeleted : null,
        verdict.sparedUntil(),
        List.copyOf(unseen),
        Duration.ofNanos(System.nanoTime() - started).toMillis(),
        code == null ? null : code.name(),
        message.isEmpty() ? null : message);
  }
}
