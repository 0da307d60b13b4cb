package dev.tarn.iceberg.erase;

import com.google.common.collect.Lists;
import dev.tarn.contract.erasure.ErasureResult.BlockerKind;
import dev.tarn.iceberg.convert.register.Pins;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.upkeep.expiry.SnapshotAges;
import dev.tarn.iceberg.upkeep.expiry.WriterProgress;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Sorts the snapshots of one table that hold removed values by what keeps each of them. */
final class HistoryCheck {
  private static final int MAX_NAMED_SNAPSHOTS = 20;
  private static final String HOLDS =
      "It holds rows or columns that the source's current snapshot lacks, or the bounds of files that are gone and may have held some. ";

  private final TableMetadata table;
  private final Keep keep;
  private final SnapshotAges ages;
  private final Set<Long> mainHistory;
  private final Set<Long> everOnMain = new HashSet<>();
  private final Set<Long> cherryPicked = new HashSet<>();
  private final Set<Long> onBranches = new HashSet<>();
  private final Set<Long> named = new HashSet<>();
  private final Map<Long, Snapshot> holders = new LinkedHashMap<>();

  HistoryCheck(TableMetadata table, Predicate<Snapshot> holdsRemoved, Keep keep) {
    this.table = table;
    this.keep = keep;
    this.ages = new SnapshotAges(table);
    this.mainHistory =
        new HashSet<>(SnapshotUtil.ancestorIds(table.currentSnapshot(), table::snapshot));
    table.snapshotLog().forEach(entry -> addWithAncestors(entry.snapshotId(), everOnMain));
    everOnMain.addAll(mainHistory);
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch()) {
                addWithAncestors(ref.snapshotId(), onBranches);
              }
              if (!isPin(name, ref)) {
                named.add(ref.snapshotId());
              }
            });
    for (Snapshot snapshot : Lists.reverse(table.snapshots())) {
      Stream.ofNullable(summaryValue(snapshot, SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP))
          .map(Long::valueOf)
          .forEach(cherryPicked::add);
      if (holdsRemoved.test(snapshot)) {
        holders.put(snapshot.snapshotId(), snapshot);
      }
    }
  }

  /**
   * The snapshots to remove, once their pins are released. Their ancestors go too, because a hole
   * in the history would break time travel and incremental reads.
   */
  Set<Long> due() {
    Set<Long> due = new HashSet<>();
    holders.values().stream()
        .filter(this::mayGo)
        .forEach(holder -> addWithAncestors(holder.snapshotId(), due));
    due.removeIf(id -> !mayGo(table.snapshot(id)));
    return due;
  }

  boolean isHeadClean() {
    return table.currentSnapshot() == null
        || !holders.containsKey(table.currentSnapshot().snapshotId());
  }

  /** The snapshots that a user's tag or branch keeps, or that wait to be published. */
  List<Snapshot> keptByUser() {
    Set<Snapshot> kept = new LinkedHashSet<>();
    forEachUsersRef(
        (name, ref) -> {
          if (sparedUntil(ref) == null) {
            kept.add(table.snapshot(ref.snapshotId()));
          }
        });
    holders.values().stream()
        .filter(holder -> isStaged(holder) && sparedUntil(holder) == null)
        .forEach(kept::add);
    return List.copyOf(kept);
  }

  /** The pins whose snapshots hold removed values, and are older than what is spared. */
  List<String> pinsInTheWay() {
    return table.refs().entrySet().stream()
        .filter(
            ref ->
                isPin(ref.getKey(), ref.getValue())
                    && holders.containsKey(ref.getValue().snapshotId()))
        .filter(ref -> sparedUntil(ref.getValue()) == null)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /**
   * Returns the appends beneath this snapshot that were certainly never on the main branch, so that
   * their rows were not removed from it. That shows only while main has its history since the fork.
   */
  List<Snapshot> unpublishedAppends(Snapshot snapshot) {
    List<HistoryEntry> log = table.snapshotLog();
    if (forkOf(snapshot.snapshotId()) == null || log.isEmpty()) {
      return List.of();
    }
    return ancestorsOf(snapshot.snapshotId())
        .takeWhile(own -> !everOnMain.contains(own.snapshotId()))
        .filter(
            own ->
                DataOperations.APPEND.equals(own.operation())
                    && !cherryPicked.contains(own.snapshotId()))
        .filter(own -> own.timestampMillis() >= log.get(0).timestampMillis())
        .toList();
  }

  /** Leaves the pins in the way, and the current snapshot, to the caller. */
  Verdict verdict(boolean mayDeleteFiles) {
    Verdict verdict = new Verdict();
    forEachUsersRef(
        (name, ref) -> {
          if (!verdict.spareUntil(sparedUntil(ref))) {
            verdict.block(
                ref.isTag() ? BlockerKind.TAG : BlockerKind.BRANCH,
                name,
                HOLDS
                    + (ref.isTag() ? "Drop the tag" : "Drop or replace the branch")
                    + ", and erase again.");
          }
        });
    Set<Long> withRef =
        table.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
    // A marker lists the same files as its branch's head, which is judged by its ref.
    withRef.addAll(WriterProgress.markersOnTop(table));
    int undeletable = 0;
    for (Snapshot holder : holders.values()) {
      if (!mayDeleteFiles) {
        if (undeletable++ < MAX_NAMED_SNAPSHOTS) {
          verdict.block(
              BlockerKind.SNAPSHOT,
              holder.snapshotId(),
              HOLDS
                  + "The table has gc.enabled=false, so Tarn deletes none of its files. Unset that if nothing else lists them, and erase again.");
        }
      } else if (!verdict.spareUntil(sparedUntil(holder))
          && !withRef.contains(holder.snapshotId())) {
        if (isStaged(holder)) {
          verdict.block(
              BlockerKind.SNAPSHOT,
              holder.snapshotId(),
              HOLDS
                  + "It is staged, and has not been published. Publish it or expire it, and erase again.");
        } else {
          verdict.leaveWork();
        }
      }
    }
    return verdict;
  }

  /** Visits the user's refs, other than main, whose snapshots hold removed values. */
  private void forEachUsersRef(BiConsumer<String, SnapshotRef> action) {
    new TreeMap<>(table.refs())
        .forEach(
            (name, ref) -> {
              if (!name.equals(SnapshotRef.MAIN_BRANCH)
                  && !isPin(name, ref)
                  && holders.containsKey(ref.snapshotId())) {
                action.accept(name, ref);
              }
            });
  }

  private boolean mayGo(Snapshot snapshot) {
    return !named.contains(snapshot.snapshotId())
        && !isStaged(snapshot)
        && sparedUntil(snapshot) == null;
  }

  /** A branch counts from where it left main, or its own commits would have it spared for ever. */
  private @Nullable Instant sparedUntil(SnapshotRef ref) {
    Snapshot snapshot = ref.isTag() ? table.snapshot(ref.snapshotId()) : forkOf(ref.snapshotId());
    return snapshot == null ? null : sparedUntil(snapshot);
  }

  /** The erasure itself supersedes the current snapshot. */
  private @Nullable Instant sparedUntil(Snapshot snapshot) {
    return keep.sparedUntil(
        snapshot.equals(table.currentSnapshot()) ? keep.start() : ages.supersededAt(snapshot));
  }

  private @Nullable Snapshot forkOf(long id) {
    return ancestorsOf(id)
        .filter(ancestor -> mainHistory.contains(ancestor.snapshotId()))
        .findFirst()
        .orElse(null);
  }

  /** It has rows that somebody means to publish, so removing it would lose them. */
  private boolean isStaged(Snapshot snapshot) {
    long id = snapshot.snapshotId();
    return summaryValue(snapshot, SnapshotSummary.STAGED_WAP_ID_PROP) != null
        && !everOnMain.contains(id)
        && !onBranches.contains(id)
        && !cherryPicked.contains(id);
  }

  /** Starts with the snapshot itself. */
  private Stream<Snapshot> ancestorsOf(long id) {
    return StreamSupport.stream(SnapshotUtil.ancestorsOf(id, table::snapshot).spliterator(), false);
  }

  private void addWithAncestors(long id, Set<Long> ids) {
    Snapshot snapshot = table.snapshot(id);
    while (snapshot != null && ids.add(snapshot.snapshotId())) {
      snapshot = Snapshots.parentOf(snapshot, table);
    }
  }

  private static boolean isPin(String name, SnapshotRef ref) {
    return ref.isTag() && Pins.isPin(name);
  }

  private static @Nullable String summaryValue(Snapshot snapshot, String key) {
    return snapshot.summary() == null ? null : snapshot.summary().get(key);
  }
}
