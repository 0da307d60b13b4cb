package dev.tarn.iceberg.erase;

import dev.tarn.iceberg.convert.register.Pins;
import dev.tarn.iceberg.convert.trim.EmptyFolders;
import dev.tarn.iceberg.erase.check.HistoryCheck;
import dev.tarn.iceberg.erase.files.OldMetadata;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.upkeep.expiry.FormerFiles;
import dev.tarn.iceberg.upkeep.expiry.SnapshotRemoval;
import dev.tarn.iceberg.upkeep.expiry.UnlistedFiles;
import dev.tarn.iceberg.upkeep.expiry.WriterProgress;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** The steps that are the same for a source and a CoW table: expire, and delete files. */
final class HistoryRemoval {
  private final ErasureRun run;
  private final SnapshotRemoval removal;
  private final Predicate<String> isOwn;
  private final Tally tally;
  private Set<String> expiredStatistics = Set.of();

  HistoryRemoval(
      ErasureRun run,
      LoadedTable table,
      Function<TableMetadata, Set<Long>> needed,
      Predicate<String> isOwn,
      Tally tally) {
    this.run = run;
    this.removal = new SnapshotRemoval(run.catalogOf(table), table, needed, isOwn);
    this.isOwn = isOwn;
    this.tally = tally;
  }

  /**
   * Expires the snapshots, and returns whether any went. All statistics files go too: they are
   * built on earlier ones, so even the current snapshot's may have a removed partition or value.
   */
  boolean expire(Set<Long> due, HistoryCheck check, LoadedTable table) {
    if (check.hasNeverLostAny()) {
      return false;
    }
    Set<Long> withStatistics =
        Stream.concat(
                table.metadata().statisticsFiles().stream().map(StatisticsFile::snapshotId),
                table.metadata().partitionStatisticsFiles().stream()
                    .map(PartitionStatisticsFile::snapshotId))
            .collect(Collectors.toSet());
    expiredStatistics = FormerFiles.of(table.metadata()).statistics();
    if (!withStatistics.isEmpty()) {
      tally.note("Its statistics files go too. Compute them again if your engines use them.");
    }
    int expired = run.dryRun() ? due.size() : removal.commit(due, withStatistics);
    tally.expired(expired);
    return expired > 0 || !withStatistics.isEmpty();
  }

  /** Whether the catalog has kept a statistics file that it was told to drop. */
  boolean keptStatistics(LoadedTable table) {
    return !Collections.disjoint(expiredStatistics, FormerFiles.of(table.metadata()).statistics());
  }

  /**
   * Deletes what earlier versions of the table listed and it no longer does, whoever expired it.
   */
  void deleteFiles(LoadedTable table) {
    OldMetadata old = new OldMetadata(run.catalogOf(table), table);
    old.unreadable()
        .forEach(file -> tally.unseen("The file %s, which cannot be read.".formatted(file)));
    tally.deleted(removal.deleteFiles(old.formerFiles()));
    tally.deleted(old.delete());
    EmptyFolders.delete(table, run.context().spark());
  }

  /**
   * Counts what an erasure would expire and delete. A current snapshot that is not clean is
   * replaced.
   */
  void predict(HistoryCheck check, LoadedTable table) {
    Set<Long> going = check.due();
    if (!check.isHeadClean() && run.keep().duration().isZero()) {
      going.addAll(SnapshotUtil.ancestorIds(table.head(), table.metadata()::snapshot));
      table
          .metadata()
          .refs()
          .forEach(
              (name, ref) -> {
                if (!name.equals(SnapshotRef.MAIN_BRANCH) && !Pins.isPin(name)) {
                  going.remove(ref.snapshotId());
                }
              });
    }
    going.removeAll(WriterProgress.keptForVectors(table.metadata()));
    expire(going, check, table);
    TableMetadata after = TableMetadata.buildFrom(table.metadata()).removeSnapshots(going).build();
    tally.deleted(
        UnlistedFiles.of(List.of(FormerFiles.of(table.metadata())), after, table.io())
            .inOrderOfDeletion()
            .stream()
            .flatMap(Set::stream)
            .filter(file -> isOwn.test(file) && !run.baseline().isClean(file))
            .count());
  }
}
