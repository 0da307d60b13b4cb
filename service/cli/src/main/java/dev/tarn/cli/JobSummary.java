package dev.tarn.cli;

import static dev.tarn.cli.Cells.size;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.model.CheckResult;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.DeleteFiles;
import dev.tarn.client.model.ErasureResult;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobResult;
import dev.tarn.client.model.OmsSourceResult;
import dev.tarn.client.model.OmsStreamResult;
import dev.tarn.client.model.OmsTableResult;
import dev.tarn.client.model.OmsUpkeepResult;
import dev.tarn.client.model.SurveyResult;
import dev.tarn.client.model.UpkeepResult;
import dev.tarn.contract.input.Printable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats an ended job and its results as text. */
final class JobSummary {
  private JobSummary() {}

  static String of(Job job, List<JobResult> results) {
    StringBuilder text = new StringBuilder();
    text.append(conversions(only(ConversionResult.class, results)).unlessEmpty());
    text.append(surveys(only(SurveyResult.class, results)).unlessEmpty());
    text.append(UpkeepSummary.of(only(UpkeepResult.class, results)));
    text.append(ErasureSummary.of(only(ErasureResult.class, results)));
    text.append(OmsUpkeep.summary(only(OmsUpkeepResult.class, results)));
    text.append(deltaTables(only(OmsTableResult.class, results)).unlessEmpty());
    Stream.concat(
            only(OmsSourceResult.class, results).stream().map(OmsSourceResult::getMessage),
            only(OmsStreamResult.class, results).stream().map(OmsStreamResult::getMessage))
        .filter(Objects::nonNull)
        .forEach(message -> text.append(line(message)).append('\n'));
    text.append(checks(only(CheckResult.class, results)).unlessEmpty());
    job.getWarnings()
        .forEach(warning -> text.append("Warning: ").append(line(warning)).append('\n'));
    text.append("Job ").append(job.getId()).append(' ').append(job.getState());
    if (job.getError() != null) {
      text.append(": ").append(Printable.paragraph(FlagWords.in(job.getError().getMessage())));
    }
    if (job.getWaitingFor() != null) {
      text.append(": ").append(line(job.getWaitingFor().getMessage()));
    }
    return text.toString();
  }

  private static TextTable<?> conversions(List<ConversionResult> results) {
    return TextTable.of(results)
        .column("SOURCE", JobSummary::source)
        .column("COW TABLE", JobSummary::cowTable)
        .column("STATUS", ConversionResult::getStatus)
        .column("ROWS", ConversionResult::getRowCount)
        .column("REUSED", ConversionResult::getFilesReused)
        .column("REWRITTEN", ConversionResult::getFilesRewritten)
        .column("DELETE FILES", ConversionResult::getDeleteFilesApplied)
        .column("WRITTEN", result -> size(result.getBytesWritten()))
        .column("RETAINED", result -> size(result.getRetainedBytes()))
        .column("MS", ConversionResult::getDurationMs)
        .columnIfAny("SHOWS", Cells::shows)
        .messages("NOTE", ConversionResult::getMessage);
  }

  private static TextTable<?> surveys(List<SurveyResult> results) {
    return TextTable.of(
            results.stream().sorted(comparing(row -> Surveyed.name(row).toString())).toList())
        .alwaysFitting()
        .column("TABLE", Surveyed::name)
        .column("STATUS", SurveyResult::getStatus)
        .column("METHOD", SurveyResult::getMethod)
        .column("DELETES", SurveyResult::getDeletes)
        .column("UPKEEP", SurveyResult::getUpkeep)
        .column("SIZE", row -> size(row.getDataBytes()))
        .column("FIRST SYNC", row -> size(row.getFirstSyncBytes()))
        .column("FILES", SurveyResult::getDataFiles)
        .column("TOUCHED", row -> Cells.percent(row.getShareTouched()))
        .column("DELETE FILES", row -> byKind(row.getDeleteFiles()))
        .messages("REASON", SurveyResult::getReason);
  }

  private static TextTable<?> deltaTables(List<OmsTableResult> results) {
    return TextTable.of(results.stream().sorted(comparing(OmsTableResult::getPath)).toList())
        .column("DELTA TABLE", row -> requireNonNullElse(row.getQualifiedName(), row.getPath()))
        .column("STATUS", OmsTableResult::getStatus)
        .column("VERSION", OmsTableResult::getVersion)
        .column("INGESTED", OmsTableResult::getCommitsIngested)
        .column("PROCESSED", OmsTableResult::getCommitsProcessed)
        .messages("NOTE", OmsTableResult::getMessage);
  }

  private static TextTable<?> checks(List<CheckResult> results) {
    return TextTable.of(results)
        .column("CHECK", CheckResult::getItem)
        .column("STATUS", CheckResult::getStatus)
        .messages("NOTE", CheckResult::getMessage);
  }

  private static @Nullable String byKind(@Nullable DeleteFiles files) {
    return files == null
        ? null
        : Cells.list(
            Stream.of(
                    files.getPosition() + " position",
                    files.getEquality() + " equality",
                    files.getVectors() + " vector")
                .filter(count -> !count.startsWith("0 "))
                .toList());
  }

  private static String line(String message) {
    return Printable.line(FlagWords.in(message));
  }

  private static String source(ConversionResult result) {
    String table = requireNonNullElse(result.getMorTable(), "*");
    return result.getCatalog() + "." + result.getSchema() + "." + table;
  }

  private static @Nullable String cowTable(ConversionResult result) {
    String catalog = requireNonNullElse(result.getCowCatalog(), result.getCatalog());
    return result.getCowTable() == null || catalog.equals(result.getCatalog())
        ? result.getCowTable()
        : catalog + "." + result.getCowSchema() + "." + result.getCowTable();
  }

  static <T extends JobResult> List<T> only(Class<T> kind, List<JobResult> results) {
    return results.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
