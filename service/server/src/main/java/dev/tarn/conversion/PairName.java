package dev.tarn.conversion;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.SyncEntry;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What tells a pair from the others of its engine. A whole schema's has no tables. */
record PairName(
    String catalog,
    String schema,
    @Nullable String morTable,
    String cowCatalog,
    String cowSchema,
    @Nullable String cowTable) {
  /** The CoW table is {morTable}_cow unless it is named. */
  PairName {
    cowTable = cowTable == null && morTable != null ? morTable + "_cow" : cowTable;
  }

  static PairName of(SyncEntry entry) {
    return new PairName(
        entry.catalog(),
        entry.schema().toString(),
        entry.morTable(),
        entry.cowCatalog(),
        entry.cowSchema().toString(),
        entry.cowTable());
  }

  static PairName of(ConversionResult result) {
    return new PairName(
        result.catalog(),
        result.schema(),
        result.morTable(),
        result.targetCatalog(),
        result.cowSchema(),
        result.cowTable());
  }

  PairName wholeSchema() {
    return new PairName(catalog, schema, null, cowCatalog, cowSchema, null);
  }

  /** Rows are written in this order, so that two jobs on the same tables cannot deadlock. */
  String lockOrder() {
    return cowCatalog + "/" + cowSchema + "/" + cowTable;
  }

  /** For comparing with a catalog's own spelling, since several ignore letter case. */
  String folded() {
    return String.join("/", catalog, schema, String.valueOf(morTable), lockOrder())
        .toLowerCase(Locale.ROOT);
  }
}
