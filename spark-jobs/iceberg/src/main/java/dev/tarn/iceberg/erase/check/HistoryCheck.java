package dev.tarn.iceberg.erase.check;

import com.google.common.collect.Lists;
import dev.tarn.contract.erasure.ErasureResult.BlockerKind;
import dev.tarn.iceberg.convert.cow.CopiedTags;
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
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Sorts the snapshots of one table that hold removed values by what keeps each of them. */
public final class HistoryCheck {
  private static final int MAX_NAMED_SNAPSHOTS = 20;
  private static final String HOLDS =
      "It holds rows or columns that the source's current snapshot lacks, or the bounds of files that are gone and may have held some. ";

  private static final String GC_IS_OFF =
      "The table has gc.enabled=false, so Tarn deletes none of its files. Unset that if nothing else lists them, and erase again.";

  private final TableMetadata table;
  private final Keep keep;
  private final SnapshotAges ages;
  private final Set<Long> mainHistory;
  private final Set<Long> keptForFlink;

  /** The snapshots that are or were on a branch, or were cherry-picked to one. */
  private final Set<Long> published = new HashSet<>();

  private final Set<Long> named = new HashSet<>();
  private final Map<Long, Snapshot> holders = new LinkedHashMap<>();

  public HistoryCheck(TableMetadata table, Predicate<Snapshot> holdsRemoved, Keep keep) {
    this.table = table;
    this.keep = keep;
    this.ages = new SnapshotAges(table);
    this.mainHistory =
        new HashSet<>(SnapshotUtil.ancestorIds(table.currentSnapshot(), table::snapshot));
    table.snapshotLog().forEach(entry -> addWithAncestors(entry.snapshotId(), published));
    this.keptForFlink = WriterProgress.keptForVectors(table);
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch()) {
                addWithAncestors(ref.snapshotId(), published);
              }
              if (!isPin(name, ref)) {
                named.add(ref.snapshotId());
              }
            });
    for (Snapshot snapshot : Lists.reverse(table.snapshots())) {
      originalOf(snapshot).forEach(published::add);
      if (holdsRemoved.test(snapshot)) {
        holders.put(snapshot.snapshotId(), snapshot);
      }
    }
  }

  /**
   * The snapshots to remove, once their pins are released. Their ancestors go too, because a hole
   * in the history would break time travel and incremental reads.
   */
  public Set<Long> due() {
    Set<Long> due = new HashSet<>();
    holders.values().stream()
        .filter(this::mayGo)
        .forEach(holder -> addWithAncestors(holder.snapshotId(), due));
    // Without its cherry-pick, a staged snapshot would look unpublished.
    due.addAll(due.stream().map(table::snapshot).flatMap(this::originalOf).toList());
    due.removeIf(id -> !mayGo(table.snapshot(id)));
    return due;
  }

  /** Whether the table still has its whole history, and that holds no removed value. */
  public boolean hasNeverLostAny() {
    return holders.isEmpty()
        && mainHistory.stream().anyMatch(id -> table.snapshot(id).parentId() == null);
  }

  public boolean isHeadClean() {
    return table.currentSnapshot() == null
        || !holders.containsKey(table.currentSnapshot().snapshotId());
  }

  /** The snapshots that a user's tag or branch keeps, or that wait to be published. */
  public List<Snapshot> keptByUser() {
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
  public List<String> pinsInTheWay() {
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

  /** Leaves the pins in the way, and the current snapshot, to the caller. */
  public Verdict verdict(boolean mayDeleteFiles) {
    Verdict verdict = new Verdict();
    forEachUsersRef(
        (name, ref) -> {
          Instant until = sparedUntil(ref);
          if (verdict.spareUntil(until)) {
            verdict.warn(
                "The %s %s may hold removed values. It is spared until %s, and then blocks an erasure."
                    .formatted(ref.isTag() ? "tag" : "branch", name, until));
          } else {
            verdict.block(
                ref.isTag() ? BlockerKind.TAG : BlockerKind.BRANCH,
                name,
                HOLDS + remedyFor(name, ref) + ", and erase again.");
          }
        });
    Set<Long> withRef =
        table.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
    // A marker lists the same files as its branch's head, which is judged by its ref.
    withRef.addAll(WriterProgress.markersOnTop(table));
    int undeletable = 0;
    for (Snapshot holder : holders.values()) {
      if (!mayDeleteFiles || keptForFlink.contains(holder.snapshotId())) {
        if (undeletable++ < MAX_NAMED_SNAPSHOTS) {
          verdict.block(
              BlockerKind.SNAPSHOT,
              holder.snapshotId(),
              HOLDS + (mayDeleteFiles ? WriterProgress.FLINK_NEEDS_HISTORY : GC_IS_OFF));
        }
      } else if (!verdict.spareUntil(sparedUntil(holder))
          && !withRef.contains(holder.snapshotId())) {
        if (isStaged(holder)) {
          verdict.block(
              BlockerKind.SNAPSHOT,
              holder.snapshotId(),
              HOLDS
                  + "It is staged, and no snapshot shows that it was published. Expire it, after publishing it if that is still due, and erase again.");
        } else {
          verdict.leaveWork();
        }
      }
    }
    return verdict;
  }

  private String remedyFor(String name, SnapshotRef ref) {
    if (CopiedTags.in(table).contains(name)) {
      return "It is a copy of the source's tag %s. Drop the tag on the source".formatted(name);
    }
    return ref.isTag() ? "Drop the tag" : "Drop or replace the branch";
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
        && !keptForFlink.contains(snapshot.snapshotId())
        && !isStaged(snapshot)
        && sparedUntil(snapshot) == null;
  }

  /** A branch counts from where it left main, or its own commits would have it spared for ever. */
  private @Nullable Instant sparedUntil(SnapshotRef ref) {
    Snapshot firstOwn = table.snapshot(ref.snapshotId());
    if (ref.isTag()) {
      return sparedUntil(firstOwn);
    }
    for (Snapshot ancestor : SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot)) {
      if (mainHistory.contains(ancestor.snapshotId())) {
        return holders.containsKey(ancestor.snapshotId())
            ? sparedUntil(ancestor)
            : keep.sparedUntil(Instant.ofEpochMilli(firstOwn.timestampMillis()));
      }
      firstOwn = ancestor;
    }
    return null;
  }

  /** The erasure itself supersedes the current snapshot. */
  private @Nullable Instant sparedUntil(Snapshot snapshot) {
    return keep.sparedUntil(
        snapshot.equals(table.currentSnapshot()) ? keep.start() : ages.supersededAt(snapshot));
  }

  /** It has rows that somebody means to publish, so removing it would lose them. */
  private boolean isStaged(Snapshot snapshot) {
    return summaryValue(snapshot, SnapshotSummary.STAGED_WAP_ID_PROP) != null
        && !published.contains(snapshot.snapshotId());
  }

  /** The snapshot that this one was cherry-picked from, if the table still has it. */
  private Stream<Long> originalOf(Snapshot snapshot) {
    return Stream.ofNullable(summaryValue(snapshot, SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP))
        .map(Long::valueOf)
        .filter(id -> table.snapshot(id) != null);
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
