package dev.tarn.contract.watch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The service's answer to a {@link Sighting}.
 *
 * @param shownVersion the version of the source that the CoW table shows; null if none is known
 * @param shownSnapshotId the source's snapshot in that version
 * @param refs those that the version covers
 * @param freshness null if the schedule has no such pair
 * @param refusal why the schedule cannot sync this table, as a whole message
 */
public record PairState(
    @Nullable String shownVersion,
    @Nullable String shownSnapshotId,
    Refs refs,
    @Nullable Duration freshness,
    @Nullable String refusal) {
  public static final PairState NO_PAIR = new PairState(null, null, Refs.MAIN, null, null);

  public static PairState refused(String reason) {
    return new PairState(null, null, Refs.MAIN, null, reason);
  }
}
