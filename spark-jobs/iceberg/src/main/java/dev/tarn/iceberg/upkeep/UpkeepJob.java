package dev.tarn.iceberg.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.driver.Shortage;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.driver.JobContext;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SelectedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.FailedTables;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.IcebergVersion;
import dev.tarn.iceberg.table.files.WriteProperties;
import dev.tarn.iceberg.upkeep.expiry.Expired;
import dev.tarn.iceberg.upkeep.expiry.Expiry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ranks the tables of a spec from their manifests, and then works on them one by one. One table's
 * failure does not stop the others.
 */
public final class UpkeepJob {

  private static final Logger LOG = LoggerFactory.getLogger(UpkeepJob.class);
  private static final int RANKED_AT_ONCE = 4;
  private static final int WARNINGS_PER_TABLE = 10;

  /** With less than this share of maxBytes left, no further table's deletes are read. */
  private static final double USED_UP = 0.01;

  private final JobContext context;
  private final UpkeepSpec spec;
  private final LakeCatalogs catalogs;
  private final UpkeepGoal goal;
  private final List<UpkeepResult> results = Collections.synchronizedList(new ArrayList<>());
  private long bytesLeft;
  private int ranked;

  /** A table that seems to have work. Only this is kept of it until its turn comes. */
  private record Due(SelectedTable table, double gainForCost) {}

  /** What a job does with one loaded table. Null means that it has no result yet. */
  private interface Work {
    @Nullable UpkeepResult on(LoadedTable table, TableResult result);
  }

  private UpkeepJob(JobContext context, UpkeepSpec spec, LakeCatalogs catalogs) {
    this.context = context;
    this.spec = spec;
    this.catalogs = catalogs;
    this.goal = UpkeepGoal.of(new DeletePolicy(spec.deletes(), spec.rewriteAbove()));
    this.bytesLeft = requireNonNullElse(spec.maxBytes(), Long.MAX_VALUE);
  }

  /**
   * Reports one result per table.
   *
   * @throws dev.tarn.driver.JobFailure if a table failed
   */
  public static void run(JobContext context, UpkeepSpec spec) {
    IcebergVersion.checked();
    try (LakeCatalogs catalogs = new LakeCatalogs(context.spark(), context.scopes())) {
      new UpkeepJob(context, spec, catalogs).run();
    }
  }

  private void run() {
    List<SelectedTable> tables =
        SelectedTable.of(catalogs, spec.tables(), context.reporter()::warn);
    context.reporter().total(tables.size());
    (tables.size() == 1 ? tables : rank(tables)).forEach(this::keepTrackingMemory);

    FailedTables failed =
        FailedTables.among(results, UpkeepResult::errorCode, UpkeepResult::message);
    failed.throwIfOutOfMemory(context.failedAttempts());
    failed.throwIfAny(spec.following() == null && failed.anyIsRetryable());
  }

