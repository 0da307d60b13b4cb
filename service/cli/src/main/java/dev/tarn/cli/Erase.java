package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.ErasuresApi;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.ErasureRequest;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Printable;
import java.io.Console;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "erase",
    description = {
      "Remove deleted rows and dropped columns from storage, in a table and its CoW tables (admins).",
      "It destroys their history, so it asks first. The status is 1 if a table is BLOCKED."
    },
    sortOptions = false)
final class Erase implements Callable<Integer> {
  @Parameters(paramLabel = "<what>", description = LakeName.HELP)
  String target = "";

  @Option(
      names = "--keep",
      paramLabel = "<duration>",
      description =
          "Spare the history that is newer than this, such as 7d. Default: none is spared.")
  Duration keep = Duration.ZERO;

  @Option(
      names = "--dry-run",
      description = "Say what would go and what is in the way, and change nothing.")
  boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask. A script needs this.")
  boolean yes;

  @Option(names = "--engine", description = "Default: local.")
  @Nullable String engine;

  @Mixin JobFlags job = new JobFlags();
  @Mixin JobRun run = new JobRun();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    LakeName name = LakeName.parse(target, "erase");
    if (!dryRun) {
      List<ConvertedTable> pairs =
          run.remote.call(
              service -> service.pairs(Namespace.parsePart(name.catalog()), name.schema(), null));
      warning(name, pairs).forEach(line -> System.err.println(Printable.line(line)));
      if (!yes) {
        ask(name);
      }
    }
    ErasureRequest request =
        new ErasureRequest()
            .catalog(name.catalog())
            .schema(name.schema())
            .table(name.table())
            .keep(Durations.formatInDays(keep))
            .dryRun(dryRun)
            .engine(engine)
            .conf(job.conf)
            .labels(job.labels)
            .timeout(job.timeout)
            .priority(job.priority);
    return run.run((service, key) -> new ErasuresApi(service.client()).submitErasure(request, key));
  }

  private List<String> warning(LakeName name, List<ConvertedTable> pairs) {
    String known =
        Cells.firstFew(
            pairs.stream()
                .filter(name::covers)
                .map(pair -> LakeName.cowTable(pair).toString())
                .distinct()
                .toList());
    return List.of(
        "This destroys %s of %s CoW tables%s."
            .formatted(
                keep.isZero()
                    ? "all history"
                    : "the history older than " + Durations.formatInDays(keep),
                name.table() == null
                    ? "every table of " + name.catalog() + "." + name.schema() + " and of their"
                    : name + " and of its",
                known == null ? "" : " (" + known + ")"),
        "Deleted rows and dropped columns leave storage for good. Current rows stay.",
        "Nobody can read the old snapshots or roll back to them, and a query that still reads one may fail.");
  }

  // Console.isTerminal came after JDK 21. Until then, there is a console only in a terminal.
  @SuppressWarnings("SystemConsoleNull")
  private static void ask(LakeName name) {
    Console terminal = System.console();
    if (terminal == null) {
      throw new CommandFailure(
          "Cannot erase "
              + name
              + ": there is no terminal to ask in. Give --yes, or see what would go with --dry-run.");
    }
    String answer = requireNonNullElse(terminal.readLine("Type yes to go on: "), "");
    if (!answer.strip().equalsIgnoreCase("yes")) {
      throw new CommandFailure("Nothing was erased.");
    }
  }
}
