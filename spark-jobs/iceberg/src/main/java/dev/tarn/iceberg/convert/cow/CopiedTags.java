package dev.tarn.iceberg.convert.cow;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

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

  /** Sets or moves these tags, by their snapshots' ids, and removes others. */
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
    return CowProperties.with(builder.build(), recorded, key -> key.startsWith(PREFIX));
  }
}
