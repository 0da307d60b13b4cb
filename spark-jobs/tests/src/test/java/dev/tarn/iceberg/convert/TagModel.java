package dev.tarn.iceberg.convert;

import static java.lang.Integer.parseInt;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.statistics.Statistics;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** The tags of a source that its CoW tables copy, and where each CoW table last had them. */
final class TagModel {
  static final String PREFIX = "eod";

  private final Map<String, Long> onSource = new HashMap<>();
  private final Map<UUID, Map<String, Long>> lastSeen = new HashMap<>();
  private final Map<UUID, Map<String, Set<Integer>>> lastOmitted = new HashMap<>();

  /** Sets, moves or removes one of three tags. The snapshots are in the order of their commits. */
  void change(Table source, List<Long> snapshots, Random choice) {
    String tag = PREFIX + choice.nextInt(3);
    ManageSnapshots change = source.manageSnapshots();
    if (onSource.containsKey(tag) && choice.nextBoolean()) {
      onSource.remove(tag);
      change.removeTag(tag).commit();
    } else if (!snapshots.isEmpty()) {
      long id =
          snapshots.get(
              choice.nextInt(3) == 0 ? snapshots.size() - 1 : choice.nextInt(snapshots.size()));
      (onSource.put(tag, id) == null ? change.createTag(tag, id) : change.replaceTag(tag, id))
          .commit();
    }
  }

  void removeAll(Table source) {
    onSource.keySet().forEach(tag -> source.manageSnapshots().removeTag(tag).commit());
    onSource.clear();
  }

  /**
   * After a whole sync, each tag is as on the source. After any other step, it may also be where it
   * was, or be missing if it showed a column that is now left out.
   *
   * @param assertSameRows takes a snapshot of the CoW table, and one of the source
   */
  void check(Table cow, boolean synced, BiConsumer<Long, Long> assertSameRows) {
    Map<String, Long> now = new HashMap<>();
    cow.refs().forEach((name, ref) -> now.put(name, ref.snapshotId()));
    now.keySet().removeIf(name -> !name.startsWith(PREFIX));
    Map<String, Long> before = lastSeen.getOrDefault(cow.uuid(), Map.of());
    Map<String, Set<Integer>> omittedBefore = lastOmitted.getOrDefault(cow.uuid(), Map.of());
    Set<Integer> omitted = omittedBy(cow.currentSnapshot());
    Set<String> names = new HashSet<>(onSource.keySet());
    names.addAll(now.keySet());
    for (String name : names) {
      Long id = now.get(name);
      if (synced
          || (id == null
              ? before.containsKey(name)
                  && omittedBefore.get(name).containsAll(omitted)
                  && !lostHistory(cow, before.get(name))
              : !id.equals(before.get(name)))) {
        assertThat(id).as("the tag %s of %s", name, cow).isNotNull();
        assertThat(onSource).as("the source of %s", cow).containsKey(name);
        assertSameRows.accept(id, onSource.get(name));
        Statistics.label("tags")
            .collect(SnapshotUtil.isAncestorOf(cow, id) ? "on main" : "off main");
      }
    }
    lastSeen.put(cow.uuid(), now);
    Map<String, Set<Integer>> omittedNow = new HashMap<>();
    now.forEach((name, id) -> omittedNow.put(name, omittedBy(cow.snapshot(id))));
    lastOmitted.put(cow.uuid(), omittedNow);
  }

  /** The ids of the source's fields that the snapshot leaves out. */
  private static Set<Integer> omittedBy(Snapshot snapshot) {
    String ranges =
        snapshot == null ? "" : snapshot.summary().getOrDefault("tarn.omitted-field-ids", "");
    return Pattern.compile("(\\d+)-(\\d+)")
        .matcher(ranges)
        .results()
        .flatMap(
            range ->
                IntStream.rangeClosed(parseInt(range.group(1)), parseInt(range.group(2))).boxed())
        .collect(Collectors.toSet());
  }

  /** A clash of partition fields takes all snapshots, and their tags with them. */
  private static boolean lostHistory(Table cow, long tagged) {
    return cow.snapshot(tagged) == null && SnapshotUtil.currentAncestorIds(cow).size() == 1;
  }
}
