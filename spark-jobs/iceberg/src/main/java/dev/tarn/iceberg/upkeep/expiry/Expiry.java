package dev.tarn.iceberg.upkeep.expiry;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Expires the old snapshots of a table that Tarn did not make. Iceberg's own expiry would also
 * remove refs that are past their maximum age, and what streaming writers need to restart.
 */
public final class Expiry {
  private final LakeCatalog catalog;
  private final LoadedTable table;

  public Expiry(LakeCatalog catalog, LoadedTable table) {
    this.catalog = catalog;
    this.table = table;
  }

  /** Whether the table lets anybody delete the files that it no longer lists. */
  public static boolean isAllowed(TableMetadata table) {
    return table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }

  /**
   * Expires the snapshots that were superseded at or before the cutoff, and deletes the files that
   * only they list.
   */
  public Expired run(Instant cutoff, boolean dryRun) {
    LoadedTable now = catalog.reload(table);
    if (!isAllowed(now.metadata())) {
      return new Expired(0, 0, "No snapshot was expired, because it has gc.enabled=false.");
    }
    Set<Long> due = dueBy(cutoff, now.metadata());
    String note =
        due.removeAll(WriterProgress.keptForVectors(now.metadata()))
            ? "Its history was kept. " + WriterProgress.FLINK_NEEDS_HISTORY
            : null;
    if (dryRun) {
      return new Expired(due.size(), 0, note);
    }
    WriterProgress.carryPast(due, catalog, now);
    SnapshotRemoval removal =
        new SnapshotRemoval(catalog, now, WriterProgress::needed, file -> true);
    int snapshots = removal.commit(due, Set.of());
    return new Expired(snapshots, removal.deleteFiles(List.of()), note);
  }

  private static Set<Long> dueBy(Instant cutoff, TableMetadata table) {
    SnapshotAges ages = new SnapshotAges(table);
    Set<Long> old = new HashSet<>();
    table.snapshots().stream()
        .filter(snapshot -> !ages.supersededAt(snapshot).isAfter(cutoff))
        .forEach(snapshot -> old.add(snapshot.snapshotId()));
    Set<Long> due = new HashSet<>(old);
    for (SnapshotRef ref : table.refs().values()) {
      due.remove(ref.snapshotId());
      if (ref.isBranch()) {
        keptBy(ref, old, table).forEach(kept -> due.remove(kept.snapshotId()));
      }
    }
    due.removeAll(WriterProgress.markersOnTop(table));
    due.removeAll(WriterProgress.keptForFastForward(table));
    return due;
  }

  /** A branch loses history only from its old end, and keeps what its own settings ask for. */
  private static List<Snapshot> keptBy(SnapshotRef branch, Set<Long> old, TableMetadata table) {
    List<Snapshot> history =
        Lists.newArrayList(SnapshotUtil.ancestorsOf(branch.snapshotId(), table::snapshot));
    int count =
        requireNonNullElse(
            branch.minSnapshotsToKeep(),
            table.propertyAsInt(
                TableProperties.MIN_SNAPSHOTS_TO_KEEP,
                TableProperties.MIN_SNAPSHOTS_TO_KEEP_DEFAULT));
    Long maxAge = branch.maxSnapshotAgeMs();
    long now = System.currentTimeMillis();
    for (int i = count; i < history.size(); i++) {
      Snapshot snapshot = history.get(i);
      if (!old.contains(snapshot.snapshotId())
          || (maxAge != null && now - snapshot.timestampMillis() < maxAge)) {
        count = i + 1;
      }
    }
    return history.subList(0, Math.min(count, history.size()));
  }
}
