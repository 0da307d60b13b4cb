package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.contract.input.Durations;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line. */
@Command(
    name = "tarn",
    description = "Lakehouse upkeep over HTTP. 'tarn serve' runs the service.",
    subcommands = {
      Convert.class,
      Oms.class,
      ListJobs.class,
      Logs.class,
      Cancel.class,
      Check.class,
      Demo.class
    })
public final class Tarn {
  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Tarn() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Tarn())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(Duration.class, Durations::parse)
            .setExecutionExceptionHandler(Tarn::report)
            .execute(args));
  }

  private static int report(Exception e, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    if (e instanceof ApiException refused) {
      command.getErr().println(Service.describe(refused));
    } else if (e instanceof CommandFailure) {
      command.getErr().println(e.getMessage());
    } else {
      throw e;
    }
    return 1;
  }
}
