package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Job;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "job", description = "Show a job's state and results.")
final class ShowJob implements Callable<Integer> {
  @Parameters(paramLabel = "<job id>")
  @Nullable UUID id;

  @Option(
      names = "--wait",
      description = "Wait until the job ends. The status is then 0 only if it succeeded.")
  boolean await;

  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    Job job = remote.call(service -> service.jobs().getJob(id, null));
    JobOutcome outcome = await ? JobOutcome.await(remote, job) : JobOutcome.read(remote, job);
    output.print(outcome, outcome.text());
    return await ? JobOutcome.exitStatus(outcome.job()) : 0;
  }
}
