package dev.tarn.iceberg.deletes.index;

import java.util.Set;

/**
 * What one run may do with a key index.
 *
 * @param startsAnew whether it may use nothing of what is there
 * @param prefix of the names of the files that it writes
 * @param hidden the fields of which the index may hold nothing
 */
public record IndexRules(boolean startsAnew, String prefix, Set<Integer> hidden, Growth growth) {
  /**
   * Decides whether a search is worth indexing the files that the index lacks. Each file counts as
   * 16,384 rows more than it has, for opening it.
   */
  public interface Growth {
    boolean isWorthIt(long deletedKeys, long rows);
  }

  public IndexRules withoutGrowth() {
    return new IndexRules(startsAnew, prefix, hidden, (deletedKeys, rows) -> false);
  }
}
