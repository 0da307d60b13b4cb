package dev.tarn.iceberg.rewrite;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Hands finished copies from a run that does not publish them to one that does. */
public interface CopyJournal {
  /** Returns, by key, those of the copies that earlier runs have made. */
  Map<String, Receipt> adopt(Set<String> keys);

  /**
   * Runs the copying, and returns its result.
   *
   * @param finished gives the copies that were finished since it was last called, on any thread
   */
  <T> T record(Supplier<List<Receipt>> finished, Supplier<T> copying);
}
