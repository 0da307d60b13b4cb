package dev.tarn.contract.conversion;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.tarn.contract.input.Globs;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table to convert or, without {@code morTable}, every MoR table of a schema.
 *
 * @param cowLocation the CoW table's folder; for a whole schema, the folder that holds one per
 *     table
 * @param exclude glob patterns of table names that a whole-schema entry leaves out
 * @param include the same of tables that it converts even if they are not merge-on-read
 * @param ofSchema whether it is one table's part of a whole-schema entry
 */
public record SyncEntry(
    String catalog,
    Namespace schema,
    @Nullable String morTable,
    @Nullable String cowTable,
    String cowCatalog,
    Namespace cowSchema,
    @Nullable String cowLocation,
    PairOptions options,
    List<String> exclude,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> include,
    @Nullable Duration freshness,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY)
        boolean ofSchema) {

  /** A CoW table that is not named has the name of its source, and this. */
  public static final String COW_SUFFIX = "_cow";

  public SyncEntry {
    // What an earlier release stored has none of these.
    cowCatalog = requireNonNullElse(cowCatalog, catalog);
    options = requireNonNullElse(options, PairOptions.NONE);
    include = List.copyOf(requireNonNullElse(include, List.of()));
    exclude = List.copyOf(exclude);
    if (morTable == null && cowTable != null) {
      throw new IllegalArgumentException("Cannot give one cowTable to a whole schema");
    }
  }

  /** Why the method that this entry or its job names cannot use its cowCatalog, or null. */
  public @Nullable String faultWith(PairOptions ofJob) {
    Method method = options.over(ofJob).wantedMethod();
    return method == null || method == Method.MIRROR || cowCatalog.equals(catalog)
        ? null
        : "must be the source's catalog, unless the method is MIRROR";
  }

  /** The full name of one of this entry's sources. */
  public TableName source(String table) {
    return new TableName(catalog, schema, table);
  }

  /** The CoW table of one of this entry's sources. */
  public TableName target(String table) {
    return new TableName(cowCatalog, cowSchema, requireNonNullElse(cowTable, table + COW_SUFFIX));
  }

  /** The entry of one of this entry's sources alone. */
  public SyncEntry forTable(String table) {
    if (morTable != null) {
      return this;
    }
    String folder =
        cowLocation == null
            ? null
            : cowLocation.replaceFirst("/+$", "") + "/" + target(table).table();
    return new SyncEntry(
        catalog,
        schema,
        table,
        null,
        cowCatalog,
        cowSchema,
        folder,
        options,
        exclude,
        List.of(),
        freshness,
        true);
  }

  /** Whether a pattern of {@code include} matches the table's name. */
  public boolean includes(String table) {
    return include.stream().anyMatch(glob -> Globs.matches(glob, table));
  }

  /** The first pattern of {@code exclude} that matches the table's name, or null. */
  public @Nullable String excluding(String table) {
    return exclude.stream().filter(glob -> Globs.matches(glob, table)).findFirst().orElse(null);
  }
}
