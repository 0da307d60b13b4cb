package dev.tarn.oms.upkeep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Supplier;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Sizes;
import dev.tarn.contract.oms.DeltaSql;
import dev.tarn.contract.oms.OmsOperation;
import dev.tarn.contract.oms.OmsUpkeepResult;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus;
import dev.tarn.oms.store.ExclusiveCommits;
import dev.tarn.oms.store.HadoopFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.util.DeltaFileOperations;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Runs the operations of one table, as far as it still needs them, and keeps their figures. */
final class TableUpkeep {
  private final Run run;
  private final OmsUpkeepSpec.Target table;
  private final long startedAt = System.nanoTime();
  private final List<OmsOperation> done = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private @Nullable DataFiles before;
  private @Nullable DataFiles after;
  private boolean deferred;
  private long bytesRewritten;
  private long filesDeleted;
  private long bytesDeleted;

  /**
   * What the tables of a job share.
   *
   * @param cloned the names of the files that shallow clones list
   */
  record Run(
      SparkSession spark,
      HadoopFiles storage,
      boolean dryRun,
      Budget budget,
      Supplier<Set<String>> cloned) {}

  TableUpkeep(Run run, OmsUpkeepSpec.Target table) {
    this.run = run;
    this.table = table;
  }

  /**
   * @throws Skip if the table must be left alone
   */
  void run() throws IOException {
    Path folder = new Path(table.path());
    TableLog log = new TableLog(run.storage(), folder, table);
    // A warm driver may hold an earlier table of this path, and should not hold this one
    // afterwards.
    DeltaLog.invalidateCache(run.spark(), folder);
    try {
      Snapshot snapshot = latest();
      requireNoOtherFormat(snapshot);
      commits().checkLogStore();
      before = DataFiles.of(snapshot);
      after = before;
      Rewrites rewrites = new Rewrites(run.spark(), snapshot, log.zorderColumns());
      for (OmsOperation operation : table.operations()) {
        DataFiles files = requireNonNull(after);
        switch (operation) {
          case OPTIMIZE ->
              rewrite(
                  operation,
                  DeltaSql.optimize(table.path(), rewrites.zorderColumns()),
                  rewrites.optimized(files),
                  rewrites);
          case REORG ->
              rewrite(operation, DeltaSql.reorg(table.path()), rewrites.purged(files), rewrites);
          case VACUUM -> vacuum(log);
        }
      }
    } finally {
      DeltaLog.invalidateCache(run.spark(), folder);
    }
  }

  private void rewrite(OmsOperation operation, String sql, DataFiles taken, Rewrites rewrites)
      throws IOException {
    if (taken.isEmpty()) {
      return;
    }
    requireOwn(taken);
    Budget budget = run.budget();
    if (taken.bytes() > budget.left()) {
      defer(
          "%s would rewrite up to %s, and %s of maxBytes are left."
              .formatted(
                  operation,
                  Sizes.format(taken.bytes()),
                  Sizes.format(Math.max(0, budget.left()))));
      return;
    }
    // A rewrite that fails has had its cost too.
    budget.spend(taken.bytes());
    if (run.dryRun()) {
      done.add(operation);
      bytesRewritten += taken.bytes();
      after = requireNonNull(after).afterMerging(taken, rewrites.fileSize());
      return;
    }
    commits().probe();
    try {
      long replaced =
          run.spark().sql(sql).selectExpr("metrics.filesRemoved.totalSize").first().getLong(0);
      budget.spend(replaced - taken.bytes());
      bytesRewritten += replaced;
      if (replaced > 0) {
        done.add(operation);
      }
    } catch (ConcurrentModificationException e) {
      defer(operation + " gave way to a writer that changed the same files. Run upkeep again.");
    }
    after = DataFiles.of(latest());
  }

  private void vacuum(TableLog log) throws IOException {
    TableVacuum vacuum =
        new TableVacuum(run.spark(), run.storage(), latest(), log, run.cloned().get());
    if (vacuum.keptForClones() > 0) {
      notes.add(
          "Removed files that stay because a shallow clone reads them: "
              + vacuum.keptForClones()
              + ".");
    }
    if (vacuum.files() == 0) {
      return;
    }
    if (!run.dryRun()) {
      commits().probe();
      vacuum.run();
    }
    done.add(OmsOperation.VACUUM);
    filesDeleted = vacuum.files();
    bytesDeleted = vacuum.bytes();
  }

  private void defer(String reason) {
    deferred = true;
    notes.add(reason);
  }

  private static void requireNoOtherFormat(Snapshot snapshot) {
    if (snapshot
        .metadata()
        .configuration()
        .get("delta.universalFormat.enabledFormats")
        .exists(formats -> !formats.isBlank())) {
      throw new Skip(
          "UNSUPPORTED_TABLE",
          "UniForm keeps the table in another format too, which a commit by path would leave behind.");
    }
  }

  /** The log can name any file, also one that the job may not read. */
  private void requireOwn(DataFiles files) {
    Path folder = new Path(table.path());
    if (!files.all().stream()
        .flatMap(file -> file.paths().stream())
        .allMatch(path -> isInside(DeltaFileOperations.absolutePath(table.path(), path), folder))) {
      throw new Skip(
          "UNSUPPORTED_TABLE",
          "The table lists files outside its folder, as a shallow clone does, and a rewrite would copy them.");
    }
  }

  /** On a local disk, this follows links. */
  static boolean isInside(Path path, Path folder) {
    return AllowedRoots.comparable(path.toString())
        .startsWith(AllowedRoots.comparable(folder.toString()));
  }

  private Snapshot latest() {
    return DeltaLog.forTable(run.spark(), new Path(table.path()))
        .update(false, Option.empty(), Option.empty());
  }

  private ExclusiveCommits commits() {
    return new ExclusiveCommits(
        run.spark().sparkContext().conf(),
        run.storage(),
        new Path(table.path()),
        "change",
        "Set the log store that the table's writers use");
  }

  /** The result of a table that was neither skipped nor failed. */
  OmsUpkeepResult result(@Nullable Integer rank) {
    if (deferred) {
      return result(rank, UpkeepStatus.DEFERRED, null, null);
    }
    if (done.isEmpty()) {
      return result(
          rank,
          UpkeepStatus.UP_TO_DATE,
          null,
          table.operations().isEmpty()
              ? "The store has no finding for these operations, as of its last refresh."
              : notes.isEmpty()
                  ? "There is nothing left to mend. The store may need a refresh."
                  : null);
    }
    return run.dryRun()
        ? result(rank, UpkeepStatus.PLANNED, null, null)
        : result(rank, UpkeepStatus.DONE, null, "The finding clears at the store's next refresh.");
  }

  OmsUpkeepResult result(
      @Nullable Integer rank,
      UpkeepStatus status,
      @Nullable String errorCode,
      @Nullable String message) {
    String said =
        Stream.concat(notes.stream(), Stream.ofNullable(message)).collect(Collectors.joining(" "));
    return new OmsUpkeepResult(
        table.name(),
        table.path(),
        table.puid(),
        status,
        rank,
        List.copyOf(done),
        before == null ? null : before.count(),
        after == null ? null : after.count(),
        before == null ? null : before.bytes(),
        after == null ? null : after.bytes(),
        bytesRewritten,
        filesDeleted,
        bytesDeleted,
        Duration.ofNanos(System.nanoTime() - startedAt).toMillis(),
        errorCode,
        said.isEmpty() ? null : said);
  }
}
