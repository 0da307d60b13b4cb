package dev.tarn.cli;

import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.SurveyResult;
import dev.tarn.client.model.SurveyStatus;
import java.util.List;
import java.util.Objects;

/** The results of a survey that has ended. */
record Surveyed(Job job, List<SurveyResult> tables) {
  static Surveyed of(JobOutcome outcome) {
    return new Surveyed(outcome.job(), JobSummary.only(SurveyResult.class, outcome.results()));
  }

  static LakeName name(SurveyResult result) {
    return LakeName.of(result.getCatalog(), result.getSchema(), result.getTable());
  }

  /** Whether every table has a result, though some of those may be failures. */
  boolean isComplete() {
    return job.getState() == JobState.SUCCEEDED
        || (!failed().isEmpty()
            && Objects.equals(job.getProgress().getTotal(), tables.size())
            && tables.stream().allMatch(result -> result.getTable() != null));
  }

  List<SurveyResult> failed() {
    return tables.stream().filter(result -> result.getStatus() == SurveyStatus.FAILED).toList();
  }
}
