package dev.tarn.iceberg.upkeep.expiry;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What streaming writers need to restart. Flink, Kafka Connect and Spark each record their progress
 * in the summaries of their snapshots, and find it by walking from a branch's head through the
 * parents. So it is lost with that snapshot, or with any between. Before that happens, an empty
 * snapshot on top of the branch repeats it.
 */
public final class WriterProgress {
  /** Why {@link #keptForVectors} keeps a history. */
  public static final String FLINK_NEEDS_HISTORY =
      "Flink upserts into it on format 3, and could commit no deletion vector once its first snapshot had expired. This holds until 30 days after Flink's last upsert, or until you expire that snapshot yourself.";

  private static final String FLINK_JOB = "flink.job-id";
  private static final String FLINK_OPERATOR = "flink.operator-id";
  private static final String FLINK_CHECKPOINT = "flink.max-committed-checkpoint-id";
  private static final String SPARK_QUERY = "spark.sql.streaming.queryId";
  private static final String SPARK_EPOCH = "spark.sql.streaming.epochId";
  private static final String CONNECT_OFFSETS = "kafka.connect.offsets.";

  /** In a marker, the time in milliseconds at which the writer itself committed the progress. */
  private static final String WRITTEN_AT = "tarn.progress-written-at";

  // Flink takes a new job id at most starts. A writer is forgotten once it is past both limits.
  private static final int NEWEST_WRITERS = 10;
  private static final Duration LONGEST_PAUSE = Duration.ofDays(30);

  /**
   * One writer's latest progress on a branch.
   *
   * @param depth how many snapshots lie above the one that has it
   */
  private record Progress(Map<String, String> keys, long writtenAt, int depth) {}

  private WriterProgress() {}

  /** Repeats on each branch the progress that would be lost with these snapshots. */
  public static void carryPast(Set<Long> due, LakeCatalog catalog, LoadedTable table) {
    if (!due.isEmpty()) {
      MarkerCommit.run(
          catalog,
          table,
          (now, draft) ->
              branches(now.metadata())
                  .forEach(
                      (branch, history) -> {
                        for (Progress progress : endangered(history, due)) {
                          AppendFiles marker = draft.newFastAppend().toBranch(branch);
                          progress.keys().forEach(marker::set);
                          marker
                              .set(WRITTEN_AT, String.valueOf(progress.writtenAt()))
                              .set(SourceTables.UPKEEP_MARK, "true")
                              .commit();
                        }
                      }));
    }
  }

  /** The markers at the top of each branch. Expiring one would only call for another. */
  public static Set<Long> markersOnTop(TableMetadata table) {
    return branches(table).values().stream()
        .flatMap(
            history ->
                history.stream().takeWhile(snapshot -> summaryOf(snapshot).containsKey(WRITTEN_AT)))
        .map(Snapshot::snapshotId)
        .collect(Collectors.toSet());
  }

  /**
   * The snapshots to keep where a marker would stop a fast-forward: on a branch that another has
   * grown from, and for progress that a branch has only from main.
   */
  static Set<Long> keptForFastForward(TableMetadata table) {
    Map<String, List<Snapshot>> branches = branches(table);
    Set<Snapshot> onMain = new HashSet<>(branches.getOrDefault(SnapshotRef.MAIN_BRANCH, List.of()));
    Set<Long> kept = new HashSet<>();
    branches.forEach(
        (name, history) -> {
          boolean isShared =
              branches.values().stream().filter(other -> other.contains(history.get(0))).count()
                  > 1;
          for (Progress progress : latestIn(history)) {
            if (isShared
                || (!name.equals(SnapshotRef.MAIN_BRANCH)
                    && onMain.contains(history.get(progress.depth())))) {
              history
                  .subList(0, progress.depth() + 1)
                  .forEach(snapshot -> kept.add(snapshot.snapshotId()));
            }
          }
        });
    return kept;
  }

