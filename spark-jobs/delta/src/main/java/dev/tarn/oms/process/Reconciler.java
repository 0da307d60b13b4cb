package dev.tarn.oms.process;

import dev.tarn.contract.oms.OmsTable;
import dev.tarn.driver.JobFailure;
import dev.tarn.oms.results.Results;
import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.rows.Packed;
import dev.tarn.oms.rows.ParquetTable;
import dev.tarn.oms.rows.Tasks;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Schemas;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.types.StructType;

/**
 * Brings {@code commitinfosnapshots} and then {@code filelifetimes} up to {@code rawactions}. The
 * second is the state that the next run builds on, so a run that dies between the two is replayed,
 * and adds no commit twice.
 */
final class Reconciler {

  private static final StructType HEADS =
      Schemas.select(
          OmsTable.RAW_ACTIONS,
          """
          puid, incarnation, commit_version, ingest_version, metaData.id,
          protocol.minReaderVersion
          """);

  private final Store store;
  private final Results results;
  private final TableState lifetimes;
  private final TableState commits;
  private final TableState raw;

  /** Whether commitinfosnapshots was deleted and made again, so that all must be played anew. */
  private final boolean rebuild;

  private final long from;
  private final LastCommits last;

  /** Sums up a table's new actions. {@code redefines} means new metadata or a new protocol. */
  private record Changed(String puid, boolean isNew, boolean redefines, long ingestVersion)
      implements Serializable {
    static Changed of(Fields row) {
      boolean first = row.number("commit_version") == 0;
      boolean isNew = first && row.number("incarnation") == 0;
      boolean redefines = !first && (row.get("metaData") != null || row.get("protocol") != null);
      return new Changed(row.string("puid"), isNew, redefines, row.number("ingest_version"));
    }

    static Collection<Changed> mergeByTable(Stream<Changed> parts) {
      return parts.collect(Collectors.toMap(Changed::puid, part -> part, Changed::merge)).values();
    }

    Changed merge(Changed other) {
      return new Changed(
          puid,
          isNew || other.isNew,
          redefines || other.redefines,
          Math.max(ingestVersion, other.ingestVersion));
    }
  }

  Reconciler(Store store, Results results) {
    this.store = store;
    this.results = results;
    // In the reverse order of writing, so that none is ahead of what it is made from.
    this.lifetimes = store.table(OmsTable.FILE_LIFETIMES).now();
    this.commits = store.table(OmsTable.COMMIT_INFO_SNAPSHOTS).now();
    this.raw = store.table(OmsTable.RAW_ACTIONS).now();
    this.rebuild = commits.watermark() < lifetimes.watermark();
    this.from = rebuild ? 0 : lifetimes.watermark();
    this.last = new LastCommits(lifetimes);
  }

  Reconciled run() {
    if (raw.watermark() < Math.max(commits.watermark(), lifetimes.watermark())) {
      throw JobFailure.userError(
          "STORE_DAMAGED",
          "Cannot process the store at %s: %s is older than the tables that were made from it. Reset the store."
              .formatted(store.folder(), store.name(OmsTable.RAW_ACTIONS)));
    }
    if (raw.watermark() == from) {
      return new Reconciled(from, from, false, Instant.MAX, List.of());
    }

    try (Tasks tasks = new Tasks(store.spark())) {
      List<AddFile> fresh = raw.files(file -> file.mayHold(from + 1, Long.MAX_VALUE));
      Collection<Changed> changed = changedTables(tasks, fresh);
      JavaRDD<Packed> replayed =
          tasks.keep(tasks.sort(inputs(fresh, changed)).mapPartitions(Replay::new));
      List<NewCommits> parts = addCommits(tasks, replayed);
      Set<String> holders =
          parts.stream().flatMap(part -> part.holders().stream()).collect(Collectors.toSet());
      List<AddFile> rewritten =
          lifetimes.files().stream().filter(file -> holders.contains(file.path())).toList();
      List<AddFile> written = Lifetimes.write(tasks, lifetimes.target(), replayed, rewritten);
      Change change =
          lifetimes.change().remove(rebuild ? lifetimes.files() : rewritten).add(written);
      last.write(
          change,
          changed.stream().collect(Collectors.toMap(Changed::puid, Changed::ingestVersion)),
          raw.watermark());
      change.commit(raw.watermark());
      return new Reconciled(
          from,
          raw.watermark(),
          changed.stream().anyMatch(Changed::redefines),
          parts.stream().map(NewCommits::oldest).min(Comparator.naturalOrder()).orElse(Instant.MAX),
          written.stream().filter(file -> !Replay.holdsLive(file)).toList());
    }
  }

  private Collection<Changed> changedTables(Tasks tasks, List<AddFile> fresh) {
    ParquetTable heads = raw.parquet(HEADS);
    long after = from;
    Tasks.Work<AddFile, Changed> scan =
        files ->
            Changed.mergeByTable(
                heads
                    .read(files)
                    .filter(row -> row.number("ingest_version") > after)
                    .map(Changed::of));
    return Changed.mergeByTable(tasks.collect(fresh, scan).stream());
  }

  private List<Tasks.Input> inputs(List<AddFile> fresh, Collection<Changed> changed) {
    Map<String, Long> known =
        changed.stream()
            .filter(table -> from > 0 && !table.isNew())
            .collect(Collectors.toMap(Changed::puid, table -> last.of(table.puid())));
    return List.of(
        Replay.actions(raw, fresh, from),
        Replay.lastCommits(commits, known, from),
        Replay.liveFiles(lifetimes, new TreeSet<>(known.keySet())));
  }

  private List<NewCommits> addCommits(Tasks tasks, JavaRDD<Packed> replayed) {
    ParquetTable files = commits.target();
    long stored = commits.watermark();
    List<NewCommits> parts =
        tasks.collect(replayed, rows -> List.of(NewCommits.write(rows, files, stored)));
    if (raw.watermark() > stored) {
      Change change = commits.change();
      parts.forEach(part -> change.add(part.files()));
      change.commit(raw.watermark());
      for (NewCommits part : parts) {
        part.tables()
            .forEach((path, added) -> results.processed(path, added.last(), added.commits()));
      }
    }
    return parts;
  }
}
