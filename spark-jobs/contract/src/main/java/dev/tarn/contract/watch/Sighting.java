package dev.tarn.contract.watch;

import dev.tarn.contract.conversion.KnownPair;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One poll of a source, whether or not it found a change.
 *
 * <p>A sync may publish between a poll and its report. So a difference from the CoW table counts
 * only if {@code comparedWith} is still the version that the CoW table shows. Versions of other
 * {@code refs} than the pair's cannot be compared at all.
 *
 * @param age how long before the report the poll began
 * @param sourceVersion null if the source is gone
 * @param refs those that {@code sourceVersion} covers
 * @param comparedWith the {@link PairState#shownVersion} that the watcher knew before the poll
 *     began
 * @param behindSince when the oldest commit was made that {@code comparedWith} lacks. Null if the
 *     two versions are equal, or one is null
 * @param mayBeNew whether a pair is to be made if there is none. False for a table of a whole
 *     schema that the entry passes over
 * @param cowTableGone whether the CoW table was found missing after the watcher learned of {@code
 *     comparedWith}
 */
public record Sighting(
    UUID scheduleId,
    KnownPair pair,
    Duration age,
    @Nullable String sourceVersion,
    Refs refs,
    @Nullable String comparedWith,
    @Nullable Instant behindSince,
    boolean mayBeNew,
    boolean cowTableGone) {
  /** The same sighting, for a report that is sent that much later. */
  public Sighting olderBy(Duration time) {
    return new Sighting(
        scheduleId,
        pair,
        age.plus(time),
        sourceVersion,
        refs,
        comparedWith,
        behindSince,
        mayBeNew,
        cowTableGone);
  }
}
