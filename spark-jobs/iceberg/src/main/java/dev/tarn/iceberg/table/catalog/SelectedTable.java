package dev.tarn.iceberg.table.catalog;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.SkipReasons;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A table that a job is to work on, named by the caller or found in a schema. It holds no metadata,
 * so a job can keep thousands.
 *
 * @param table null if it stands for a schema that could not be listed
 */
public record SelectedTable(
    TableSelection selection, @Nullable String table, @Nullable TableFailure listingFailure) {

  /** What a name turned out to hold. */
  public sealed interface Found {}

  public record Loaded(LoadedTable table) implements Found {}

  public record Skipped(String reason) implements Found {}

  /**
   * Lists the schemas, and returns each table once. A selection that names a table wins over its
   * schema's, and one that takes it wins over one that excludes it.
   */
  public static List<SelectedTable> of(
      LakeCatalogs catalogs, List<TableSelection> selections, Consumer<String> warnings) {
    Map<String, SelectedTable> tables = new LinkedHashMap<>();
    for (TableSelection selection : selections) {
      for (SelectedTable table : expand(catalogs, selection, warnings)) {
        tables.merge(
            table.key(),
            table,
            (first, next) -> next.isNamed() || first.excludedBy() != null ? next : first);
      }
    }
    return List.copyOf(tables.values());
  }

  private static List<SelectedTable> expand(
      LakeCatalogs catalogs, TableSelection selection, Consumer<String> warnings) {
    if (selection.table() != null) {
      return List.of(new SelectedTable(selection, selection.table(), null));
    }
    try {
      LakeCatalog catalog = catalogs.get(selection.catalog());
      Set<String> names = new TreeSet<>(catalog.tables(selection.schema()));
      names.addAll(catalog.views(selection.schema()));
      Unmatched.warnings(
              selection.catalog(), selection.schema(), names, selection.exclude(), List.of())
          .forEach(warnings);
      return names.stream().map(name -> new SelectedTable(selection, name, null)).toList();
    } catch (RuntimeException e) {
      return List.of(new SelectedTable(selection, null, TableFailure.of(e)));
    }
  }

  /** Its full name, or that of its schema if that could not be listed. */
  public String key() {
    String schema = Namespace.quote(selection.catalog()) + "." + selection.schema();
    return table == null ? schema : schema + "." + Namespace.quote(table);
  }

  /** Whether the caller named it. */
  public boolean isNamed() {
    return selection.table() != null;
  }

  /** Loads it, unless it is excluded, a view, no Iceberg table, or a CoW table of Tarn's. */
  public Found load(LakeCatalogs catalogs) {
    if (table == null) {
      throw requireNonNull(listingFailure);
    }
    if (excludedBy() != null) {
      return new Skipped("It is excluded by '" + excludedBy() + "'.");
    }
    TableName name = selection.nameOf(table);
    LakeCatalog catalog = catalogs.get(name.catalog());
    LoadedTable found = catalog.find(name);
    if (found == null && catalog.isView(name)) {
      return new Skipped(SkipReasons.VIEW);
    }
    if (found == null && !isNamed()) {
      return new Skipped(SkipReasons.NOT_ICEBERG);
    }
    // Loading says whether the table or its schema is missing.
    LoadedTable loaded = found == null ? catalog.load(name) : found;
    return SourceTables.isMadeByTarn(loaded)
        ? new Skipped(SkipReasons.TARNS_OWN)
        : new Loaded(loaded);
  }

  /**
   * Loads it for a job that changes it. Fails it unless the scopes allow that and Tarn can write
   * its files. A named table fails where one of a schema is skipped.
   *
   * @param action a noun, such as "upkeep"
   */
  public Found loadToChange(LakeCatalogs catalogs, String action) {
    if (table != null && excludedBy() == null) {
      TableScopes.requireChangeable(catalogs.scopes(), selection.nameOf(table), action);
    }
    Found found = load(catalogs);
    if (found instanceof Loaded loaded) {
      SourceTables.requireConvertible(loaded.table());
      SourceChanges.requireTakesSnapshots(loaded.table().metadata());
    } else if (found instanceof Skipped skipped && isNamed()) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(StringUtils.uncapitalize(skipped.reason()));
    }
    return found;
  }

  private @Nullable String excludedBy() {
    return table == null || isNamed() ? null : selection.excluding(table);
  }
}
