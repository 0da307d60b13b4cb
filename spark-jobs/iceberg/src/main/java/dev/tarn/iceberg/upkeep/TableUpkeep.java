package dev.tarn.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.index.KeyIndex;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ManifestCache;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.upkeep.commit.LiveFiles;
import dev.tarn.iceberg.upkeep.commit.SourceCommits;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one table's main branch to a goal: resolve deletes, plan, write, check, commit. It changes
 * no row. The caller checks the scopes, and that Tarn takes the table.
 */
public final class TableUpkeep {

  private static final Logger LOG = LoggerFactory.getLogger(TableUpkeep.class);
  private static final int MAX_PASSES = 3;
  private static final String CONFLICTED =
      "Some work waits for the next run, because other programs kept changing its files.";

  private final SparkSession spark;
  private final LakeCatalog catalog;
  private final UpkeepGoal goal;
  private final ManifestCache manifests = new ManifestCache();
  private final Progress progress = new Progress();
  private final Set<String> warnings = new LinkedHashSet<>();
  private LoadedTable table;
  private @Nullable KeyIndex index;

  /** How a pass ended. {@code shortfall} says what maxBytes left out. */
  private record Ending(boolean conflicted, @Nullable String shortfall) {}

  public TableUpkeep(SparkSession spark, LakeCatalog catalog, LoadedTable table, UpkeepGoal goal) {
    this.spark = spark;
    this.catalog = catalog;
    this.table = table;
    this.goal = goal;
  }

  /** Predicts a run. It reads the deletes and their keys, and writes nothing. */
  public UpkeepReport plan() {
    LiveFiles live = LiveFiles.of(table, manifests);
    Backlog backlog = new Backlog(table, live, goal);
    if (!backlog.hasWork()) {
      return UpkeepReport.unchanged(backlog.totals(), null);
    }
    try (FileWorkers workers = new FileWorkers(spark)) {
      Resolution read = resolve(workers, UpkeepIndex.of(workers, table, 0), live, backlog::isIdle);
      return new UpkeepPlan(table, read, live, goal, Set.of()).forecast();
    }
  }

  /**
   * Does the work. It plans again from the new head after a conflict, and when its own copies have
   * left small files to merge, so that a second run finds nothing to do.
   */
  public UpkeepReport run() {
    LiveFiles live = LiveFiles.of(table, manifests);
    FileTotals before = FileTotals.of(live);
    Ending ending = new Ending(false, null);
    Set<String> contested = new HashSet<>();
    for (int pass = 1; pass <= MAX_PASSES; pass++) {
      Backlog backlog = new Backlog(table, live, goal);
      if (!backlog.hasWork()) {
        ending = new Ending(false, null);
        break;
      }
      LoadedTable read = table;
      int commits = progress.commits();
      // The conflict may be a delete file whose entry hides that it names an idle file.
      Predicate<Listed> isIdle =
          ending.conflicted() && pass == MAX_PASSES ? file -> false : backlog::isIdle;
      ending = pass(live, isIdle, pass == MAX_PASSES ? contested : Set.of());
      table = catalog.reload(table);
      LiveFiles after = LiveFiles.of(table, manifests);
      contested.addAll(withNewDeletes(live, after));
      live = after;
      boolean mayHaveLeftWork =
          progress.commits() > commits && ending.shortfall() == null && hasOnlyUpkeepSince(read);
      if (!ending.conflicted() && !mayHaveLeftWork) {
        break;
      }
    }
    if (index != null && index.mayHaveFiles()) {
      index.deleteUnused(live.byLocation()::containsKey);
    }
    return progress.report(
        before, FileTotals.of(live), ending.conflicted() ? CONFLICTED : ending.shortfall());
  }

  /** The table as it was last loaded. */
  public LoadedTable table() {
    return table;
  }

  /** Returns a warning for each manifest entry that its file contradicts. */
  public Set<String> warnings() {
    return warnings;
  }

  Progress progress() {
    return progress;
  }