  /** Returns the tables that have work, best first, and reports the others. */
  private List<SelectedTable> rank(List<SelectedTable> tables) {
    List<Due> due = Collections.synchronizedList(new ArrayList<>());
    ExecutorService threads =
        Executors.newFixedThreadPool(
            context.failedAttempts().ranOutOfMemory() ? 1 : RANKED_AT_ONCE);
    try {
      tables.stream()
          .map(table -> CompletableFuture.runAsync(() -> assess(table, due), threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
    // A table on which an earlier attempt died goes last, so that it cannot hold up the others.
    return due.stream()
        .sorted(
            Comparator.comparingInt((Due one) -> context.failedAttempts().rank(one.table().key()))
                .thenComparingDouble(one -> -one.gainForCost())
                .thenComparing(one -> one.table().key()))
        .map(Due::table)
        .toList();
  }

  private void assess(SelectedTable selected, List<Due> due) {
    attempt(
        selected,
        (table, result) -> {
          Backlog backlog = Backlog.of(table, goal);
          if (backlog.hasWork()) {
            due.add(new Due(selected, backlog.gainForCost()));
            return null;
          }
          return finish(table, result.with(UpkeepReport.unchanged(backlog.totals(), null), null));
        });
  }

  private void keepTrackingMemory(SelectedTable selected) {
    context.reporter().begin(selected.key());
    if (context.failedAttempts().runsAlone(selected.key())) {
      // Otherwise, if the driver dies now, the service could blame the previous table.
      context.reporter().flush();
    }
    UpkeepResult result = requireNonNull(attempt(selected, this::keep));
    if (!ErrorCode.OUT_OF_MEMORY.name().equals(result.errorCode())) {
      context.reporter().clear(selected.key());
    }
  }

  private UpkeepResult keep(LoadedTable table, TableResult result) {
    UpkeepReport report = isUsedUp() ? deferredUnread(table) : work(table);
    Deletes fitted = goal.deletes().fittedTo(table).kind();
    if (report.hasWork() && fitted != spec.deletes()) {
      result.note(
          "It has format %d, which takes no %s%s."
              .formatted(
                  table.metadata().formatVersion(),
                  spec.deletes(),
                  table.metadata().formatVersion() == 1 ? "" : ", so upkeep uses " + fitted));
    }
    if (report.hasWork()) {
      WriteProperties.describe(table.metadata().properties(), table.metadata().location())
          .forEach(result::note);
    }
    return finish(table, result.with(report, report.hasWork() ? ++ranked : null));
  }

  private UpkeepReport work(LoadedTable table) {
    SparkSession.setActiveSession(context.spark());
    TableUpkeep upkeep =
        new TableUpkeep(context.spark(), catalogOf(table), table, goal.within(bytesLeft));
    try {
      UpkeepReport report = spec.dryRun() ? upkeep.plan() : upkeep.run();
      bytesLeft -= spec.dryRun() ? report.bytesWritten() : 0;
      return report;
    } finally {
      bytesLeft -= upkeep.progress().bytesSpent();
      upkeep.warnings().forEach(warning -> LOG.warn("{}: {}", table.name(), warning));
      upkeep.warnings().stream().limit(WARNINGS_PER_TABLE).forEach(context.reporter()::warn);
    }
  }

  private boolean isUsedUp() {
    return spec.maxBytes() != null && (double) bytesLeft < USED_UP * (double) spec.maxBytes();
  }

  private UpkeepReport deferredUnread(LoadedTable table) {
    Backlog backlog = Backlog.of(table, goal);
    return UpkeepReport.unchanged(
        backlog.totals(),
        backlog.hasWork() ? "Its work waits, because maxBytes is used up." : null);
  }

  private UpkeepResult finish(LoadedTable table, TableResult result) {
    if (!spec.dryRun()) {
      UpkeepIndex.deleteStrays(table);
    }
    if (spec.expireAfter() != null) {
      Expired expired =
          new Expiry(catalogOf(table), table)
              .run(Instant.now().minus(spec.expireAfter()), spec.dryRun());
      result.expired(expired.snapshots());
      result.note(expired.note());
    }
    return result.end(spec.dryRun());
  }

  /** A file that is missing from a table that has moved on may have been expired. */
  private @Nullable UpkeepResult workOn(LoadedTable table, Work work, TableResult builder) {
    try {
      return work.on(table, builder);
    } catch (Exception e) {
      TableFailure failure = TableFailure.of(e);
      if (failure.code() == ErrorCode.FILE_MISSING
          && !catalogs.get(table.name().catalog()).reload(table).hasSameMetadataAs(table)) {
        throw ErrorCode.CONFLICT.because(
            "it changed during the job, and a file is gone: " + failure.getMessage(), e);
      }
      throw e;
    }
  }

  /** Loads the table for the work, and reports its result, which may be a skip or a failure. */
  private @Nullable UpkeepResult attempt(SelectedTable selected, Work work) {
    TableResult builder = new TableResult(selected);
    UpkeepResult result;
    try {
      if (context.failedAttempts().isTooLarge(selected.key())) {
        throw ErrorCode.OUT_OF_MEMORY.because(Shortage.DRIVER.reason());
      }
      SelectedTable.Found found = selected.loadToChange(catalogs, "upkeep");
      result =
          found instanceof SelectedTable.Skipped skipped
              ? builder.skip(skipped.reason())
              : workOn(((SelectedTable.Loaded) found).table(), work, builder);
    } catch (Exception | FSError | OutOfMemoryError e) {
      // Spark throws checked exceptions that it does not declare.
      TableFailure failure = TableFailure.of(e);
      result = builder.fail(failure);
      LOG.warn(result.message(), failure.getCause());
    }
    if (result != null) {
      LOG.info("{}: {}", selected.key(), result.status());
      context.reporter().result(selected.key(), UpkeepResult.KIND, result.status(), result);
      results.add(result);
    }
    return result;
  }

  private LakeCatalog catalogOf(LoadedTable table) {
    return catalogs.get(table.name().catalog());
  }
}
