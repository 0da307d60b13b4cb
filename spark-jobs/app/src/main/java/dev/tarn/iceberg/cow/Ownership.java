package dev.tarn.iceberg.cow;

import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.LoadedTable;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The table properties that say that Tarn made a table, from which source and how. */
public record Ownership(TableName source, Method method) {
  private static final String FORMAT_VERSION = "tarn.format-version";
  private static final String TABLE_UUID = "tarn.table-uuid";
  private static final String METHOD = "tarn.method";
  private static final String SOURCE_SCHEMA = "tarn.source-schema";
  private static final String SOURCE_TABLE = "tarn.source-table";
  private static final String CURRENT_FORMAT = "1";

  /** Whether Tarn made this very table. A copy of it has the same properties and another uuid. */
  public static boolean isTarns(LoadedTable table) {
    return table.uuid().equals(table.metadata().properties().get(TABLE_UUID));
  }

  /** The table's ownership, or null if it is not Tarn's. */
  public static @Nullable Ownership of(LoadedTable table) {
    if (!isTarns(table)) {
      return null;
    }
    TableMetadata metadata = table.metadata();
    String format = metadata.property(FORMAT_VERSION, "none");
    if (!format.equals(CURRENT_FORMAT)) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "%s has %s %s, and this Tarn knows only %s."
              .formatted(table.name(), FORMAT_VERSION, format, CURRENT_FORMAT));
    }
    try {
      return new Ownership(
          new TableName(
              table.name().catalog(),
              Namespace.parse(metadata.property(SOURCE_SCHEMA, "")),
              metadata.property(SOURCE_TABLE, "")),
          Method.valueOf(metadata.property(METHOD, "")));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "one of the properties %s, %s and %s of %s was changed or removed."
              .formatted(METHOD, SOURCE_SCHEMA, SOURCE_TABLE, table.name()));
    }
  }

  Map<String, String> toProperties(String tableUuid) {
    return Map.of(
        FORMAT_VERSION, CURRENT_FORMAT,
        TABLE_UUID, tableUuid,
        METHOD, method.name(),
        SOURCE_SCHEMA, source.schema().toString(),
        SOURCE_TABLE, source.table());
  }
}
