package dev.tarn.cli;

import dev.tarn.client.ApiException;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "rerun",
    aliases = "retry",
    description = "Submit what a failed or cancelled job left undone, as a new job.")
final class Rerun implements Callable<Integer> {
  @Parameters(paramLabel = "<job id>")
  @Nullable UUID id;

  @Mixin JobRun run = new JobRun();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    return run.run((service, key) -> service.jobs().rerunJob(id, key));
  }
}
