package dev.tarn.cli;

import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.Progress;
import dev.tarn.client.model.SurveyResult;
import dev.tarn.client.model.SurveyStatus;
import java.util.List;

/** Surveys of the schema lake.s. */
final class Surveys {
  private Surveys() {}

  static Surveyed ended(JobState state, int total, SurveyResult... results) {
    return new Surveyed(
        new Job().state(state).progress(new Progress().total(total)), List.of(results));
  }

  static Surveyed succeeded(SurveyResult... results) {
    return ended(JobState.SUCCEEDED, results.length, results);
  }

  static SurveyResult plain(String table) {
    return new SurveyResult()
        .catalog("lake")
        .schema("s")
        .table(table)
        .status(SurveyStatus.SURVEYED)
        .reason("It has no deletes.");
  }

  static SurveyResult needing(String table, Deletes deletes) {
    return plain(table).method(Method.MIRROR).deletes(deletes).filesTouched(1L);
  }

  static SurveyResult failed(String table) {
    return plain(table).status(SurveyStatus.FAILED).reason("Access is denied.");
  }
}
