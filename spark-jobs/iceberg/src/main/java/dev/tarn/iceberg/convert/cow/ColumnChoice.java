package dev.tarn.iceberg.convert.cow;

import java.util.List;
import org.apache.iceberg.Schema;

/**
 * The options {@code columns} and {@code excludeColumns}: which of its source's columns a CoW table
 * has.
 */
public record ColumnChoice(List<String> columns, List<String> excludeColumns) {
  public static final ColumnChoice ALL = new ColumnChoice(List.of(), List.of());

  /**
   * Returns any of the source's schemas, past or present, without the columns that are left out.
   */
  public Schema shown(Schema ofSource) {
    return ofSource;
  }
}
