package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.model.CheckResult;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobResult;
import java.util.List;

/** An ended job and its results, for people. */
final class JobSummary {
  private JobSummary() {}

  static String of(Job job, List<JobResult> results) {
    StringBuilder text = new StringBuilder();
    List<ConversionResult> conversions = only(ConversionResult.class, results);
    if (!conversions.isEmpty()) {
      text.append(conversions(conversions));
    }
    List<CheckResult> checks = only(CheckResult.class, results);
    if (!checks.isEmpty()) {
      TextTable table = new TextTable("CHECK", "STATUS", "NOTE");
      checks.forEach(check -> table.add(check.getItem(), check.getStatus(), check.getMessage()));
      text.append(table);
    }
    job.getWarnings().forEach(warning -> text.append("Warning: ").append(warning).append('\n'));
    text.append("Job ").append(job.getId()).append(' ').append(job.getState());
    if (job.getError() != null) {
      text.append(": ").append(job.getError().getMessage());
    }
    return text.toString();
  }

  private static TextTable conversions(List<ConversionResult> results) {
    TextTable table =
        new TextTable(
            "SOURCE",
            "COW TABLE",
            "STATUS",
            "ROWS",
            "REUSED",
            "REWRITTEN",
            "DELETE FILES",
            "MS",
            "NOTE");
    for (ConversionResult result : results) {
      table.add(
          result.getCatalog()
              + "."
              + result.getSchema()
              + "."
              + requireNonNullElse(result.getMorTable(), "*"),
          result.getCowTable(),
          result.getStatus(),
          result.getRowCount(),
          result.getFilesReused(),
          result.getFilesRewritten(),
          result.getDeleteFilesApplied(),
          result.getDurationMs(),
          requireNonNullElse(result.getMessage(), ""));
    }
    return table;
  }

  private static <T extends JobResult> List<T> only(Class<T> kind, List<JobResult> results) {
    return results.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
