package dev.tarn.contract.conversion;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Freshness;
import dev.tarn.contract.input.Limit;
import dev.tarn.contract.input.Resettable;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entry as its author wrote it. */
public record SyncInput(
    @JsonProperty(required = true)
        @JsonPropertyDescription("The Iceberg catalog, as the engine's Spark settings name it.")
        @Nullable String catalog,
    @JsonProperty(required = true)
        @JsonPropertyDescription(
            "The source's schema. Nested schemas are dotted; backticks protect a dot.")
        @Nullable String schema,
    @JsonPropertyDescription(
            "The source table. Left out, every MoR table of the schema is converted.")
        @Nullable String morTable,
    @JsonPropertyDescription("The CoW table's name. Default: {morTable}_cow.")
        @Nullable String cowTable,
    @JsonPropertyDescription("The CoW table's catalog, for MIRROR. Default: the source's.")
        @Nullable String cowCatalog,
    @JsonPropertyDescription("The CoW table's schema. Default: the source's.")
        @Nullable String cowSchema,
    @JsonPropertyDescription(
            "The folder of a new CoW table; for a whole schema, the folder that holds one per table.")
        @Nullable String cowLocation,
    @JsonPropertyDescription(
            "The key columns for CDC. Default: the pair's, at first the source's identifier fields.")
        @Resettable
        @Nullable List<String> primaryKey,
    @JsonPropertyDescription("Glob patterns of table names that a whole-schema entry leaves out.")
        @Nullable List<String> exclude,
    @JsonPropertyDescription(
            "Glob patterns of table names that a whole-schema entry converts even if they have no deletes. exclude wins.")
        @JsonInclude(NON_EMPTY)
        @Nullable List<String> include,
    @JsonPropertyDescription("The freshness of this entry's pairs. Default: the job's.")
        @Nullable String freshness,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_NULL) @Resettable
        @Nullable Method method,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_NULL) @Resettable
        @Nullable Deletes deletes,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_NULL) @Resettable
        @Nullable Double rewriteAbove,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_NULL) @Resettable
        @Nullable String retain,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_NULL) @Resettable
        @Nullable Integer retainCount,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_NULL) @Resettable
        @Nullable Boolean mergeSmallFiles,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_EMPTY) @Resettable
        @Nullable List<String> columns,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_EMPTY) @Resettable
        @Nullable List<String> excludeColumns,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_NULL) @Resettable
        @Nullable String branch,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_EMPTY) @Resettable
        @Nullable List<String> tags,
    @JsonPropertyDescription(SyncInput.OF_ENTRY) @JsonInclude(NON_EMPTY)
        @Nullable List<PairOption> reset,
    @JsonPropertyDescription(
            "Treat morTable as its schema's entry would: it may lack a listed column, and fails if it is a renamed source that has a CoW table. Default: false.")
        @JsonInclude(NON_NULL)
        @Nullable Boolean ofSchema)
    implements PairInput {
  public static final int MAX_ENTRIES = 10_000;
  static final String OF_ENTRY = "As on the job. The entry's wins.";

  /** An entry that has only the names of its tables. */
  public static SyncInput naming(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String morTable,
      @Nullable String cowCatalog,
      @Nullable String cowSchema) {
    return new SyncInput(
        catalog,
        schema,
        morTable,
        null,
        cowCatalog,
        cowSchema,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /**
   * Checks a list of entries, each alone and against the others; returns those that are usable.
   *
   * @param ofJob the options that hold where an entry names none
   */
  public static List<SyncEntry> validate(
      List<SyncInput> inputs, PairOptions ofJob, AllowedRoots roots, Faults faults) {
    if (inputs.isEmpty()) {
      faults.add("syncs", "names no tables; give at least one entry");
    }
    if (inputs.size() > MAX_ENTRIES) {
      faults.add("syncs", "has " + inputs.size() + " entries; the limit is " + MAX_ENTRIES);
      return List.of();
    }
    Map<Integer, SyncEntry> entries = new LinkedHashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      Faults ofEntry = faults.under("syncs").item(i);
      SyncEntry entry = inputs.get(i).toEntry(roots, ofEntry);
      if (entry != null) {
        entries.put(i, entry);
        String fault = entry.faultWith(ofJob);
        if (fault != null) {
          ofEntry.add("cowCatalog", fault);
        }
        PairOptions joined = entry.options().over(ofJob);
        String ofColumns = joined.faultOfColumns();
        if (ofColumns != null
            && ofJob.faultOfColumns() == null
            && entry.options().faultOfColumns() == null) {
          ofEntry.add(joined.columnsField(), ofColumns);
        }
      }
    }
    checkTargets(entries, faults.under("syncs"));
    return List.copyOf(entries.values());
  }

  /** Checks this entry alone. Null if its faults leave nothing usable. */
  public @Nullable SyncEntry toEntry(AllowedRoots roots, Faults faults) {
    String catalogName = faults.require("catalog", catalog, Namespace::parsePart);
    Namespace sourceSchema = faults.require("schema", schema, Namespace::parse);
    String source = faults.parse("morTable", morTable, SyncInput::oneTable);
    String target = faults.parse("cowTable", blankToNull(cowTable), SyncInput::oneTable);
    String targetCatalog =
        faults.parse("cowCatalog", blankToNull(cowCatalog), Namespace::parsePart);
    Namespace targetSchema = faults.parse("cowSchema", blankToNull(cowSchema), Namespace::parse);
    String location = faults.parse("cowLocation", blankToNull(cowLocation), roots::check);
    PairOptions options = toOptions(names("primaryKey", primaryKey, faults), faults);
    List<String> excluded = names("exclude", exclude, faults);
    List<String> included = names("include", include, faults);
    Duration fresh = faults.parse("freshness", blankToNull(freshness), Freshness::parse);
    if (source == null && target != null && (morTable == null || morTable.contains(","))) {
      faults.add("cowTable", "cannot be given for several tables; each is named {morTable}_cow");
    }
    if (morTable != null && !excluded.isEmpty()) {
      faults.add("exclude", "applies only to a whole schema; remove it or morTable");
    }
    if (morTable != null && !included.isEmpty()) {
      faults.add("include", "applies only to a whole schema; remove it or morTable");
    }
    if (catalogName == null
        || sourceSchema == null
        || (source == null && (morTable != null || target != null))) {
      return null;
    }
    return new SyncEntry(
        catalogName,
        sourceSchema,
        source,
        target,
        requireNonNullElse(targetCatalog, catalogName),
        requireNonNullElse(targetSchema, sourceSchema),
        location,
        options,
        excluded,
        included,
        fresh,
        source != null && Boolean.TRUE.equals(ofSchema));
  }

  private static String oneTable(String name) {
    if (Limit.NAME.check(name).contains(",") && !name.startsWith("`")) {
      throw new IllegalArgumentException(
          "must name one table, but is '" + name + "'; give each table its own entry");
    }
    return Namespace.parsePart(name);
  }

  private static @Nullable String blankToNull(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  /** Checks a list of column names or patterns. */
  public static List<String> names(String field, @Nullable List<String> names, Faults faults) {
    if (names != null
        && (names.stream().anyMatch(String::isEmpty)
            || new HashSet<>(names).size() < names.size())) {
      faults.add(field, "must not hold an empty or a repeated name");
    }
    List<String> given = requireNonNullElse(names, List.of());
    if (given.size() > MAX_ENTRIES) {
      faults.add(field, "must have at most " + MAX_ENTRIES + " entries");
    }
    given.forEach(name -> faults.parse(field, name, Limit.PATTERN::check));
    return given;
  }

  private static void checkTargets(Map<Integer, SyncEntry> entries, Faults faults) {
    Set<String> sources = new HashSet<>();
    for (SyncEntry entry : entries.values()) {
      if (entry.morTable() != null) {
        sources.add(entry.source(entry.morTable()).key());
      }
    }
    Set<String> targets = new HashSet<>();
    entries.forEach(
        (i, entry) -> {
          String table = entry.morTable();
          if (table == null) {
            if (!targets.add(entry.source("/").key() + entry.target("/").key())) {
              faults
                  .item(i)
                  .add("schema", "an earlier entry already converts the schema " + entry.schema());
            }
            return;
          }
          TableName target = entry.target(table);
          String field = entry.cowTable() == null ? "morTable" : "cowTable";
          if (sources.contains(target.key())) {
            faults
                .item(i)
                .add(field, "the CoW table " + target + " is also a source; choose another name");
          } else if (!targets.add(target.key())) {
            faults.item(i).add(field, "an earlier entry has the same target, " + target);
          }
        });
  }
}
