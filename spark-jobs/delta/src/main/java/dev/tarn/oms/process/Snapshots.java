package dev.tarn.oms.process;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.results.Results;
import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.rows.FileStats;
import dev.tarn.oms.rows.Packed;
import dev.tarn.oms.rows.ParquetTable;
import dev.tarn.oms.rows.RowWriter;
import dev.tarn.oms.rows.Tasks;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Position;
import dev.tarn.oms.store.Schemas;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.types.StructType;

/**
 * Expands {@code filelifetimes} into {@code actionsnapshots}: a row per live file per version. A
 * version is there whole or not at all.
 */
final class Snapshots {
  private static final char COMMIT = 'v';
  private static final StructType COMMITS =
      Schemas.select(
          OmsTable.COMMIT_INFO_SNAPSHOTS,
          """
          puid, path, incarnation, commit_version, commit_ts, commit_date, num_files,
          ingest_version
          """);
  private static final StructType FILES =
      Schemas.select(
          OmsTable.FILE_LIFETIMES,
          "puid, data_path, incarnation, added_version, removed_version, add_file");

  private static final StructType VERSIONS =
      Schemas.select(OmsTable.ACTION_SNAPSHOTS, "puid, incarnation, commit_version");

  private final Store store;
  private final Results results;
  private final long maxRows;
  private final TableState snapshots;
  private final TableState lifetimes;
  private final TableState commits;
  private final SnapshotGaps gaps;

  /**
   * Selects the commits to expand.
   *
   * @param chosen the exact versions, for tables that have gaps or exceed the row limit. Other
   *     tables get all their new commits.
   */
  private record Pending(long after, long through, Map<String, Set<Position>> chosen)
      implements Serializable {
    boolean test(Fields commit) {
      Set<Position> versions = chosen.get(commit.string("puid"));
      return hasSnapshot(commit)
          && (versions == null
              ? commit.number("ingest_version") > after
              : versions.contains(Position.of(commit)));
    }

    boolean hasSnapshot(Fields commit) {
      return commit.number("ingest_version") <= through && commit.get("num_files") != null;
    }
  }

  /** How many rows a table's pending commits would add, and the first of those commits. */
  private record Workload(String path, long rows, Position first) {
    static Workload of(Fields commit) {
      return new Workload(commit.string("path"), commit.number("num_files"), Position.of(commit));
    }

    Workload merge(Workload other) {
      return new Workload(
          path, rows + other.rows, first.isBefore(other.first) ? first : other.first);
    }
  }

  private record Version(String puid, Position at) implements Serializable {}

  Snapshots(Store store, Results results, long maxRows) {
    this.store = store;
    this.results = results;
    this.maxRows = maxRows;
    this.snapshots = store.table(OmsTable.ACTION_SNAPSHOTS).now();
    this.lifetimes = store.table(OmsTable.FILE_LIFETIMES).lastSeen();
    this.commits = store.table(OmsTable.COMMIT_INFO_SNAPSHOTS).lastSeen();
    this.gaps = new SnapshotGaps(snapshots);
  }

  /** Returns the {@link SnapshotGaps#ends} that it leaves. */
  Map<String, Position> run(Reconciled last) {
    long after = snapshots.watermark();
    long through = lifetimes.watermark();
    NavigableSet<String> refilled = gaps.toFill(maxRows);
    Map<String, Position> ends = new HashMap<>(gaps.ends());
    if (through < after || (through == after && refilled.isEmpty())) {
      return ends;
    }
    Pending pending = new Pending(after, through, new HashMap<>());
    Predicate<Fields> open =
        commit ->
            pending.hasSnapshot(commit)
                && (commit.number("ingest_version") > after
                    || refilled.contains(commit.string("puid")));
    List<AddFile> fresh =
        commits.files(file -> file.mayHold(after + 1, through) || file.mayHoldAnyOf(refilled));
    Map<String, Workload> workloads = workloads(fresh, open);
    NavigableMap<String, Position> firsts =
        new TreeMap<>(Maps.transformValues(workloads, Workload::first));
    Set<String> limited = new HashSet<>(refilled);
    limited.addAll(Maps.filterValues(workloads, work -> work.rows() > maxRows).keySet());

    Change change = snapshots.change();
    for (String puid : refilled) {
      gaps.close(change, puid);
      ends.remove(puid);
    }
    Map<String, NewestVersions> choices = choose(fresh, open, limited, existing(refilled));
    choices.forEach(
        (puid, newest) -> {
          pending.chosen().put(puid, newest.versions());
          firsts.compute(
              puid, (key, first) -> newest.versions().isEmpty() ? null : newest.versions().first());
          if (newest.gapEnd() != null) {
            gaps.open(change, puid, newest.gapEnd(), maxRows);
            ends.put(puid, newest.gapEnd());
            reportGap(requireNonNull(workloads.get(puid)).path(), newest.gapEnd());
          }
        });
    if (!firsts.isEmpty()) {
      List<AddFile> files = lifetimes.files();
      if (last.spans(after, through) && refilled.isEmpty()) {
        // No lifetime that ended in an earlier run reaches into these commits.
        files =
            Stream.concat(files.stream().filter(Replay::holdsLive), last.ended().stream()).toList();
      }
      change.add(expand(pending, fresh, files, firsts));
    }
    change.commit(through);
    return ends;
  }

