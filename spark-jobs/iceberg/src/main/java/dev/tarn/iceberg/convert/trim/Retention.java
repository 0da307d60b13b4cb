package dev.tarn.iceberg.convert.trim;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.iceberg.convert.cow.HeldPins.ParentFiles;
import dev.tarn.iceberg.convert.cow.KeptOptions;
import dev.tarn.iceberg.convert.cow.SnapshotSizes;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.files.Snapshots;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** Decides which snapshots a CoW table keeps. It reads only the table's metadata. */
final class Retention {

  private static final int DEFAULT_SNAPSHOTS = 500;
  private static final int DEFAULT_SIZE_FACTOR = 10;

  /** Running queries may still read a snapshot for this long, so the default limits spare it. */
  private static final Duration ALWAYS_KEPT = Duration.ofMinutes(15);

  private final TableMetadata table;
  private final Map<Long, Long> supersededAt = new HashMap<>();
  private final long now = System.currentTimeMillis();

  private Retention(TableMetadata table) {
    this.table = table;
    List<HistoryEntry> log = table.snapshotLog();
    for (int i = 1; i < log.size(); i++) {
      supersededAt.put(log.get(i - 1).snapshotId(), log.get(i).timestampMillis());
    }
  }

  /** With {@code refsOnly}, it keeps only the snapshots that a ref names. */
  static Set<Long> idsToKeep(TableMetadata table, KeptOptions options, boolean refsOnly) {
    Set<Long> inUse = new HashSet<>();
    table.refs().values().stream().map(SnapshotRef::snapshotId).forEach(inUse::add);
    if (!refsOnly) {
      new Retention(table).superseded(options).forEach(kept -> inUse.add(kept.snapshotId()));
    }
    // A snapshot that somebody else committed relies on the pins of its nearest ancestor by Tarn.
    Set<Long> kept = new HashSet<>();
    for (long id : inUse) {
      for (Snapshot ancestor : SnapshotUtil.ancestorsOf(id, table::snapshot)) {
        if (!kept.add(ancestor.snapshotId()) || SyncMarker.of(ancestor) != null) {
          break;
        }
      }
    }
    return kept;
  }

  private List<Snapshot> superseded(KeptOptions options) {
    Duration retain = options.retainOrDefault();
    List<Snapshot> newestFirst =
        table.snapshots().stream()
            .filter(
                snapshot ->
                    !snapshot.equals(table.currentSnapshot()) && !Snapshots.isForTag(snapshot))
            .filter(snapshot -> wasCurrentWithin(retain, snapshot))
            .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).reversed())
            .limit(requireNonNullElse(options.retainCount(), Integer.MAX_VALUE))
            .toList();
    return options.retain() == null
            && options.retainCount() == null
            && table.currentSnapshot() != null
        ? withinDefaultBounds(newestFirst)
        : newestFirst;
  }

  /** Consecutive snapshots take the bytes of the oldest, plus what each later one added. */
  private List<Snapshot> withinDefaultBounds(List<Snapshot> newestFirst) {
    Snapshot current = table.currentSnapshot();
    long maxBytes = DEFAULT_SIZE_FACTOR * sizeOf(current);
    long addedLater = addedBy(current);
    boolean fits = true;
    List<Snapshot> kept = new ArrayList<>();
    for (Snapshot snapshot : newestFirst) {
      fits &= kept.size() + 1 < DEFAULT_SNAPSHOTS && ownBytesOf(snapshot) + addedLater <= maxBytes;
      if (fits || wasCurrentWithin(ALWAYS_KEPT, snapshot)) {
        kept.add(snapshot);
      }
      addedLater += addedBy(snapshot);
    }
    return kept;
  }

  private boolean wasCurrentWithin(Duration time, Snapshot snapshot) {
    long since = supersededAt.getOrDefault(snapshot.snapshotId(), snapshot.timestampMillis());
    return now - since < time.toMillis();
  }

  /** Returns the size of its data files, delete files and manifests, shared or not. */
  private static long sizeOf(Snapshot snapshot) {
    SyncMarker marker = SyncMarker.of(snapshot);
    SnapshotSizes sizes = SnapshotSizes.of(snapshot);
    long manifests = marker == null || sizes == null ? 0 : sizes.own() - marker.extraBytes();
    return Snapshots.totalBytes(snapshot) + manifests;
  }

  private static long ownBytesOf(Snapshot snapshot) {
    SnapshotSizes sizes = SnapshotSizes.of(snapshot);
    return sizes == null ? Snapshots.totalBytes(snapshot) : sizes.own();
  }

  /** Includes the source files that only its parent's pins still keep. */
  private static long addedBy(Snapshot snapshot) {
    SyncMarker marker = SyncMarker.of(snapshot);
    SnapshotSizes sizes = SnapshotSizes.of(snapshot);
    return marker == null || sizes == null
        ? Snapshots.summaryValue(snapshot, SnapshotSummary.ADDED_FILE_SIZE_PROP)
        : sizes.added()
            + (marker.pins().parent() instanceof ParentFiles.Dropped dropped ? dropped.bytes() : 0);
  }
}
