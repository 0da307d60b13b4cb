package dev.tarn.iceberg.convert;

import dev.tarn.contract.conversion.BatchFile;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.ConversionUpdate;
import dev.tarn.contract.conversion.ConversionUpdate.BatchEntry;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.driver.Shortage;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.LenientJson;
import dev.tarn.driver.FailedAttempts;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.iceberg.convert.pairs.LostSources;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.FailedTables;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.IcebergVersion;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.iceberg.spark.SparkUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts the tables of a spec. One table's failure does not stop the others. */
public final class ConversionJob {
  private static final Logger LOG = LoggerFactory.getLogger(ConversionJob.class);

  private static final int WARNINGS_PER_TABLE = 10;

  private final JobContext context;
  private final ConversionSpec spec;
  private final Set<KnownPair> known;

  private ConversionJob(JobContext context, ConversionSpec spec) {
    this.context = context;
    this.spec = spec;
    this.known = Set.copyOf(spec.knownPairs());
  }

  /**
   * Reports one result per table.
   *
   * @throws JobFailure if a table failed, or the batch file or the output cannot be used
   */
  public static void run(JobContext context, ConversionSpec spec) {
    new ConversionJob(context, spec).run();
  }

  private void run() {
    IcebergVersion.checked();

    List<ConversionResult> results =
        syncAll(spec.syncJson() == null ? spec.syncs() : entriesOf(spec.syncJson()));
    if (results.stream()
        .filter(
            result -> result.status() == SyncStatus.SYNCED || result.status() == SyncStatus.PLANNED)
        .anyMatch(result -> result.method() == Method.CDC)) {
      context
          .reporter()
          .warn(
              "The CDC method is deprecated. Give method MIRROR, which needs no key, to turn the pair into one.");
    }
    if (spec.outputPath() != null) {
      writeResults(spec.outputPath(), results);
    }
    FailedTables failed = failedOf(results);
    failed.throwIfOutOfMemory(context.failedAttempts());
    failed.throwIfAny(spec.following() == null && failed.anyIsRetryable());
  }

  private List<ConversionResult> syncAll(List<SyncEntry> entries) {
    FailedAttempts failedAttempts = context.failedAttempts();
    ExecutorService threads =
        Executors.newFixedThreadPool(failedAttempts.ranOutOfMemory() ? 1 : spec.parallelism());
    try (LakeCatalogs catalogs = new LakeCatalogs(context.spark(), context.scopes())) {
      PairList work = PairList.expand(entries, spec, catalogs, threads);
      context.reporter().total(work.pairs().size() + work.settled().size());
      work.settled().forEach(this::report);
      work.warnings().forEach(context.reporter()::warn);
      List<CompletableFuture<ConversionResult>> syncs =
          work.pairs().stream()
              .filter(pair -> !failedAttempts.runsAlone(pair.key()))
              .map(
                  pair ->
                      CompletableFuture.supplyAsync(
                          () -> sync(catalogs, work.lost(), pair), threads))
              .toList();
      CompletableFuture.allOf(syncs.toArray(CompletableFuture<?>[]::new)).join();
      List<ConversionResult> results = new ArrayList<>(work.settled().values());
      syncs.forEach(sync -> results.add(sync.join()));
      work.pairs().stream()
          .filter(pair -> failedAttempts.runsAlone(pair.key()))
          .sorted(Comparator.comparingInt(pair -> failedAttempts.rank(pair.key())))
          .forEachOrdered(pair -> results.add(sync(catalogs, work.lost(), pair)));
      return results;
    } finally {
      threads.shutdown();
    }
  }

  private ConversionResult sync(LakeCatalogs catalogs, LostSources lost, TablePair pair) {
    ConversionResult result =
        context.failedAttempts().isTooLarge(pair.key())
            ? ResultBuilder.failed(pair, ErrorCode.OUT_OF_MEMORY.because(Shortage.DRIVER.reason()))
            : withNewName(syncTrackingMemory(catalogs, pair), lost, pair);
    report(pair.key(), result);
    return result;
  }

  private static ConversionResult withNewName(
      ConversionResult result, LostSources lost, TablePair pair) {
    for (ErrorCode code : List.of(ErrorCode.TABLE_NOT_FOUND, ErrorCode.SCHEMA_NOT_FOUND)) {
      String reason = code.name().equals(result.errorCode()) ? lost.whereIs(pair) : null;
      if (reason != null) {
        return ResultBuilder.failed(pair, code.because(reason));
      }
    }
    return result;
  }

