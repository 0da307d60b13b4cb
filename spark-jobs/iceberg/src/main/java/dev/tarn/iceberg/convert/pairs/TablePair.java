package dev.tarn.iceberg.convert.pairs;

import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.TableName;
import org.jspecify.annotations.Nullable;

/** One source, its CoW table, and the options of its entry and its job. */
public record TablePair(
    TableName source, TableName target, @Nullable String location, SyncOptions options) {
  public static TablePair of(SyncEntry entry, String table, SyncOptions ofJob) {
    return new TablePair(
        entry.source(table),
        entry.target(table),
        entry.forTable(table).cowLocation(),
        ofJob.forEntry(entry));
  }

  /** The key of this pair's result. */
  public String key() {
    return source + " -> " + target;
  }
}
