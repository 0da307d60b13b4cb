package dev.tarn.iceberg.survey;

import dev.tarn.contract.survey.SurveyResult;
import dev.tarn.contract.survey.SurveyResult.SurveyStatus;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.driver.JobContext;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.SelectedTable;
import dev.tarn.iceberg.table.errors.FailedTables;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.IcebergVersion;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.fs.FSError;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Surveys the tables of a spec. One table's failure does not stop the others. */
public record SurveyJob(JobContext context, SurveySpec spec, LakeCatalogs catalogs) {
  private static final Logger LOG = LoggerFactory.getLogger(SurveyJob.class);
  private static final int TABLES_AT_ONCE = 4;

  /**
   * Reports one result per table.
   *
   * @throws dev.tarn.driver.JobFailure if a table failed
   */
  public static void run(JobContext context, SurveySpec spec) {
    IcebergVersion.checked();
    try (LakeCatalogs catalogs = new LakeCatalogs(context.spark(), context.scopes())) {
      List<SurveyResult> results = new SurveyJob(context, spec, catalogs).surveyAll();
      FailedTables.among(results, SurveyResult::errorCode, SurveyResult::reason).throwIfAny();
    }
  }

  private List<SurveyResult> surveyAll() {
    List<SelectedTable> tables =
        SelectedTable.of(
            catalogs,
            List.of(new TableSelection(spec.catalog(), spec.schema(), spec.table(), List.of())),
            context.reporter()::warn);
    context.reporter().total(tables.size());
    ExecutorService threads = Executors.newFixedThreadPool(TABLES_AT_ONCE);
    try {
      List<CompletableFuture<SurveyResult>> surveys =
          tables.stream()
              .map(
                  table ->
                      CompletableFuture.supplyAsync(() -> report(table, survey(table)), threads))
              .toList();
      return surveys.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdown();
    }
  }

  private SurveyResult survey(SelectedTable table) {
    try {
      return MissingFiles.repeating(() -> surveyOnce(table));
    } catch (Exception | FSError | LinkageError | OutOfMemoryError e) {
      return failed(table, e);
    }
  }

  private SurveyResult surveyOnce(SelectedTable table) {
    SelectedTable.Found found = table.load(catalogs);
    return found instanceof SelectedTable.Skipped skipped
        ? withoutFigures(table, SurveyStatus.SKIPPED, skipped.reason(), null)
        : TableSurvey.of(((SelectedTable.Loaded) found).table(), spec);
  }

  private SurveyResult report(SelectedTable table, SurveyResult result) {
    String key = table.key();
    LOG.info("{}: {}", key, result.status());
    context.reporter().result(key, SurveyResult.KIND, result.status(), result);
    return result;
  }

  private SurveyResult failed(SelectedTable table, Throwable thrown) {
    TableFailure failure = TableFailure.of(thrown);
    String reason = "Cannot survey " + table.key() + ": " + failure.getMessage();
    LOG.warn(reason, failure.getCause());
    return withoutFigures(table, SurveyStatus.FAILED, reason, failure.code().name());
  }

  private SurveyResult withoutFigures(
      SelectedTable table, SurveyStatus status, String reason, @Nullable String errorCode) {
    return new SurveyResult(
        spec.catalog(),
        spec.schema().toString(),
        table.table(),
        status,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        reason,
        errorCode);
  }
}
