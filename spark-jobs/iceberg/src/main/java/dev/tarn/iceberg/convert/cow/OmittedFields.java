package dev.tarn.iceberg.convert.cow;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The key in a snapshot's summary that lists the source's fields which none of its files stores.
 * Its schema does not tell, because a file keeps a column that was dropped.
 */
final class OmittedFields {
  private static final String KEY = "tarn.omitted-field-ids";
  private static final String NO_IDS = "none";

  private OmittedFields() {}

  /** Writes the ids as ranges, such as "2-2,5-9". */
  static Map<String, String> toSummary(Set<Integer> ids) {
    List<String> ranges = new ArrayList<>();
    for (int first : ids.stream().filter(id -> !ids.contains(id - 1)).sorted().toList()) {
      int last = first;
      while (ids.contains(last + 1)) {
        last++;
      }
      ranges.add(first + "-" + last);
    }
    return Map.of(KEY, ranges.isEmpty() ? NO_IDS : String.join(",", ranges));
  }

  /** Returns null unless a sync published the snapshot with a list of columns that left any out. */
  static @Nullable Set<Integer> of(@Nullable Snapshot snapshot) {
    String stored =
        snapshot == null || snapshot.summary() == null ? null : snapshot.summary().get(KEY);
    if (stored == null) {
      return null;
    }
    Set<Integer> ids = new HashSet<>();
    for (String range : stored.equals(NO_IDS) ? new String[0] : stored.split(",", -1)) {
      String[] ends = range.split("-", 2);
      IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[1])).forEach(ids::add);
    }
    return ids;
  }
}
