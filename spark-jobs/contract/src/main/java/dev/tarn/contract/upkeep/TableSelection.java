package dev.tarn.contract.upkeep;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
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

  public Scope scope() {
    return Scope.ofSchema(catalog, schema);
  }

  @Override
  public String toString() {
    return scope() + "." + (table == null ? "*" : Namespace.quote(table));
  }
}
