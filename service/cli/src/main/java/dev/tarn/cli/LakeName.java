package dev.tarn.cli;

import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.SyncInput;
import dev.tarn.client.model.UpkeepEntry;
import dev.tarn.contract.conversion.Namespace;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A table or a schema as typed on the command line. The parts are quoted as the API takes them.
 *
 * @param table null for a whole schema
 */
record LakeName(String catalog, String schema, @Nullable String table) {
  /** The help of a parameter that {@link #parse} reads. */
  static final String HELP =
      "A table: catalog.schema.table.%nA schema: catalog.schema, or 'catalog.outer.inner.*'.";

  /** Reads catalog.schema.table, catalog.schema or catalog.outer.inner.*. */
  static LakeName parse(String name, String verb) {
    List<String> parts = parts(name);
    String last = parts.get(parts.size() - 1);
    boolean schemaAlone = parts.size() == 2 && !last.equals("*");
    if (parts.size() < 3 && !schemaAlone) {
      throw new CommandFailure(
          "Cannot %s %s: write catalog.schema.table, or catalog.schema for all its tables"
              .formatted(verb, name));
    }
    return new LakeName(
        Namespace.quote(parts.get(0)),
        new Namespace(parts.subList(1, schemaAlone ? 2 : parts.size() - 1)).toString(),
        schemaAlone || last.equals("*") ? null : Namespace.quote(last));
  }

  static LakeName parseTable(String name, String verb) {
    List<String> parts = parts(name);
    if (parts.size() < 3 || parts.get(parts.size() - 1).equals("*")) {
      throw new CommandFailure(
          "Cannot %s %s: name one table, as catalog.schema.table".formatted(verb, name));
    }
    return parse(name, verb);
  }

  static List<String> parts(String name) {
    try {
      return Namespace.parse(name).levels();
    } catch (IllegalArgumentException e) {
      throw new CommandFailure("Cannot read the name " + name + ": it " + e.getMessage());
    }
  }

  /** Takes the parts as the service returns them: only the schema is already quoted. */
  static LakeName of(String catalog, String schema, @Nullable String table) {
    return new LakeName(
        Namespace.quote(catalog), schema, table == null ? null : Namespace.quote(table));
  }

  static LakeName cowTable(ConvertedTable pair) {
    return of(pair.getCowCatalog(), pair.getCowSchema(), pair.getCowTable());
  }

  static LakeName source(ConvertedTable pair) {
    return of(pair.getCatalog(), pair.getSchema(), pair.getMorTable());
  }

  /** A schedule keeps its entries as they were typed, so this writes each name in one way. */
  static LakeName source(SyncInput entry) {
    return typed(entry.getCatalog(), entry.getSchema(), entry.getMorTable());
  }

  static LakeName of(UpkeepEntry entry) {
    return typed(entry.getCatalog(), entry.getSchema(), entry.getTable());
  }

  static LakeName cowTable(SyncInput entry) {
    String source = entry.getMorTable();
    String byDefault =
        source == null ? null : Namespace.quote(Namespace.parsePart(source) + "_cow");
    return typed(
        StringUtils.defaultIfEmpty(entry.getCowCatalog(), entry.getCatalog()),
        StringUtils.defaultIfEmpty(entry.getCowSchema(), entry.getSchema()),
        StringUtils.defaultIfEmpty(entry.getCowTable(), byDefault));
  }

  private static LakeName typed(String catalog, String schema, @Nullable String table) {
    UnaryOperator<String> plain = name -> new Namespace(parts(name)).toString();
    return new LakeName(
        plain.apply(catalog), plain.apply(schema), table == null ? null : plain.apply(table));
  }

  /**
   * Whether this is the pair's source, or its source's schema. Some catalogs ignore letter case.
   */
  boolean covers(ConvertedTable pair) {
    LakeName other =
        of(pair.getCatalog(), pair.getSchema(), table == null ? null : pair.getMorTable());
    return toString().equalsIgnoreCase(other.toString());
  }

  LakeName wholeSchema() {
    return new LakeName(catalog, schema, null);
  }

  /** As convert reads it, which would take a last part "json" for the end of a file's name. */
  String argument() {
    boolean plainSchema = table == null && parts(schema).size() == 1;
    return (plainSchema ? catalog + "." + schema : toString())
        .replaceFirst("(?i)\\.(json)$", ".`$1`");
  }

  @Override
  public String toString() {
    return catalog + "." + schema + "." + (table == null ? "*" : table);
  }
}