  private Ending pass(LiveFiles live, Predicate<Listed> isIdle, Set<String> unmerged) {
    try (FileWorkers workers = new FileWorkers(spark)) {
      index = UpkeepIndex.of(workers, table, goal.isRoutine() ? bytesLeft() : 0);
      Resolution read = resolve(workers, index, live, isIdle);
      progress.wrote(index.bytesWritten());
      index.deleteUnfit();
      UpkeepPlan plan = new UpkeepPlan(table, read, live, goal.within(bytesLeft()), unmerged);
      SourceCommits commits = new SourceCommits(catalog, workers, table, read, manifests);
      try {
        boolean conflicted = !new Pass(workers, table, commits, progress).run(plan);
        // An erasure expires the snapshot before it deletes the index.
        if (index.bytesWritten() > 0 && wasExpired()) {
          index.discard();
        } else {
          index.save();
        }
        return new Ending(conflicted, plan.shortfall());
      } catch (SourceCommits.Overtaken | CommitFailedException e) {
        LOG.info("Cannot commit to {}: {}", table.name(), e.getMessage());
        index.discard();
        return new Ending(true, null);
      }
    } catch (Exception e) {
      // Spark throws checked exceptions that it does not declare.
      if (index != null) {
        index.discard();
      }
      ErrorCode code = TableFailure.of(e).code();
      if ((code == ErrorCode.FILE_MISSING || code == ErrorCode.UNAVAILABLE) && wasExpired()) {
        return new Ending(true, null);
      }
      throw e;
    }
  }

  private long bytesLeft() {
    return Math.max(0, goal.maxBytes() - progress.bytesSpent());
  }

  private Resolution resolve(
      FileWorkers workers, KeyIndex index, LiveFiles live, Predicate<Listed> isIdle) {
    requireKnownPartitions(live);
    LoadedTable current = table;
    Resolution read =
        Resolution.ofSome(
            workers,
            current.view(),
            index,
            live.byLocation()::containsKey,
            manifest ->
                manifests.entriesOf(manifest, current.view(), current.view().specs()).stream()
                    .filter(file -> !isIdle.test(file))
                    .toList());
    warnings.addAll(read.warnings());
    return read;
  }

  /**
   * Iceberg erases such values from each manifest that it rewrites, so deletes could lose their
   * files.
   */
  private void requireKnownPartitions(LiveFiles live) {
    for (ListedDelete delete : live.deletes()) {
      if (delete.dataFile() == null
          && !TableView.hasColumns(table.metadata().schema(), delete.spec())) {
        throw ErrorCode.UNSUPPORTED_TABLE.because(
            "its delete file %s is partitioned by a column that was dropped, so readers disagree on its rows. Convert it, and replace it with the CoW table's rows."
                .formatted(delete.location()));
      }
    }
  }

  /** Nothing pins the snapshot that is read, so an expiry can delete its files meanwhile. */
  private boolean wasExpired() {
    return catalog.reload(table).metadata().snapshot(requireNonNull(table.headId())) == null;
  }

  /** What writers have added since is the next run's work. */
  private boolean hasOnlyUpkeepSince(LoadedTable read) {
    Snapshot snapshot = table.head();
    while (snapshot != null && !Objects.equals(snapshot.snapshotId(), read.headId())) {
      if (snapshot.summary() == null || !snapshot.summary().containsKey(SourceTables.UPKEEP_MARK)) {
        return false;
      }
      snapshot = Snapshots.parentOf(snapshot, table.metadata());
    }
    return snapshot != null;
  }

  /** A file that writers keep deleting from would spoil every merge that it is part of. */
  private static List<String> withNewDeletes(LiveFiles before, LiveFiles after) {
    Set<String> known = before.deletes().stream().map(Listed::id).collect(Collectors.toSet());
    return after.deletes().stream()
        .filter(delete -> !known.contains(delete.id()))
        .flatMap(delete -> Stream.ofNullable(delete.dataFile()))
        .toList();
  }
}
