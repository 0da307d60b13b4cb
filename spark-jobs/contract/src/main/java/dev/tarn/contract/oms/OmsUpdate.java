package dev.tarn.contract.oms;

import org.jspecify.annotations.Nullable;

/**
 * One piece of what a driver tells the service for its read routes. With no part at all it only
 * says which store is in the lake.
 *
 * @param key from {@link OmsSpec.Registration}
 * @param lakeId changes when the store is reset, which voids all that was told before
 */
public record OmsUpdate(
    long key,
    String lakeId,
    @Nullable Seen table,
    @Nullable OmsCommit commit,
    @Nullable CaughtUp caughtUp) {

  /**
   * Whether it has no part, and so says that the store in the lake is not the one that the service
   * knows.
   */
  public boolean introduces() {
    return table == null && commit == null && caughtUp == null;
  }

  /** A table that ingest looked at, and what stopped it, if anything. */
  public record Seen(
      String puid,
      String path,
      @Nullable String qualifiedName,
      @Nullable String errorCode,
      @Nullable String error) {
    /** The error code of a table whose log is no longer there. */
    public static final String GONE = "TABLE_GONE";
  }

  /** Every commit with an ingest version in this range has been sent. */
  public record CaughtUp(long after, long through) {}
}
