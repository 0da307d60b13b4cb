package dev.tarn.contract.conversion;

import org.jspecify.annotations.Nullable;

/**
 * Drops one CoW table and frees its pins.
 *
 * @param source where pins are looked for when the CoW table is already gone, if known
 */
public record DropSpec(TableName cowTable, @Nullable TableName source) {
  /** The job type that carries this spec. */
  public static final String TYPE = "DROP";
}
