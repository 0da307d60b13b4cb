package dev.tarn.iceberg.convert.cow;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a CoW snapshot keeps in its table's folder, as its summary records them.
 *
 * @param own the size of its data files, delete files, manifests and manifest list
 * @param added the part of {@code own} that its parent does not list
 * @param ledger the size of its ledger's files, which only the newest snapshot keeps
 */
public record SnapshotSizes(long own, long added, long ledger) {
  private static final String KEY = "tarn.sizes";

  /** Returns null if the summary has no sizes. */
  public static @Nullable SnapshotSizes of(@Nullable Snapshot snapshot) {
    String stored =
        snapshot == null || snapshot.summary() == null ? null : snapshot.summary().get(KEY);
    if (stored == null) {
      return null;
    }
    long[] sizes = Stream.of(stored.split(",", -1)).mapToLong(Long::parseLong).toArray();
    return new SnapshotSizes(sizes[0], sizes[1], sizes[2]);
  }

  public Map<String, String> toSummary() {
    return Map.of(KEY, own + "," + added + "," + ledger);
  }
}
