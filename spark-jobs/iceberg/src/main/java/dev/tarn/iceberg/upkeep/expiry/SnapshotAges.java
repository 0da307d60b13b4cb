package dev.tarn.iceberg.upkeep.expiry;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Tells until when each snapshot was current. A reader may have started on it until then. */
public final class SnapshotAges {
  private final Map<Long, Long> supersededAt = new HashMap<>();

  public SnapshotAges(TableMetadata table) {
    // The log covers only the main branch, but it also has rollbacks.
    List<HistoryEntry> log = table.snapshotLog();
    for (int i = 1; i < log.size(); i++) {
      supersededAt.merge(log.get(i - 1).snapshotId(), log.get(i).timestampMillis(), Math::max);
    }
    for (Snapshot child : table.snapshots()) {
      if (child.parentId() != null) {
        supersededAt.merge(child.parentId(), child.timestampMillis(), Math::max);
      }
    }
  }

  /** For a snapshot that nothing has followed, this is when it was committed. */
  public Instant supersededAt(Snapshot snapshot) {
    return Instant.ofEpochMilli(
        Math.max(snapshot.timestampMillis(), supersededAt.getOrDefault(snapshot.snapshotId(), 0L)));
  }
}
