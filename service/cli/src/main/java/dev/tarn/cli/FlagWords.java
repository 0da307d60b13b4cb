package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.contract.input.Fault;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** Puts the command line's words in place of the API's field names, in the service's messages. */
final class FlagWords {
  private static final Pattern FIELD =
      Pattern.compile(
          """
          (?x)
          # Not a part of a name or a path, and not a quoted value.
          (?<![\\w./'`=-])
          ( morTable | syncJson | cow(Table|Catalog|Schema|Location) | primaryKey | rewriteAbove
          | mergeSmallFiles | retainCount | excludeColumns | compactSource | onlyLeftovers
          | outputPath | dryRun | minInterval | expireAfter | maxBytes | maxSnapshotRows
          | baseLocation | dbName | triggerInterval | expiresIn
          # These are plain English too, so they count only in the phrases that name an option.
          | method(?=\\s(MIRROR|REGISTER|CDC|out)\\b)
          | deletes(?=\\s(REWRITE|POSITIONS|VECTORS)\\b)
          | retain(?=\\s0s) | (?<=shorter\\s)retain
          | (?<=[Gg]ive\\s)tags | (?<=reset\\sboth\\s)columns
          | (?<=\\sin\\s)(include|exclude|columns|tags)(?=\\.|\\stoo)
          )
          (?![\\w/'`=-]|\\.\\w)
          """);

  /** A fault's place, such as conversion.syncs[0].cowTable, sources[1].path or conf.spark.x. */
  private static final Pattern PLACE =
      Pattern.compile(
          "(?:conversion\\.|upkeep\\.)?(?<entry>(?:syncs|tables)\\[\\d+]\\.)?(?<field>\\w+)(?:\\[.*|\\.(?<key>.+))?");

  private static final Map<String, String> NOT_BY_RULE =
      Map.of(
          "morTable", "the table argument",
          "syncJson", "the batch file",
          "triggerInterval", "--every");

  /** The fields that the parts of a command's argument fill, unless it has a flag for them. */
  private static final Map<String, String> NAME_PARTS =
      Map.of(
          "catalog", "the catalog",
          "schema", "the schema",
          "table", "the table",
          "morTable", "the source table",
          "cowCatalog", "the CoW table's catalog",
          "cowSchema", "the CoW table's schema",
          "cowTable", "the CoW table");

  private FlagWords() {}

  static String in(String message) {
    return FIELD
        .matcher(message.replace("{morTable}", "{table}"))
        .replaceAll(field -> word(field.group()));
  }

  /** Why the service refused the command. Several faults get a line each. */
  static String refusal(ApiException e, CommandSpec command) {
    String faults =
        Service.faults(e).stream()
            .map(fault -> describe(fault, command))
            .distinct()
            .collect(Collectors.joining("\n"));
    if (faults.isEmpty()) {
      return in(Service.describe(e));
    }
    return "Cannot accept the request:" + (faults.contains("\n") ? "\n" : " ") + faults;
  }

  private static String describe(Fault fault, CommandSpec command) {
    Matcher place = PLACE.matcher(fault.field());
    Optional<String> typed = place.matches() ? typed(place, command) : Optional.empty();
    return typed.orElse(fault.field()) + ": " + in(fault.message());
  }

  /** Empty for a field of a batch file or a schedule, which has the API's name there. */
  private static Optional<String> typed(Matcher place, CommandSpec command) {
    String field = place.group("field");
    String flag = word(field);
    boolean ofEntry = place.group("entry") != null;
    return Stream.of(flag, flag.replaceFirst("s$", ""))
        .filter(name -> command.findOption(name) != null)
        .filter(name -> !ofEntry || command.commandLine().getParseResult().hasMatchedOption(name))
        .findFirst()
        .map(name -> place.group("key") == null ? name : name + " " + place.group("key"))
        .or(() -> Optional.ofNullable(NAME_PARTS.get(field)))
        .or(() -> Optional.ofNullable(NOT_BY_RULE.get(field)));
  }

  private static String word(String field) {
    return NOT_BY_RULE.getOrDefault(
        field, "--" + field.replaceAll("(?=[A-Z])", "-").toLowerCase(Locale.ROOT));
  }
}
