package dev.tarn.iceberg.upkeep;

import dev.tarn.iceberg.rewrite.DeletePolicy;
import java.util.Set;

/**
 * What upkeep is to make of one table.
 *
 * @param isRoutine whether it also merges small files, and builds a key index
 * @param alsoRewrite the locations of data files to rewrite even if they have lost no row. A copy
 *     has only the columns of the current schema
 * @param maxBytes the most that may be written
 */
public record UpkeepGoal(
    DeletePolicy deletes, boolean isRoutine, Set<String> alsoRewrite, long maxBytes) {

  public UpkeepGoal {
    alsoRewrite = Set.copyOf(alsoRewrite);
  }

  /** All of upkeep, with no bound. */
  public static UpkeepGoal of(DeletePolicy deletes) {
    return new UpkeepGoal(deletes, true, Set.of(), Long.MAX_VALUE);
  }

  /** Rewrites these files and each that has lost a row, and merges nothing. */
  public static UpkeepGoal erasing(Set<String> alsoRewrite) {
    return new UpkeepGoal(DeletePolicy.DEFAULT, false, alsoRewrite, Long.MAX_VALUE);
  }

  UpkeepGoal within(long bytes) {
    return new UpkeepGoal(deletes, isRoutine, alsoRewrite, bytes);
  }
}
