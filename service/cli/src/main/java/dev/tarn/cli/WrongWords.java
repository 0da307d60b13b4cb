package dev.tarn.cli;

import dev.tarn.contract.input.Printable;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import picocli.CommandLine;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Answers a command line that cannot be read, with the command that was probably meant. */
final class WrongWords implements IParameterExceptionHandler {
  /** Each command, with the words that people try for it. Near spellings need no entry. */
  private static final Map<String, List<String>> GUESSES =
      Map.ofEntries(
          Map.entry("pairs", List.of("tables", "conversions", "list", "ls")),
          Map.entry("status", List.of("health", "lag")),
          Map.entry("status --all", List.of("stores", "store", "oms list", "oms status")),
          Map.entry("serve", List.of("start", "server", "up")),
          Map.entry("[<command>] --help", List.of("help")),
          Map.entry("--version", List.of("version")),
          Map.entry("follow <what>", List.of("watch")),
          Map.entry("upkeep <what>", List.of("compact", "optimize", "expire")),
          Map.entry("drop <CoW table>", List.of("delete", "remove", "rm")),
          Map.entry("jobs", List.of("ps", "jobs list", "jobs ls", "job list", "job ls")),
          Map.entry(
              "job <job id>",
              List.of("show", "wait", "results", "jobs show", "jobs get", "job show", "job get")),
          Map.entry("cancel <job id>", List.of("stop", "kill")),
          Map.entry("engines", List.of("engines list", "engines ls")),
          Map.entry("oms refresh", List.of("refresh")),
          Map.entry("schedules run <name>", List.of("run", "trigger", "schedules trigger")),
          Map.entry("schedules pause <name>", List.of("pause", "unfollow", "schedules stop")),
          Map.entry("schedules resume <name>", List.of("resume", "schedules start")),
          Map.entry("schedules show <name>", List.of("schedules get")),
          Map.entry("schedules delete <name>", List.of("schedules rm", "schedules remove")),
          Map.entry(
              "apply -f <file>", List.of("schedules create", "schedules add", "schedules edit")),
          Map.entry("tokens revoke <name>", List.of("tokens delete", "tokens rm")));

  @Override
  public int handleParseException(ParameterException e, String[] words) {
    CommandLine command = e.getCommandLine();
    Optional<String> meant = wrongWord(e).flatMap(word -> meant(command, word));
    PrintWriter err = command.getErr();
    err.println(Printable.paragraph(String.valueOf(e.getMessage())));
    if (meant.isPresent()) {
      err.println("Did you mean: " + meant.get() + "?");
    } else if (!command.getSubcommands().isEmpty()) {
      command.usage(err, command.getColorScheme());
    } else if (!UnmatchedArgumentException.printSuggestions(e, err)) {
      // The whole help would push the message off the screen.
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return command.getCommandSpec().exitCodeOnInvalidInput();
  }

  private static Optional<String> wrongWord(ParameterException e) {
    if (e instanceof UnmatchedArgumentException unmatched) {
      return unmatched.getUnmatched().stream().findFirst().filter(word -> !word.startsWith("-"));
    }
    return Optional.ofNullable(e.getValue()).filter(value -> e.getArgSpec().isPositional());
  }

  private static Optional<String> meant(CommandLine command, String word) {
    String typed =
        (command.getCommandSpec().qualifiedName() + " " + word).replaceFirst("tarn ", "");
    if (typed.matches("jobs \\p{XDigit}{8}-[\\p{XDigit}-]+")) {
      return Optional.of("tarn job " + word);
    }
    return GUESSES.entrySet().stream()
        .filter(guess -> guess.getValue().contains(typed))
        .map(guess -> "tarn " + guess.getKey())
        .findFirst()
        .or(() -> nearest(command, word))
        // As in "tarn jobs cancel".
        .or(() -> nearest(command.getCommandSpec().root().commandLine(), word));
  }

  /** The subcommands that are one slip away, or two for a long word, or that start with it. */
  private static Optional<String> nearest(CommandLine parent, String word) {
    LevenshteinDistance slips = new LevenshteinDistance(word.length() > 4 ? 2 : 1);
    Map<String, CommandLine> commands = parent.getSubcommands();
    Stream<String> names =
        commands.containsKey(word)
            ? Stream.of(word)
            : commands.keySet().stream()
                .filter(name -> name.startsWith(word) || slips.apply(name, word) >= 0);
    return Optional.of(
            names
                .map(name -> parent.getCommandSpec().qualifiedName() + " " + name)
                .collect(Collectors.joining(" or ")))
        .filter(text -> !text.isEmpty());
  }
}
