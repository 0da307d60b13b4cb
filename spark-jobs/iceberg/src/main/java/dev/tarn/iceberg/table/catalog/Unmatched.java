package dev.tarn.iceberg.table.catalog;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.input.Globs;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Finds the parts of a request for a whole schema that select nothing, and so may be mistyped. */
public final class Unmatched {
  private Unmatched() {}

  /** Returns a warning if the schema has no tables, or else one for each pattern that has none. */
  public static List<String> warnings(
      String catalog,
      Namespace schema,
      Collection<String> tables,
      List<String> exclude,
      List<String> include) {
    Scope name = Scope.ofSchema(catalog, schema);
    if (tables.isEmpty()) {
      return List.of(
          "The schema %s has no Iceberg table, so there is nothing to do in it.".formatted(name));
    }
    return Stream.concat(
            unmatched("exclude", exclude, tables), unmatched("include", include, tables))
        .map(pattern -> "No table of %s matches %s.".formatted(name, pattern))
        .toList();
  }

  private static Stream<String> unmatched(
      String option, List<String> globs, Collection<String> tables) {
    return globs.stream()
        .filter(glob -> tables.stream().noneMatch(table -> Globs.matches(glob, table)))
        .map(glob -> "'%s' in %s".formatted(glob, option));
  }
}
