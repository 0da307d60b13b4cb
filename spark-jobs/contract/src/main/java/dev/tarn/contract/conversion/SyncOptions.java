package dev.tarn.contract.conversion;

import java.time.Duration;

/** How each table of a conversion is synced. {@link ConversionInput} describes the options. */
public record SyncOptions(
    Method method,
    boolean compactSource,
    boolean mergeSmallFiles,
    Duration retain,
    boolean verify,
    boolean dryRun) {
  public static final SyncOptions DEFAULTS =
      new SyncOptions(Method.REGISTER, false, false, Duration.ofHours(24), false, false);

  public SyncOptions {
    if (retain.isNegative()) {
      throw new IllegalArgumentException("Cannot retain snapshots for a negative time");
    }
  }
}
