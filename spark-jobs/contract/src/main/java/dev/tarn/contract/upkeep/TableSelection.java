package dev.tarn.contract.upkeep;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncInput;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Globs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table or, without {@code table}, every table of a schema.
 *
 * @param exclude glob patterns of the names that a whole schema leaves out
 */
public record TableSelection(
    String catalog, Namespace schema, @Nullable String table, List<String> exclude) {

  public TableSelection {
    exclude = List.copyOf(exclude);
  }

  /** Checks the fields of a request. Null if their faults leave nothing usable. */
  public static @Nullable TableSelection check(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable List<String> exclude,
      Faults faults) {
    String catalogName = faults.require("catalog", catalog, Namespace::parsePart);
    Namespace namespace = faults.require("schema", schema, Namespace::parse);
    String name = faults.parse("table", table, Namespace::parsePart);
    List<String> excluded = SyncInput.names("exclude", exclude, faults);
    if (table != null && !excluded.isEmpty()) {
      faults.add("exclude", "applies only to a whole schema; remove it or table");
    }
    return catalogName == null || namespace == null
        ? null
        : new TableSelection(catalogName, namespace, name, excluded);
  }

  public static TableSelection of(TableName name) {
    return new TableSelection(name.catalog(), name.schema(), name.table(), List.of());
  }

  /** The full name of one of its tables. */
  public TableName nameOf(String member) {
    return new TableName(catalog, schema, member);
  }

  /** The first pattern of {@code exclude} that matches the table's name, or null. */
  public @Nullable String excluding(String member) {
    return exclude.stream().filter(glob -> Globs.matches(glob, member)).findFirst().orElse(null);
  }

  /** Whether the table is one of these, by its exact name. */
  public boolean selects(TableName name) {
    return name.equals(nameOf(requireNonNullElse(table, name.table())))
        && excluding(name.table()) == null;
  }

  public Scope scope() {
    return Scope.ofSchema(catalog, schema);
  }

  @Override
  public String toString() {
    return scope() + "." + (table == null ? "*" : Namespace.quote(table));
  }
}
