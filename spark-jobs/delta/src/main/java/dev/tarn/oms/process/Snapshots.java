package dev.tarn.oms.process;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.oms.OmsConf;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.results.Results;
import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.rows.FileStats;
import dev.tarn.oms.rows.Packed;
import dev.tarn.oms.rows.ParquetTable;
import dev.tarn.oms.rows.RowReader;
import dev.tarn.oms.rows.RowWriter;
import dev.tarn.oms.rows.Tasks;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Position;
import dev.tarn.oms.store.Schemas;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.types.StructType;

/** Expands {@code filelifetimes} into {@code actionsnapshots}: a row per live file per version. */
final class Snapshots {
  /** Per table that was skipped, the first ingest version that it lacks; 0 once it has them all. */
  private static final String OWED = "tarn.owed.";

  private static final char COMMIT = 'v';
  private static final StructType COMMITS =
      Schemas.of(
          OmsTable.COMMIT_INFO_SNAPSHOTS,
          "puid",
          "path",
          "incarnation",
          "commit_version",
          "commit_ts",
          "commit_date",
          "num_files",
          "ingest_version");
  private static final StructType FILES =
      Schemas.of(
          OmsTable.FILE_LIFETIMES,
          "puid",
          "data_path",
          "incarnation",
          "added_version",
          "removed_version",
          "add_file");

  private final Store store;
  private final Results results;
  private final long maxRows;
  private final TableState snapshots;
  private final TableState lifetimes;
  private final TableState commits;
  private final Map<String, Long> owed = new TreeMap<>();

  /** Tells the commits that have no snapshot yet. */
  private record Pending(long after, long through, Map<String, Long> owed) implements Serializable {
    boolean test(Fields commit) {
      long version = commit.number("ingest_version");
      return version <= through
          && version >= owed.getOrDefault(commit.string("puid"), after + 1)
          && commit.get("num_files") != null;
    }
  }

  /** What a table's pending commits come to, and the first of them. */
  private record Need(String path, long rows, Position first) {
    Need merge(Need other) {
      return new Need(path, rows + other.rows, first.isBefore(other.first) ? first : other.first);
    }
  }

  Snapshots(Store store, Results results, long maxRows) {
    this.store = store;
    this.results = results;
    this.maxRows = maxRows;
    this.snapshots = store.table(OmsTable.ACTION_SNAPSHOTS).now();
    this.lifetimes = store.table(OmsTable.FILE_LIFETIMES).lastSeen();
    this.commits = store.table(OmsTable.COMMIT_INFO_SNAPSHOTS).lastSeen();
    snapshots
        .marks()
        .forEach(
            (name, first) -> {
              if (name.startsWith(OWED) && first > 0) {
                owed.put(name.substring(OWED.length()), first);
              }
            });
  }

  void run(Reconciled last) {
    long through = lifetimes.watermark();
    boolean behind = through > snapshots.watermark();
    if (through < snapshots.watermark() || (!behind && owed.isEmpty())) {
      return;
    }
    Pending pending = new Pending(snapshots.watermark(), through, owed);
    long first = owed.values().stream().reduce(snapshots.watermark() + 1, Math::min);
    List<AddFile> fresh = commits.files(file -> file.mayHold(first, through));
    Change change = snapshots.change();
    NavigableMap<String, Position> fitting = new TreeMap<>();
    needs(pending, fresh)
        .forEach(
            (puid, need) -> {
              if (fits(need)) {
                fitting.put(puid, need.first());
                if (owed.containsKey(puid)) {
                  change.mark(OWED + puid, 0);
                }
              } else if (!owed.containsKey(puid)) {
                change.mark(OWED + puid, snapshots.watermark() + 1);
              }
            });
    if (!fitting.isEmpty()) {
      List<AddFile> files = lifetimes.files();
      if (last.spans(snapshots.watermark(), through)
          && Collections.disjoint(fitting.keySet(), owed.keySet())) {
        // No lifetime that ended in an earlier run reaches into these commits.
        files =
            Stream.concat(files.stream().filter(Replay::holdsLive), last.ended().stream()).toList();
      }
      change.add(expand(pending, fresh, files, fitting));
    }
    if (behind || !fitting.isEmpty()) {
      change.commit(through);
    }
  }

  private Map<String, Need> needs(Pending pending, List<AddFile> fresh) {
    Map<String, Need> needs = new HashMap<>();
    try (RowReader reader = commits.parquet(COMMITS).read(fresh)) {
      reader.forEachRemaining(
          commit -> {
            if (pending.test(commit)) {
              needs.merge(
                  commit.string("puid"),
                  new Need(
                      commit.string("path"),
                      commit.number("num_files"),
                      Position.of(commit, "commit_version")),
                  Need::merge);
            }
          });
    }
    return needs;
  }

  private boolean fits(Need need) {
    if (need.rows() > maxRows) {
      results.note(
          need.path(),
          "%s is left out of %s: it would add more than %d rows. Raise maxSnapshotRows (%s) to catch up, or set the store's snapshots to view."
              .formatted(
                  need.path(),
                  store.name(OmsTable.ACTION_SNAPSHOTS),
                  maxRows,
                  OmsConf.PREFIX + OmsConf.MAX_SNAPSHOT_ROWS));
    }
    return need.rows() <= maxRows;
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
                    ? packer.pack(row.row(), row.string("puid"), 0)
                    : null);
    Tasks.Input lives =
        new Tasks.Input(
            lifetimes.parquet(FILES),
            files.stream()
                .filter(file -> FileStats.of(file).mayHoldAnyOf(tables.navigableKeySet()))
                .toList(),
            Replay.LIFETIME,
            (row, packer) -> {
              Position first = tables.get(row.string("puid"));
              return first != null && first.isBefore(end(row))
                  ? packer.pack(row.row(), row.string("puid"), 1)
                  : null;
            });

    try (Tasks tasks = new Tasks(store.spark())) {
      return Tasks.collect(tasks.sort(List.of(versions, lives)), rows -> write(rows, target));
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
              Position.of(commit, "commit_version"),
              new Time(commit.number("commit_ts"), (int) commit.number("commit_date")));
          continue;
        }
        Fields file = next.unpack(FILES);
        Object path = file.get("data_path");
        Object table = file.get("puid");
        Object add = file.get("add_file");
        times
            .subMap(Position.of(file, "added_version"), end(file))
            .forEach(
                (at, time) ->
                    writer.write(
                        new GenericInternalRow(
                            new Object[] {
                              path,
                              table,
                              at.version(),
                              time.micros(),
                              time.date(),
                              add,
                              at.incarnation()
                            })));
      }
      return writer.finish();
    }
  }
}
