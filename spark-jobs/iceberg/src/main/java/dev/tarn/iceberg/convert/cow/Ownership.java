package dev.tarn.iceberg.convert.cow;

import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * The table properties that record that Tarn made a table, from which source, and by which method.
 *
 * @param sharesFiles whether its snapshots may list files of the source. True for REGISTER, and for
 *     a mirror that was a REGISTER table until those snapshots have expired
 */
public record Ownership(TableName source, Method method, boolean sharesFiles) {
  private static final String FORMAT_VERSION = "tarn.format-version";

  private static final String METHOD = "tarn.method";
  private static final String SOURCE_CATALOG = "tarn.source-catalog";
  private static final String SOURCE_SCHEMA = "tarn.source-schema";
  private static final String SOURCE_TABLE = "tarn.source-table";
  private static final String SHARES_FILES = "tarn.shares-files";
  private static final String FIRST_FORMAT = "1";
  private static final String SECOND_FORMAT = "2";
  private static final String THIRD_FORMAT = "3";

  static final Map<String, String> CURRENT_FORMAT = Map.of(FORMAT_VERSION, THIRD_FORMAT);

  /** The table's ownership, or null if it is not Tarn's. */
  public static @Nullable Ownership of(LoadedTable table) {
    if (!SourceTables.isMadeByTarn(table)) {
      return null;
    }
    TableMetadata metadata = table.metadata();
    String format = metadata.property(FORMAT_VERSION, "none");
    if (!List.of(FIRST_FORMAT, SECOND_FORMAT, THIRD_FORMAT).contains(format)) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "%s has %s %s, and this Tarn knows only %s to %s."
              .formatted(table.name(), FORMAT_VERSION, format, FIRST_FORMAT, THIRD_FORMAT));
    }
    try {
      Method method = Method.valueOf(metadata.property(METHOD, ""));
      return new Ownership(
          new TableName(
              metadata.property(SOURCE_CATALOG, table.name().catalog()),
              Namespace.parse(metadata.property(SOURCE_SCHEMA, "")),
              metadata.property(SOURCE_TABLE, "")),
          method,
          method == Method.REGISTER || metadata.properties().containsKey(SHARES_FILES));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "one of the properties %s, %s and %s of %s was changed or removed."
              .formatted(METHOD, SOURCE_SCHEMA, SOURCE_TABLE, table.name()));
    }
  }

  /** Whether the table has Tarn's format 1, whose rows may be wrong and were never checked. */
  public static boolean hasFirstFormat(TableMetadata cow) {
    return FIRST_FORMAT.equals(cow.properties().get(FORMAT_VERSION));
  }

  /** Upgrades a table of format 1 whose rows were checked and are right. */
  public static TableMetadata withSecondFormat(TableMetadata cow) {
    return TableMetadata.buildFrom(cow)
        .setProperties(Map.of(FORMAT_VERSION, SECOND_FORMAT))
        .build();
  }

  static boolean keepsOptions(TableMetadata cow) {
    return THIRD_FORMAT.equals(cow.properties().get(FORMAT_VERSION));
  }

  /** Allows Iceberg's clean-up again, on a mirror that no longer lists any file of the source. */
  public static TableMetadata withoutSharing(TableMetadata cow) {
    return CowProperties.with(
        cow, Map.of(), Set.of(SHARES_FILES, TableProperties.GC_ENABLED)::contains);
  }

  /** Whether its source has this name, whatever the letter case or the catalog is called. */
  boolean isOf(TableName name) {
    return new TableName(name.catalog(), source.schema(), source.table()).key().equals(name.key());
  }

  /** Whether it is a mirror whose history may still list files of the source. */
  public boolean isMirrorWithSharedHistory() {
    return sharesFiles && method != Method.REGISTER;
  }

  /**
   * Whether Tarn may delete files that the table once listed. On a mirror, gc.enabled=false forbids
   * it. Nessie sets that on every table, because its other branches may list the files.
   */
  public boolean mayDeleteFiles(TableMetadata cow) {
    return sharesFiles || cow.propertyAsBoolean(TableProperties.GC_ENABLED, true);
  }

  Map<String, String> toProperties(TableName cow, String tableUuid) {
    Map<String, String> properties = new HashMap<>(CURRENT_FORMAT);
    properties.put(SourceTables.TABLE_UUID, tableUuid);
    properties.put(METHOD, method.name());
    properties.put(SOURCE_SCHEMA, source.schema().toString());
    properties.put(SOURCE_TABLE, source.table());
    if (isMirrorWithSharedHistory()) {
      properties.put(SHARES_FILES, "true");
    }
    // Each engine may call a catalog by another name, so it is stored only if the two differ.
    if (!source.catalog().equals(cow.catalog())) {
      properties.put(SOURCE_CATALOG, source.catalog());
    }
    return properties;
  }
}
