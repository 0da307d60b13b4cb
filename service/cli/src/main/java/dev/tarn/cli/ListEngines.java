package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.EnginesApi;
import dev.tarn.client.model.Engine;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "engines", description = "List the engines that you may use.")
final class ListEngines implements Callable<Integer> {
  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    List<Engine> engines =
        remote.call(service -> new EnginesApi(service.client()).listEngines().getItems());
    output.print(
        engines,
        TextTable.of(engines)
            .column("NAME", Engine::getName)
            .column("MAX RUNNING", Engine::getMaxRunning)
            .column("KEEP WARM", Engine::getKeepWarm)
            .column("ALLOWED ROOTS", engine -> Cells.list(engine.getAllowedRoots())));
    return 0;
  }
}
