package dev.tarn.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.client.ApiClient;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.SurveyResult;
import dev.tarn.client.model.SyncInput;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.input.Globs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a survey to one entry of a conversion. No entry names a method: a survey recommends
 * MIRROR, which a new pair gets anyway, and naming it would turn any other pair into a mirror.
 */
final class Recommendations {
  private static final ObjectMapper JSON = ApiClient.createDefaultObjectMapper();

  /**
   * What becomes of a table.
   *
   * @param deletes null for an existing pair
   */
  record Choice(LakeName source, @Nullable Deletes deletes) {}

  private final SyncInput entry;
  private final boolean ofSchema;
  private final Set<String> existing;
  private final List<SurveyResult> tables;

  /** Throws unless the survey has a verdict on each of the entry's tables. */
  Recommendations(SyncInput entry, Surveyed survey, List<ConvertedTable> pairs) {
    this.entry = entry;
    ofSchema = entry.getMorTable() == null;
    // A schema's survey also shows the CoW tables that the service has forgotten.
    existing =
        Stream.concat(
                pairs.stream()
                    .filter(pair -> pair.getLastSyncedAt() != null || pair.getFollowed())
                    .map(LakeName::cowTable),
                survey.tables().stream().map(Surveyed::name))
            .map(Recommendations::key)
            .collect(Collectors.toSet());
    tables = survey.tables().stream().filter(result -> !isExcluded(result)).toList();

    List<SurveyResult> failed = survey.failed().stream().filter(tables::contains).toList();
    if (!failed.isEmpty()) {
      throw refusal(
          "the survey failed."
              + (ofSchema && survey.isComplete() ? " Give --exclude to leave out a table." : ""),
          failed);
    } else if (!survey.isComplete()) {
      throw refusal(
          "the survey did not finish.\n" + JobSummary.of(survey.job(), List.of()), failed);
    } else if (!ofSchema && choices().isEmpty()) {
      throw refusal(
          "the survey recommends no conversion. To convert it anyway, leave out --as-recommended.",
          tables);
    }
  }

  /** A request's list replaces that of each pair, which could show what the pair leaves out. */
  void requireListsStay(ConversionRequest request, List<ConvertedTable> pairs) {
    List<Set<String>> given = lists(request.getColumns(), request.getExcludeColumns());
    List<Set<String>> none = lists(null, null);
    Set<String> targets = tables.stream().map(this::cowTableOf).collect(Collectors.toSet());
    for (ConvertedTable pair : pairs) {
      List<Set<String>> own = lists(pair.getColumns(), pair.getExcludeColumns());
      if (!given.equals(none)
          && !own.equals(none)
          && !own.equals(given)
          && targets.contains(key(LakeName.cowTable(pair)))) {
        throw refusal(
            "%s has a list of columns of its own, which yours would replace. Give --exclude to leave out its source, or leave out your list."
                .formatted(LakeName.cowTable(pair)),
            List.of());
      }
    }
  }

  private static List<Set<String>> lists(
      @Nullable List<String> only, @Nullable List<String> without) {
    return List.of(
        Set.copyOf(requireNonNullElse(only, List.of())),
        Set.copyOf(requireNonNullElse(without, List.of())));
  }

  List<Choice> choices() {
    return tables.stream()
        .filter(result -> result.getMethod() != null || hasPair(result))
        .map(
            result -> new Choice(Surveyed.name(result), isNew(result) ? result.getDeletes() : null))
        .toList();
  }

  /**
   * A schema keeps its entry, and gains one for each new pair that needs other than the default.
   */
  List<SyncInput> entries() {
    List<SyncInput> own = new ArrayList<>();
    List<String> include = new ArrayList<>(requireNonNullElse(entry.getInclude(), List.of()));
    for (SurveyResult result : tables.stream().filter(this::isNew).toList()) {
      if (result.getDeletes() != Deletes.REWRITE) {
        own.add(entryOf(result).deletes(result.getDeletes()));
      } else if (ofSchema && hasNoDeletes(result)) {
        // It may be recommended only because it would lose a column.
        include.add(requireNonNull(result.getTable()));
      }
    }
    if (ofSchema || own.isEmpty()) {
      own.add(0, copyOfEntry().include(include));
    }
    return own;
  }

  static String describe(List<Choice> choices) {
    String table =
        TextTable.of(choices)
            .column("TABLE", Choice::source)
            .column(
                "AS RECOMMENDED",
                choice ->
                    choice.deletes() == null
                        ? "its pair exists, and keeps its method and deletes"
                        : "a new pair with MIRROR and " + choice.deletes())
            .unlessEmpty();
    boolean anyReader =
        choices.stream().allMatch(one -> one.deletes() == null || one.deletes() == Deletes.REWRITE);
    return anyReader
        ? table
        : table + "The readers of a POSITIONS or VECTORS table must support those deletes.\n";
  }

  private boolean isNew(SurveyResult result) {
    return result.getMethod() != null && !hasPair(result);
  }

  private boolean hasPair(SurveyResult result) {
    return existing.contains(cowTableOf(result));
  }

  private String cowTableOf(SurveyResult result) {
    return key(LakeName.cowTable(entryOf(result)));
  }

  private static boolean hasNoDeletes(SurveyResult result) {
    return requireNonNullElse(result.getFilesTouched(), 0L) == 0;
  }

  private boolean isExcluded(SurveyResult result) {
    String table = result.getTable();
    return table != null
        && ofSchema
        && requireNonNullElse(entry.getExclude(), List.<String>of()).stream()
            .anyMatch(glob -> Globs.matches(glob, table));
  }

  /** The entry of this table alone. For a schema, cowLocation is the parent of its folder. */
  private SyncInput entryOf(SurveyResult result) {
    SyncInput own = copyOfEntry();
    if (!ofSchema) {
      return own;
    }
    String table = requireNonNull(result.getTable());
    String parent = entry.getCowLocation();
    // Nobody has named this table, so it keeps the checks of its schema's entry.
    return own.morTable(Namespace.quote(table))
        .ofSchema(true)
        .exclude(null)
        .include(null)
        .cowLocation(
            parent == null ? null : parent.replaceFirst("/*$", "/") + table + SyncEntry.COW_SUFFIX);
  }

  private SyncInput copyOfEntry() {
    return JSON.convertValue(entry, SyncInput.class);
  }

  /** Some catalogs ignore letter case. */
  private static String key(LakeName table) {
    return table.toString().toLowerCase(Locale.ROOT);
  }

  private CommandFailure refusal(String reason, List<SurveyResult> about) {
    return new CommandFailure(
        "Cannot convert %s as recommended: %s%s"
            .formatted(
                LakeName.source(entry),
                reason,
                about.stream()
                    .map(one -> "\n" + Surveyed.name(one) + ": " + FlagWords.in(one.getReason()))
                    .collect(Collectors.joining())));
  }
}
