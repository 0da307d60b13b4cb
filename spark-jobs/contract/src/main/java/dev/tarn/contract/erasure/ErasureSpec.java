package dev.tarn.contract.erasure;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.upkeep.TableSelection;
import java.time.Duration;
import java.util.List;

/**
 * Removes from storage what the current snapshots of some sources no longer have, in them and in
 * their CoW tables.
 *
 * @param keep how much of the newest history is spared
 * @param knownPairs the listed pairs of these sources, also those outside the job's scopes. The
 *     service adds them when an attempt starts
 */
public record ErasureSpec(
    TableSelection sources, Duration keep, boolean dryRun, List<KnownPair> knownPairs) {

  /** The job type that carries this spec. */
  public static final String TYPE = "ERASURE";

  public ErasureSpec {
    knownPairs = List.copyOf(knownPairs);
  }

  public ErasureSpec withKnownPairs(List<KnownPair> known) {
    return new ErasureSpec(sources, keep, dryRun, known);
  }
}
