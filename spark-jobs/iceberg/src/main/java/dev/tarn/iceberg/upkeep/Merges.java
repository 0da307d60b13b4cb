package dev.tarn.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.upkeep.commit.Partition;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.util.BinPacking;

/** Chooses the small files to merge, partition by partition. */
final class Merges {

  /** Iceberg's compaction draws the line at the same share of the target size. */
  private static final double SMALL_FILE_RATIO = 0.75;

  /** A larger file costs a reader little more to open than to read, so merging gains little. */
  private static final long MAX_SMALL_BYTES = 16L << 20;

  private Merges() {}

  /**
   * A data file, by the rows that it still has.
   *
   * @param bytes about what those rows take
   * @param isDue whether it is rewritten even if it is not merged
   */
  record Candidate(ListedFile file, long rows, long bytes, boolean isDue) {}

  static boolean isSmall(long bytes, long targetBytes) {
    return bytes < Math.min(MAX_SMALL_BYTES, (long) (targetBytes * SMALL_FILE_RATIO));
  }

  /** Returns bins of two or more small files, each of at most {@code maxBytes}. */
  static List<List<Candidate>> bins(List<Candidate> small, long maxBytes) {
    return small.stream()
        .sorted(Comparator.comparing(one -> requireNonNull(one.file().sequence())))
        .collect(
            Collectors.groupingBy(
                one -> Partition.of(one.file()), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(
            alike ->
                new BinPacking.ListPacker<Candidate>(maxBytes, 1, false)
                    .pack(worthMerging(alike), Candidate::bytes).stream())
        .map(Merges::worthMerging)
        .filter(bin -> bin.size() > 1)
        .toList();
  }

  /**
   * A file that could stay is merged only if the others add at least half its rows. So a row is
   * rewritten a few times until its file is no longer small, and not in every run.
   */
  private static List<Candidate> worthMerging(List<Candidate> small) {
    Set<String> spared = new HashSet<>();
    long others = small.stream().mapToLong(Candidate::rows).sum();
    for (Candidate largest :
        small.stream()
            .filter(one -> !one.isDue())
            .sorted(Comparator.comparingLong(Candidate::rows).reversed())
            .toList()) {
      others -= largest.rows();
      if (largest.rows() <= 2 * others) {
        break;
      }
      spared.add(largest.file().location());
    }
    return small.stream().filter(one -> !spared.contains(one.file().location())).toList();
  }
}
