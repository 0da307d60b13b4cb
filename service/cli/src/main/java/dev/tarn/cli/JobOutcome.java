package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobResult;
import dev.tarn.client.model.JobState;
import java.util.List;
import picocli.CommandLine.Help.Ansi;

/** A job and its results, which is what --json prints. */
record JobOutcome(Job job, List<JobResult> results) {

  /** Shows the job's progress until it has ended. */
  static JobOutcome await(Remote remote, Job known) throws ApiException, InterruptedException {
    ProgressLine progress = new ProgressLine(System.err, Ansi.AUTO.enabled());
    Job job = known;
    progress.show(job);
    while (job.getFinishedAt() == null) {
      job = remote.call(service -> service.jobs().getJob(known.getId(), "1s"));
      progress.show(job);
    }
    return read(remote, job);
  }

  static JobOutcome read(Remote remote, Job job) throws ApiException, InterruptedException {
    return new JobOutcome(job, remote.call(service -> service.results(job)));
  }

  static int exitStatus(Job ended) {
    return ended.getState() == JobState.SUCCEEDED ? 0 : 1;
  }

  String text() {
    return JobSummary.of(job, results);
  }
}
