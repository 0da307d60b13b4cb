package dev.tarn.oms.upkeep;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.tarn.contract.driver.Shortage;
import dev.tarn.contract.oms.OmsUpkeepResult;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.oms.paths.ScopedFolders;
import dev.tarn.oms.store.ClonedFiles;
import dev.tarn.oms.store.DeltaSessions;
import dev.tarn.oms.store.DeltaVersion;
import dev.tarn.oms.store.HadoopFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mends a store's findings, table by table. One table's failure does not stop the others. */
public final class OmsUpkeepJob {
  private static final Logger LOG = LoggerFactory.getLogger(OmsUpkeepJob.class);
  private static final String FORBIDDEN = "FORBIDDEN";

  private final JobContext context;
  private final OmsUpkeepSpec spec;
  private final OmsUpkeepSpec.Findings findings;
  private final ScopedFolders changeable;
  private final TableUpkeep.Run run;
  private final List<OmsUpkeepResult> results = new ArrayList<>();

  private OmsUpkeepJob(
      JobContext context, OmsUpkeepSpec spec, OmsUpkeepSpec.Findings findings, SparkSession spark) {
    this.context = context;
    this.spec = spec;
    this.findings = findings;
    HadoopFiles storage = new HadoopFiles(spark.sessionState().newHadoopConf());
    this.changeable = new ScopedFolders(context.scopes().toChange(), spark, storage);
    // In the Guava of Spark 3.5, this Supplier does not extend that of Java.
    Supplier<Set<String>> cloned =
        Suppliers.memoize(() -> ClonedFiles.in(spark, storage, findings.location()));
    this.run =
        new TableUpkeep.Run(spark, storage, spec.dryRun(), new Budget(spec.maxBytes()), cloned);
  }

  /**
   * Runs one attempt.
   *
   * @throws JobFailure if the store is gone, or a table failed
   */
  public static void run(JobContext context, OmsUpkeepSpec spec) {
    if (spec.findings() == null) {
      throw JobFailure.userError(
          "NOT_A_STORE",
          "Cannot act on the findings of the store %s: it was forgotten, or moved to another engine."
              .formatted(spec.store()));
    }
    SparkSession spark = DeltaSessions.openForUpkeep(context.spark());
    SparkSession.setActiveSession(spark);
    try {
      new OmsUpkeepJob(context, spec, spec.findings(), spark).run();
    } catch (LinkageError e) {
      DeltaVersion.blame(e);
      throw e;
    } finally {
      SparkSession.setActiveSession(context.spark());
    }
  }

  private void run() {
    List<OmsUpkeepSpec.Target> targets = findings.targets();
    context.reporter().total(targets.size() + findings.unknown().size());
    if (findings.notRefreshed() != null) {
      context.reporter().warn(findings.notRefreshed());
    } else if (targets.isEmpty() && findings.unknown().isEmpty()) {
      context
          .reporter()
          .warn(
              "As of its last refresh, the store has no finding for "
                  + spec.operations().stream().map(Enum::name).collect(Collectors.joining(" or "))
                  + ".");
    }
    findings.unknown().forEach(name -> report(name, unknown(name)));
    // A table on which an earlier attempt died goes last.
    IntStream.range(0, targets.size())
        .boxed()
        .sorted(Comparator.comparing(i -> context.failedAttempts().rank(targets.get(i).path())))
        .forEach(i -> mend(targets.get(i), i + 1));
    finish();
  }

  private void mend(OmsUpkeepSpec.Target table, int rank) {
    context.reporter().begin(table.path());
    TableUpkeep upkeep = new TableUpkeep(run, table);
    report(
        table.path(),
        table.operations().isEmpty() ? upkeep.result(null) : attempt(table, upkeep, rank));
    context.reporter().clear(table.path());
  }

  private OmsUpkeepResult attempt(OmsUpkeepSpec.Target table, TableUpkeep upkeep, int rank) {
    try {
      if (context.failedAttempts().isTooLarge(table.path())) {
        throw JobFailure.userError(
            Shortage.CODE, "The table alone filled the driver's heap. Raise spark.driver.memory.");
      }
      requireChangeable(new Path(table.path()));
      upkeep.run();
      return upkeep.result(rank);
    } catch (Skip skip) {
      // One who names a table should learn from the job's state that it is not theirs to change.
      boolean refused = skip.code.equals(FORBIDDEN) && spec.tables() != null;
      return upkeep.result(
          rank, refused ? UpkeepStatus.FAILED : UpkeepStatus.SKIPPED, skip.code, skip.getMessage());
    } catch (JobFailure e) {
      return upkeep.result(rank, UpkeepStatus.FAILED, e.error().code(), e.getMessage());
    } catch (Exception e) {
      // Spark's exceptions are checked, and undeclared.
      if (Thread.currentThread().isInterrupted()
          || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
        Thread.currentThread().interrupt();
        throw JobFailure.retryable("INTERRUPTED", "The job was stopped.");
      }
      LOG.warn("Upkeep of {} failed", table.path(), e);
      String cause = ExceptionUtils.getRootCauseMessage(e).lines().findFirst().orElse("");
      return upkeep.result(
          rank, UpkeepStatus.FAILED, "UPKEEP_FAILED", "Cannot mend " + table.path() + ": " + cause);
    }
  }

  private void requireChangeable(Path table) {
    Path log = new Path(table, HadoopFiles.LOG);
    if (!context.allowedRoots().allows(log.toString())) {
      throw new Skip(FORBIDDEN, "The table is not under the engine's allowed-roots.");
    }
    if (!changeable.coversTable(table.toString())) {
      throw new Skip(
          FORBIDDEN,
          "Changing the table needs a scope that covers " + table + " and is not read-only.");
    }
    if (!TableUpkeep.isInside(log, table)) {
      throw new Skip(FORBIDDEN, "The table's log is a link to another folder.");
    }
  }

  private OmsUpkeepResult unknown(String name) {
    String message =
        "Cannot mend '%s': the store %s has no such table.".formatted(name, spec.store());
    return new OmsUpkeepResult(
        name,
        null,
        null,
        UpkeepStatus.FAILED,
        null,
        List.of(),
        null,
        null,
        null,
        null,
        0,
        0,
        0,
        0,
        "TABLE_NOT_FOUND",
        message);
  }

  private void report(String key, OmsUpkeepResult result) {
    results.add(result);
    context.reporter().result(key, OmsUpkeepResult.KIND, result.status(), result);
  }

  /** It asks for no retry, since another attempt would have all of maxBytes again. */
  private void finish() {
    List<OmsUpkeepResult> failed =
        results.stream().filter(result -> result.status() == UpkeepStatus.FAILED).toList();
    if (!failed.isEmpty()) {
      throw JobFailure.userError(
          "TABLES_FAILED",
          "%d of %d tables failed. %s"
              .formatted(failed.size(), results.size(), failed.get(0).message()));
    }
  }
}
