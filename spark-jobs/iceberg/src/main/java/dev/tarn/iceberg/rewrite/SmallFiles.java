package dev.tarn.iceberg.rewrite;

import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.util.BinPacking;

/** Chooses the small files to merge, partition by partition. */
final class SmallFiles {
  /** Iceberg's compaction draws the line at the same share of the target size. */
  private static final double SMALL_FILE_RATIO = 0.75;

  /** A copy of this size is cheap to write again in every run. */
  private static final long TINY_BYTES = 4L << 20;

  private static final int OPEN_BINS = 8;

  private SmallFiles() {}

  /** Returns bins of two or more units, each within the target size. */
  static List<List<RewriteUnit>> bins(List<RewriteUnit> units, long target, DeletePolicy deletes) {
    return units.stream()
        .filter(unit -> !unit.selections().isEmpty() && unit.bytes() < target * SMALL_FILE_RATIO)
        .collect(
            Collectors.groupingBy(
                unit -> unit.selections().get(0).file().partition(),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .flatMap(
            small ->
                new BinPacking.ListPacker<RewriteUnit>(target, OPEN_BINS, false)
                    .pack(worthMerging(small, deletes), RewriteUnit::bytes).stream())
        .map(bin -> worthMerging(bin, deletes))
        .filter(bin -> bin.size() > 1)
        .toList();
  }

  /**
   * A copy that could stay is merged only if the result is at least half as large again. So a row
   * is rewritten a few times on its way to the target size, and not in every run.
   */
  private static List<RewriteUnit> worthMerging(List<RewriteUnit> small, DeletePolicy deletes) {
    List<RewriteUnit> settled =
        small.stream()
            .filter(unit -> unit.copy() != null && !deletes.rewrites(unit.rows(), unit.lost()))
            .sorted(Comparator.comparingLong(RewriteUnit::bytes).reversed())
            .toList();
    Set<RewriteUnit> spared = Collections.newSetFromMap(new IdentityHashMap<>());
    long others = small.stream().mapToLong(RewriteUnit::bytes).sum();
    for (RewriteUnit unit : settled) {
      others -= unit.bytes();
      if (unit.bytes() <= Math.max(TINY_BYTES, 2 * others)) {
        break;
      }
      spared.add(unit);
    }
    return small.stream().filter(unit -> !spared.contains(unit)).toList();
  }
}
