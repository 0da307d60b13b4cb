package dev.tarn.iceberg.deletes.index;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A segment, with those of its files that are live and that no better segment covers.
 *
 * @param used the places of those files in the segment's list
 */
record Coverage(Segment segment, List<Integer> used) {
  /** A segment is merged into a new one that has this share of its rows, or more. */
  private static final double MERGE_SHARE = 0.25;

  private static final double REWRITE_BELOW = 0.8;
  private static final double DROP_BELOW = 0.5;

  /** Gives each file to one segment of each key, and leaves out the segments that get too few. */
  static List<Coverage> of(List<Segment> segments, Predicate<String> isLive) {
    List<Coverage> live = new ArrayList<>();
    segments.forEach(segment -> live.add(of(segment, file -> isLive.test(file.location()))));
    live.sort(
        Comparator.comparingLong(Coverage::rows).thenComparingDouble(Coverage::share).reversed());
    Map<String, Set<IndexedFile>> covered = new HashMap<>();
    List<Coverage> kept = new ArrayList<>();
    for (Coverage whole : live) {
      Set<IndexedFile> taken =
          covered.computeIfAbsent(whole.segment.reading(), reading -> new HashSet<>());
      Coverage own =
          of(whole.segment, file -> isLive.test(file.location()) && !taken.contains(file));
      if (own.share() >= DROP_BELOW) {
        taken.addAll(own.files());
        kept.add(own);
      }
    }
    return kept;
  }

  /**
   * Picks the segments that a new one with these rows should take in. Segments thus differ in size
   * by a factor of four or more, and each row is written again a logarithmic number of times.
   */
  static List<Coverage> toMerge(List<Coverage> all, long newRows, long maxRows) {
    List<Coverage> merged = new ArrayList<>();
    long rows = newRows;
    for (Coverage one : all.stream().sorted(Comparator.comparingLong(Coverage::rows)).toList()) {
      if ((one.isWasteful() || (double) rows >= MERGE_SHARE * (double) one.rows())
          && rows + one.rows() <= maxRows) {
        merged.add(one);
        rows += one.rows();
      }
    }
    return merged;
  }

  List<IndexedFile> files() {
    return used.stream().map(segment.files()::get).toList();
  }

  long rows() {
    return used.stream().mapToLong(place -> segment.files().get(place).rows()).sum();
  }

  boolean isWasteful() {
    return share() < REWRITE_BELOW;
  }

  private double share() {
    return (double) rows() / (double) Math.max(1, segment.rows());
  }

  private static Coverage of(Segment segment, Predicate<IndexedFile> isUsed) {
    List<Integer> used = new ArrayList<>();
    for (int place = 0; place < segment.files().size(); place++) {
      if (isUsed.test(segment.files().get(place))) {
        used.add(place);
      }
    }
    return new Coverage(segment, used);
  }
}
