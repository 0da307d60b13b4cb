package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.LogPage;
import dev.tarn.contract.input.Printable;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "logs", description = "Print a job's log.")
final class Logs implements Callable<Integer> {
  @Parameters(paramLabel = "<job id>")
  @Nullable UUID id;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the job ends. The status is then 0 only if it succeeded.")
  boolean follow;

  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    LogPage page = print(0);
    while (!page.getComplete() && (follow || !page.getItems().isEmpty())) {
      if (page.getItems().isEmpty()) {
        remote.call(service -> service.jobs().getJob(id, "1s"));
      }
      page = print(page.getNext());
    }
    return follow
        ? JobOutcome.exitStatus(remote.call(service -> service.jobs().getJob(id, null)))
        : 0;
  }

  private LogPage print(long offset) throws ApiException, InterruptedException {
    LogPage page = remote.call(service -> service.jobs().getJobLog(id, offset, null));
    page.getItems().stream().map(Printable::line).forEach(System.out::println);
    return page;
  }
}