  private Map<String, Workload> workloads(List<AddFile> files, Predicate<Fields> wanted) {
    try (Stream<Fields> rows = commits.parquet(COMMITS).read(files)) {
      return rows.filter(wanted)
          .collect(Collectors.toMap(row -> row.string("puid"), Workload::of, Workload::merge));
    }
  }

  /** A pass of its own, so that only those tables' commits are held in memory. */
  private Map<String, NewestVersions> choose(
      List<AddFile> files,
      Predicate<Fields> wanted,
      Set<String> puids,
      Map<String, Set<Position>> existing) {
    if (puids.isEmpty()) {
      return Map.of();
    }
    Map<String, NavigableMap<Position, Long>> sizes = new HashMap<>();
    try (Stream<Fields> rows = commits.parquet(COMMITS).read(files)) {
      rows.filter(row -> wanted.test(row) && puids.contains(row.string("puid")))
          .forEach(
              row ->
                  sizes
                      .computeIfAbsent(row.string("puid"), puid -> new TreeMap<>())
                      .put(Position.of(row), row.number("num_files")));
    }
    return Maps.transformEntries(
        sizes,
        (puid, versions) ->
            NewestVersions.of(versions, existing.getOrDefault(puid, Set.of()), maxRows));
  }

  /** The versions of those tables that have rows already. */
  private Map<String, Set<Position>> existing(NavigableSet<String> puids) {
    if (puids.isEmpty()) {
      return Map.of();
    }
    ParquetTable table = snapshots.parquet(VERSIONS);
    Tasks.Work<AddFile, Version> scan =
        files ->
            table
                .read(files)
                .filter(row -> puids.contains(row.string("puid")))
                .map(row -> new Version(row.string("puid"), Position.of(row)))
                .collect(Collectors.toSet());
    try (Tasks tasks = new Tasks(store.spark())) {
      return tasks.collect(snapshots.files(file -> file.mayHoldAnyOf(puids)), scan).stream()
          .collect(
              Collectors.groupingBy(
                  Version::puid, Collectors.mapping(Version::at, Collectors.toSet())));
    }
  }

  private void reportGap(String path, Position end) {
    results.note(
        path,
        "%s has every version of %s from %d on. Earlier ones would add more than %d rows: a run with a higher maxSnapshotRows adds them."
            .formatted(store.name(OmsTable.ACTION_SNAPSHOTS), path, end.version(), maxRows));
  }

  private List<AddFile> expand(
      Pending pending,
      List<AddFile> fresh,
      List<AddFile> files,
      NavigableMap<String, Position> tables) {
    ParquetTable target = snapshots.target();
    Tasks.Input versions =
        new Tasks.Input(
            commits.parquet(COMMITS),
            fresh,
            COMMIT,
            (row, packer) ->
                tables.containsKey(row.string("puid")) && pending.test(row)
                    ? packer.pack(row, 0)
                    : null);
    Tasks.Input liveFiles =
        new Tasks.Input(
            lifetimes.parquet(FILES),
            files.stream()
                .filter(file -> FileStats.of(file).mayHoldAnyOf(tables.navigableKeySet()))
                .toList(),
            Replay.LIFETIME,
            (row, packer) -> {
              Position first = tables.get(row.string("puid"));
              return first != null && first.isBefore(end(row)) ? packer.pack(row, 1) : null;
            });

    try (Tasks tasks = new Tasks(store.spark())) {
      return tasks.collect(tasks.sort(List.of(versions, liveFiles)), rows -> write(rows, target));
    }
  }

  private static Position end(Fields lifetime) {
    return new Position(
        (int) lifetime.number("incarnation"),
        requireNonNullElse(lifetime.numberOrNull("removed_version"), Long.MAX_VALUE));
  }

  private record Time(long micros, int date) {}

  /** Each table's commits come first, and then its lifetimes. */
  private static List<AddFile> write(Iterator<Packed> rows, ParquetTable target) {
    NavigableMap<Position, Time> times = new TreeMap<>();
    String puid = "";
    try (RowWriter writer = target.writer()) {
      while (rows.hasNext()) {
        Packed next = rows.next();
        if (!next.puid().equals(puid)) {
          puid = next.puid();
          times.clear();
        }
        if (next.kind() == COMMIT) {
          Fields commit = next.unpack(COMMITS);
          times.put(
              Position.of(commit),
              new Time(commit.number("commit_ts"), (int) commit.number("commit_date")));
          continue;
        }
        Fields file = next.unpack(FILES);
        Object path = file.get("data_path");
        Object table = file.get("puid");
        Object add = file.get("add_file");
        for (Map.Entry<Position, Time> commit :
            times.subMap(Position.of(file, "added_version"), end(file)).entrySet()) {
          Position at = commit.getKey();
          Time time = commit.getValue();
          Object[] row = {
            path, table, at.version(), time.micros(), time.date(), add, at.incarnation()
          };
          writer.write(new GenericInternalRow(row));
        }
      }
      return writer.finish();
    }
  }
}