  private ConversionResult syncTrackingMemory(LakeCatalogs catalogs, TablePair pair) {
    context.reporter().begin(pair.key());
    if (context.failedAttempts().runsAlone(pair.key())) {
      // Otherwise, if the driver dies now, the service could blame the previous table.
      context.reporter().flush();
    }
    ConversionResult result;
    try {
      result = runSync(catalogs, pair);
    } catch (OutOfMemoryError e) {
      result = ResultBuilder.failed(pair, e);
    }
    if (!ranOutOfMemory(result)) {
      context.reporter().clear(pair.key());
    }
    return result;
  }

  private ConversionResult runSync(LakeCatalogs catalogs, TablePair pair) {
    TableSync sync =
        new TableSync(context.spark(), catalogs, pair, step -> reached(pair, step))
            .withLastOptions(spec.lastOptionsOf(pair.target()));
    ConversionResult result = sync.run();
    sync.warnings().forEach(warning -> LOG.warn("{}: {}", pair.source(), warning));
    sync.warnings().stream().limit(WARNINGS_PER_TABLE).forEach(context.reporter()::warn);
    return result;
  }

  private void reached(TablePair pair, SyncStep step) {
    LOG.info("{}: {}", pair.key(), step);
    KnownPair names = new KnownPair(pair.source(), pair.target());
    if (step == SyncStep.COMPARED && !spec.options().dryRun() && !known.contains(names)) {
      context.reporter().feed(new ConversionUpdate.NewPair(names));
      context.reporter().flush();
    }
  }

  private void report(String key, ConversionResult result) {
    LOG.info("{}: {}", key, result.status());
    context.reporter().result(key, ConversionResult.KIND, result.status(), result);
  }

  private List<SyncEntry> entriesOf(String batchFile) {
    List<SyncEntry> entries = readBatchFile(batchFile);
    new ScopeCheck(context.scopes()).ofBatch(batchFile, entries);
    if (!spec.options().dryRun()) {
      entries.forEach(entry -> context.reporter().feed(new BatchEntry(entry)));
    }
    return entries;
  }

  private List<SyncEntry> readBatchFile(String location) {
    String cannot = "Cannot read the batch file " + location + ": ";
    try (InputStream file = open(new Path(location))) {
      List<SyncEntry> entries =
          BatchFile.parse(file.readNBytes(LenientJson.MAX_BYTES + 1), context.allowedRoots());
      for (int i = 0; i < entries.size(); i++) {
        String fault = entries.get(i).faultWith(spec.options().pair());
        if (fault != null) {
          throw new InvalidInputException("syncs[" + i + "].cowCatalog", fault);
        }
      }
      return entries;
    } catch (FileNotFoundException e) {
      throw JobFailure.userError("BAD_BATCH_FILE", cannot + "there is no such file.");
    } catch (InvalidInputException | IllegalArgumentException | UnsupportedFileSystemException e) {
      throw JobFailure.userError("BAD_BATCH_FILE", cannot + e.getMessage());
    } catch (IOException e) {
      throw storageFailure(cannot, e);
    }
  }

  private InputStream open(Path path) throws IOException {
    return path.getFileSystem(hadoopConf()).open(path);
  }

  private void writeResults(String folder, List<ConversionResult> results) {
    try {
      ResultsFile.write(folder, context.jobId(), results, hadoopConf());
    } catch (IOException | RuntimeException | FSError e) {
      throw storageFailure("Cannot write the results to " + folder + ": ", e);
    }
  }

  private static JobFailure storageFailure(String cannot, Throwable cause) {
    TableFailure failure = TableFailure.of(cause);
    return new JobFailure(
        new JobError(
            "STORAGE_FAILED", cannot + failure.getMessage(), failure.code().isRetryable()));
  }

  private Configuration hadoopConf() {
    return SparkUtil.hadoopConfCatalogOverrides(context.spark(), "");
  }

  static FailedTables failedOf(List<ConversionResult> results) {
    return FailedTables.among(results, ConversionResult::errorCode, ConversionResult::message);
  }

  private static boolean ranOutOfMemory(ConversionResult result) {
    return ErrorCode.OUT_OF_MEMORY.name().equals(result.errorCode());
  }
}
