package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.contract.driver.Release;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Printable;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line. */
@Command(
    name = "tarn",
    description = "Lakehouse upkeep over HTTP.",
    subcommands = {
      Serve.class,
      Status.class,
      ListPairs.class,
      Survey.class,
      Convert.class,
      Follow.class,
      Drop.class,
      Forget.class,
      Upkeep.class,
      Erase.class,
      Oms.class,
      Insights.class,
      Export.class,
      Apply.class,
      Schedules.class,
      ListJobs.class,
      ShowJob.class,
      Logs.class,
      Rerun.class,
      Cancel.class,
      Tokens.class,
      WhoAmI.class,
      ListEngines.class,
      Check.class,
      Demo.class,
      Completion.class
    })
public final class Tarn {
  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @CommandLine.Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Tarn() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    CommandLine tarn = new CommandLine(new Tarn());
    tarn.getCommandSpec().version("tarn " + Release.VERSION);
    return tarn.setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, Durations::parse)
        .registerConverter(OffsetDateTime.class, Tarn::parseTime)
        .setParameterExceptionHandler(new WrongWords())
        .setExecutionExceptionHandler(Tarn::report);
  }

  private static OffsetDateTime parseTime(String text) {
    try {
      return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00:00Z");
    } catch (DateTimeParseException e) {
      throw new CommandLine.TypeConversionException(
          "must be a date or a time such as 2026-03-01T12:00:00Z, but is '" + text + "'");
    }
  }

  private static int report(Exception e, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    if (e instanceof ApiException refused) {
      command
          .getErr()
          .println(Printable.paragraph(FlagWords.refusal(refused, command.getCommandSpec())));
    } else if (e instanceof CommandFailure) {
      command.getErr().println(Printable.paragraph(String.valueOf(e.getMessage())));
    } else {
      throw e;
    }
    return 1;
  }
}
