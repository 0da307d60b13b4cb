package dev.tarn.iceberg.erase;

import dev.tarn.contract.driver.Shortage;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureResult.ErasureStatus;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SelectedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.FailedTables;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.errors.SkipReasons;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.IcebergVersion;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Erases from the sources of a spec, one by one. One table's failure does not stop the others. */
public final class ErasureJob {
  private static final Logger LOG = LoggerFactory.getLogger(ErasureJob.class);

  private final JobContext context;
  private final ErasureSpec spec;
  private final LakeCatalogs catalogs;
  private final CowTables cowTables;
  private final Map<String, ErasureResult> results = new LinkedHashMap<>();

  private ErasureJob(JobContext context, ErasureSpec spec, LakeCatalogs catalogs) {
    this.context = context;
    this.spec = spec;
    this.catalogs = catalogs;
    this.cowTables = new CowTables(catalogs, spec.knownPairs());
  }

  /**
   * Reports one result for each source, and one for each of its CoW tables.
   *
   * @throws JobFailure if a table failed or is blocked
   */
  public static void run(JobContext context, ErasureSpec spec) {
    IcebergVersion.checked();
    SparkSession.setActiveSession(context.spark());
    try (LakeCatalogs catalogs = new LakeCatalogs(context.spark(), context.scopes())) {
      new ErasureJob(context, spec, catalogs).run();
    }
  }

  private void run() {
    List<SelectedTable> tables =
        SelectedTable.of(catalogs, List.of(spec.sources()), context.reporter()::warn);
    Set<String> expected = tables.stream().map(SelectedTable::key).collect(Collectors.toSet());
    context.reporter().total(expected.size());
    for (SelectedTable table : tables) {
      // A CoW table of the schema has the verdict that its source's erasure gave it.
      if (!results.containsKey(table.key())) {
        Map<String, ErasureResult> verdicts = eraseTrackingMemory(table);
        expected.addAll(verdicts.keySet());
        context.reporter().total(expected.size());
        verdicts.forEach(this::report);
      }
    }
    throwUnlessAllErased();
  }

  private Map<String, ErasureResult> eraseTrackingMemory(SelectedTable table) {
    context.reporter().begin(table.key());
    context.reporter().flush();
    Map<String, ErasureResult> verdicts =
        MissingFiles.repeating(() -> erase(table), found -> anyHas(ErrorCode.FILE_MISSING, found));
    if (!anyHas(ErrorCode.OUT_OF_MEMORY, verdicts)) {
      context.reporter().clear(table.key());
    }
    return verdicts;
  }

  private static boolean anyHas(ErrorCode code, Map<String, ErasureResult> verdicts) {
    return verdicts.values().stream().anyMatch(result -> code.name().equals(result.errorCode()));
  }

  private Map<String, ErasureResult> erase(SelectedTable selected) {
    Tally tally = new Tally(selected);
    try (FileWorkers workers = new FileWorkers(context.spark())) {
      if (context.failedAttempts().isTooLarge(selected.key())) {
        throw ErrorCode.OUT_OF_MEMORY.because(Shortage.DRIVER.reason());
      }
      if (selected.isNamed()
          && selected.load(catalogs).equals(new SelectedTable.Skipped(SkipReasons.TARNS_OWN))) {
        throw ErrorCode.UNSUPPORTED_TABLE.because(
            "it is a CoW table that Tarn made. Name its source, whose erasure covers both.");
      }
      SelectedTable.Found found = selected.loadToChange(catalogs, "an erasure");
      if (found instanceof SelectedTable.Skipped skipped) {
        return Map.of(selected.key(), tally.skipped(skipped.reason()));
      }
      LoadedTable source = ((SelectedTable.Loaded) found).table();
      if (source.isOnNessie()) {
        throw ErrorCode.UNSUPPORTED_CATALOG.because(
            "Nessie keeps its history in commits that Tarn can neither see nor remove. Run upkeep on it, and then Nessie's own garbage collection.");
      }
      if (source.isOnS3Tables()) {
        throw ErrorCode.UNSUPPORTED_CATALOG.because(
            "S3 Tables lets no client delete a table's files. Run upkeep on it, and wait for its own snapshot expiry and file removal.");
      }
      ErasureRun run = ErasureRun.start(context, spec, catalogs, workers, source);
      return new SourceErasure(run, cowTables, tally).run();
    } catch (Exception | FSError | OutOfMemoryError e) {
      // Spark throws checked exceptions that it does not declare.
      return Map.of(selected.key(), tally.failed(TableFailure.of(e)));
    }
  }

  /** A CoW table can have a verdict from each of its past sources, and a bad one must stand. */
  private void report(String key, ErasureResult result) {
    ErasureResult earlier = results.get(key);
    if (earlier == null || earlier.errorCode() == null) {
      LOG.info("{}: {}", key, result.status());
      results.put(key, result);
      context.reporter().result(key, ErasureResult.KIND, result.status(), result);
    }
  }

  private void throwUnlessAllErased() {
    FailedTables failed =
        FailedTables.among(
            List.copyOf(results.values()), ErasureResult::errorCode, ErasureResult::message);
    failed.throwIfOutOfMemory(context.failedAttempts());
    List<ErasureResult> blocked =
        results.values().stream()
            .filter(result -> result.status() == ErasureStatus.BLOCKED)
            .toList();
    if (!blocked.isEmpty() && !failed.anyIsRetryable()) {
      throw JobFailure.userError(
          ErrorCode.ERASURE_BLOCKED.name(),
          "%d of %d tables are blocked. %s"
              .formatted(blocked.size(), results.size(), blocked.get(0).message()));
    }
    failed.throwIfAny();
  }
}
