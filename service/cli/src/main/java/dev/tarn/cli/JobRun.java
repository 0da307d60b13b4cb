package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Job;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every command that submits does: submit once, wait, print the results. */
final class JobRun {
  /** Submits under an idempotency key, so that it is safe to repeat. */
  interface Submit {
    Job to(Service service, String idempotencyKey) throws ApiException;
  }

  @Mixin Remote remote;
  @Mixin SubmitFlags flags;

  @Option(names = "--json", description = "Print the job and its results as JSON.")
  boolean json;

  JobRun() {
    this(new Remote(), new SubmitFlags(), false);
  }

  /** For a subcommand that inherits the service's options and --json. */
  JobRun(Remote remote, SubmitFlags flags, boolean json) {
    this.remote = remote;
    this.flags = flags;
    this.json = json;
  }

  /** Runs a job that only prepares a command's work, and leaves standard output to that work. */
  static JobOutcome step(Remote remote, String what, Submit submit)
      throws ApiException, InterruptedException {
    String key = UUID.randomUUID().toString();
    Job job = remote.call(service -> submit.to(service, key));
    System.err.println("Submitted " + what + " as job " + job.getId());
    return JobOutcome.await(remote, job);
  }

  /** Returns the command's exit status. */
  int run(Submit submit) throws ApiException, InterruptedException {
    return run(submit, JobOutcome::text);
  }

  int run(Submit submit, Function<JobOutcome, String> text)
      throws ApiException, InterruptedException {
    Job job = remote.call(service -> submit.to(service, flags.idempotencyKey));
    if (flags.noWait) {
      System.out.println(json ? Output.toJson(Map.of("job", job)) : job.getId().toString());
      return 0;
    }
    System.err.println("Submitted job " + job.getId());
    JobOutcome outcome = JobOutcome.await(remote, job);
    System.out.println(json ? Output.toJson(outcome) : text.apply(outcome));
    return JobOutcome.exitStatus(outcome.job());
  }
}
