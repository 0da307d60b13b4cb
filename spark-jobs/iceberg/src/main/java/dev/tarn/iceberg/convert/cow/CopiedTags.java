package dev.tarn.iceberg.convert.cow;

import dev.tarn.iceberg.table.files.Snapshots;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * The tags that Tarn set on a CoW table. A property records each, so that a user's own tags are
 * never taken for them.
 */
public final class CopiedTags {
  private static final String PREFIX = "tarn.tag.";

  private CopiedTags() {}

  /** A tag that somebody has moved is theirs from then on. */
  public static SortedSet<String> in(TableMetadata cow) {
    SortedSet<String> names = new TreeSet<>();
    cow.refs()
        .forEach(
            (name, ref) -> {
              if (ref.isTag()
                  && String.valueOf(ref.snapshotId()).equals(cow.properties().get(PREFIX + name))) {
                names.add(name);
              }
            });
    return names;
  }

  /**
   * Sets or moves these tags, by their snapshots' ids, and removes others. The caller deletes the
   * files of snapshots that go with them.
   */
  public static TableMetadata change(
      TableMetadata cow, Map<String, Long> set, Set<String> removed) {
    TableMetadata.Builder builder = TableMetadata.buildFrom(cow);
    Map<String, String> recorded = new HashMap<>();
    for (String name : in(cow)) {
      if (removed.contains(name)) {
        builder.removeRef(name);
      } else {
        recorded.put(PREFIX + name, String.valueOf(cow.ref(name).snapshotId()));
      }
    }
    set.forEach(
        (name, id) -> {
          builder.setRef(name, SnapshotRef.tagBuilder(id).build());
          recorded.put(PREFIX + name, id.toString());
        });
    return CowProperties.with(
        withoutStranded(cow, builder.build()), recorded, key -> key.startsWith(PREFIX));
  }

  /**
   * Removes the snapshots of main's past that only a tag kept. Iceberg before 1.10 would expire
   * such a one as if it was rolled back, and delete files that main still lists.
   */
  private static TableMetadata withoutStranded(TableMetadata before, TableMetadata after) {
    Set<Long> stranded = new HashSet<>();
    for (String name : in(before)) {
      Snapshot left = before.snapshot(before.ref(name).snapshotId());
      if (!before.ref(name).equals(after.ref(name)) && !Snapshots.isForTag(left)) {
        stranded.add(left.snapshotId());
      }
    }
    if (stranded.isEmpty()) {
      return after;
    }
    after
        .refs()
        .values()
        .forEach(
            ref ->
                stranded.removeAll(
                    ref.isTag()
                        ? List.of(ref.snapshotId())
                        : SnapshotUtil.ancestorIds(
                            after.snapshot(ref.snapshotId()), after::snapshot)));
    return TableMetadata.buildFrom(after).removeSnapshots(stranded).build();
  }
}
