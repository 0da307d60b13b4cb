package dev.tarn.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.input.Sizes;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.upkeep.commit.LiveFiles;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Admits work for as long as its predicted size fits in maxBytes. */
final class Budget {

  /** Room for a copy that turns out larger than predicted. */
  private static final double MARGIN = 1.25;

  private final Map<String, ListedDelete> vectors = new HashMap<>();
  private final Set<String> movedPuffins = new HashSet<>();
  private long left;
  private long leastRefused = Long.MAX_VALUE;

  Budget(long maxBytes, LiveFiles live) {
    this.left = (long) ((double) maxBytes / MARGIN);
    live.deletes().stream()
        .filter(ListedDelete::isVector)
        .forEach(vector -> vectors.put(requireNonNull(vector.dataFile()), vector));
  }

  long left() {
    return left;
  }

  /** Takes nothing. Work that does not fit counts as refused. */
  boolean couldHold(long bytes) {
    if (bytes > left) {
      leastRefused = Math.min(leastRefused, bytes);
    }
    return bytes <= left;
  }

  /**
   * Takes the bytes of a change to these files, if they fit. The first change to a vector also pays
   * for the others in its Puffin file, which are written again.
   */
  boolean admits(List<SourceFile> files, long bytes) {
    Map<String, Long> puffins = new HashMap<>();
    for (SourceFile file : files) {
      ListedDelete vector = vectors.get(file.location());
      if (vector != null && !movedPuffins.contains(vector.location())) {
        puffins.put(vector.location(), vector.entry().fileSizeInBytes());
      }
    }
    long cost = bytes + puffins.values().stream().mapToLong(Long::longValue).sum();
    if (!couldHold(cost)) {
      return false;
    }
    left -= cost;
    movedPuffins.addAll(puffins.keySet());
    return true;
  }

  /** Says what was refused, or returns null if nothing was. */
  @Nullable String shortfall() {
    return leastRefused == Long.MAX_VALUE
        ? null
        : "Some work waits, because it would exceed maxBytes. The smallest step that is left needs a bound of about %s, with its margin."
            .formatted(Sizes.format((long) ((double) leastRefused * MARGIN)));
  }
}