  /**
   * The whole history of each format 3 branch to which Flink has lately upserted, if it still has
   * its first snapshot. Flink names no snapshot to validate from, so Iceberg refuses each of its
   * commits that has a deletion vector unless it can walk back to that one.
   */
  public static Set<Long> keptForVectors(TableMetadata table) {
    long pausedSince = System.currentTimeMillis() - LONGEST_PAUSE.toMillis();
    Predicate<Snapshot> isUpsert =
        snapshot ->
            summaryOf(snapshot).containsKey(FLINK_JOB)
                && summaryOf(snapshot).containsKey(SnapshotSummary.ADDED_DELETE_FILES_PROP)
                && snapshot.timestampMillis() > pausedSince;
    return branches(table).values().stream()
        .filter(history -> table.formatVersion() >= DeletePolicy.VECTOR_FORMAT)
        .filter(
            history ->
                Iterables.getLast(history).parentId() == null
                    && history.stream().anyMatch(isUpsert))
        .flatMap(List::stream)
        .map(Snapshot::snapshotId)
        .collect(Collectors.toSet());
  }

  /** The snapshots that writers walk through. */
  public static Set<Long> needed(TableMetadata table) {
    Set<Long> needed = new HashSet<>(keptForVectors(table));
    for (List<Snapshot> history : branches(table).values()) {
      int deepest = latestIn(history).stream().mapToInt(Progress::depth).max().orElse(0);
      history.subList(0, deepest + 1).forEach(snapshot -> needed.add(snapshot.snapshotId()));
    }
    return needed;
  }

  /** Each branch's snapshots, from its head. */
  private static Map<String, List<Snapshot>> branches(TableMetadata table) {
    Map<String, List<Snapshot>> branches = new TreeMap<>();
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch()) {
                branches.put(
                    name,
                    Lists.newArrayList(
                        SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot)));
              }
            });
    return branches;
  }

  private static List<Progress> endangered(List<Snapshot> history, Set<Long> due) {
    long kept =
        history.stream().takeWhile(snapshot -> !due.contains(snapshot.snapshotId())).count();
    return Lists.reverse(latestIn(history)).stream()
        .filter(progress -> progress.depth() >= kept)
        .toList();
  }

  /** Returns the progress of the writers that may restart, from the one that wrote last. */
  private static List<Progress> latestIn(List<Snapshot> history) {
    Map<String, Progress> latest = new LinkedHashMap<>();
    for (int depth = 0; depth < history.size(); depth++) {
      Snapshot snapshot = history.get(depth);
      long writtenAt =
          PropertyUtil.propertyAsLong(summaryOf(snapshot), WRITTEN_AT, snapshot.timestampMillis());
      for (Map.Entry<String, Map<String, String>> writer :
          writersOf(summaryOf(snapshot)).entrySet()) {
        latest.putIfAbsent(writer.getKey(), new Progress(writer.getValue(), writtenAt, depth));
      }
    }
    List<Progress> newestFirst =
        latest.values().stream()
            .sorted(Comparator.comparingLong(Progress::writtenAt).reversed())
            .toList();
    long pausedSince = System.currentTimeMillis() - LONGEST_PAUSE.toMillis();
    return IntStream.range(0, newestFirst.size())
        .filter(rank -> rank < NEWEST_WRITERS || newestFirst.get(rank).writtenAt() > pausedSince)
        .mapToObj(newestFirst::get)
        .toList();
  }

  /** Returns the keys of each writer in the summary, by what tells that writer from others. */
  private static Map<String, Map<String, String>> writersOf(Map<String, String> summary) {
    Map<String, Map<String, String>> writers = new HashMap<>();
    if (summary.containsKey(FLINK_JOB) && summary.containsKey(FLINK_CHECKPOINT)) {
      writers.put(
          summary.get(FLINK_JOB) + " " + summary.get(FLINK_OPERATOR),
          Maps.filterKeys(summary, Set.of(FLINK_JOB, FLINK_OPERATOR, FLINK_CHECKPOINT)::contains));
    }
    if (summary.containsKey(SPARK_QUERY)) {
      writers.put(
          summary.get(SPARK_QUERY),
          Maps.filterKeys(summary, Set.of(SPARK_QUERY, SPARK_EPOCH)::contains));
    }
    summary.forEach(
        (key, offsets) -> {
          if (key.startsWith(CONNECT_OFFSETS)) {
            writers.put(key, Map.of(key, offsets));
          }
        });
    return writers;
  }

  private static Map<String, String> summaryOf(Snapshot snapshot) {
    return requireNonNullElse(snapshot.summary(), Map.of());
  }
}
