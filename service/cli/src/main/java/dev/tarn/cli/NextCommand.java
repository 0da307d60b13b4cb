package dev.tarn.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.model.SurveyRequest;
import dev.tarn.client.model.SurveyResult;
import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.input.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a survey ends with: the command that acts on its recommendations.
 *
 * @param url null unless the survey was given --url
 */
record NextCommand(LakeName target, SurveyRequest request, @Nullable String url) {

  String after(Surveyed survey) {
    boolean allFailed = !survey.failed().isEmpty() && survey.failed().equals(survey.tables());
    if (!survey.isComplete() || allFailed) {
      return "The survey did not succeed, so it recommends no command.";
    }
    List<String> lines = new ArrayList<>();
    if (!survey.failed().isEmpty()) {
      lines.add("Some tables could not be surveyed. What follows leaves them out.");
    }
    if (survey.tables().stream().anyMatch(result -> result.getMethod() != null)) {
      lines.add(
          "To convert as recommended, run this. With follow in place of convert, Tarn also syncs each later commit.");
      lines.addAll(command("convert", conversionFlags(), survey));
    } else if (survey.tables().stream().anyMatch(result -> result.getUpkeep() != null)) {
      lines.add(
          "No table needs a conversion. To merge small files in the tables themselves, run this.");
      lines.addAll(command("upkeep", List.of(), survey));
    } else {
      lines.add("No table needs a conversion or upkeep.");
    }
    return lines.stream()
        .flatMap(String::lines)
        .map(Printable::line)
        .collect(Collectors.joining("\n"));
  }

  private List<String> conversionFlags() {
    List<String> flags = new ArrayList<>(List.of("--as-recommended"));
    add(flags, "--columns", commas(request.getColumns()));
    add(flags, "--exclude-columns", commas(request.getExcludeColumns()));
    return flags;
  }

  private List<String> command(String verb, List<String> flags, Surveyed survey) {
    List<String> parts = new ArrayList<>(List.of("tarn " + verb, Shell.quote(target.argument())));
    parts.addAll(flags);
    survey.failed().forEach(result -> add(parts, "--exclude", glob(result)));
    add(parts, "--engine", request.getEngine());
    add(parts, "--url", url);
    // The output may land in a pipeline's log.
    Map<String, String> conf = requireNonNullElse(request.getConf(), Map.of());
    Map<String, String> shown = new TreeMap<>(Secrets.masked(conf));
    shown.forEach((key, value) -> add(parts, "--conf", key + "=" + value));
    return shown.equals(conf)
        ? List.of(Shell.command(parts))
        : List.of("Put each secret in place of its " + Secrets.MASK + ".", Shell.command(parts));
  }

  /** --exclude splits at commas, and a star would match other tables too. */
  private static String glob(SurveyResult result) {
    return requireNonNull(result.getTable()).replaceAll("[,*\\p{Cc}]|^[@-]", "?");
  }

  private static String commas(@Nullable List<String> names) {
    return names == null ? "" : String.join(",", names);
  }

  private static void add(List<String> parts, String flag, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      parts.add(flag + " " + Shell.quote(value));
    }
  }
}
