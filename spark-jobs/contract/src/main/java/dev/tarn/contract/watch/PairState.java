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
 * @param undecided whether a job has yet to find out if it can. The other fields then say nothing
 */
public record PairState(
    @Nullable String shownVersion,
    @Nullable String shownSnapshotId,
    Refs refs,
    @Nullable Duration freshness,
    @Nullable String refusal,
    boolean undecided) {
  public static final PairState NO_PAIR = new PairState(null, null, Refs.MAIN, null, null, false);
  public static final PairState UNDECIDED = new PairState(null, null, Refs.MAIN, null, null, true);

  public static PairState of(
      @Nullable String shownVersion,
      @Nullable String shownSnapshotId,
      Refs refs,
      @Nullable Duration freshness) {
    return new PairState(shownVersion, shownSnapshotId, refs, freshness, null, false);
  }

  public static PairState refused(String reason) {
    return new PairState(null, null, Refs.MAIN, null, reason, false);
  }
}
