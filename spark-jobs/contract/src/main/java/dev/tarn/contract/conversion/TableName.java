package dev.tarn.contract.conversion;

import java.util.Locale;

/** A table's full name. */
public record TableName(String catalog, Namespace schema, String table) {
  public TableName {
    if (catalog.isEmpty() || table.isEmpty()) {
      throw new IllegalArgumentException("Cannot name a table with an empty catalog or name");
    }
  }

  /** The name for comparisons. Several catalogs ignore letter case, so this does too. */
  public String key() {
    return toString().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return Namespace.quote(catalog) + "." + schema + "." + Namespace.quote(table);
  }
}
