package dev.tarn.oms.upkeep;

import dev.tarn.contract.oms.DeltaSql;
import dev.tarn.oms.store.HadoopFiles;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Delta's VACUUM, held to the files that only this table can need. By itself it deletes every old
 * file in the folder that the table does not list, also those of a table within it.
 */
final class TableVacuum {
  private static final Pattern DATA_FILE = Pattern.compile(".*\\.parquet|deletion_vector_.*\\.bin");
  private static final Duration LONGEST_WRITE = Duration.ofDays(7);
  private static final String INVENTORY = "tarn_inventory";
  private static final StructType COLUMNS =
      StructType.fromDDL("path STRING, length BIGINT, isDir BOOLEAN, modificationTime BIGINT");

  private final SparkSession spark;
  private final HadoopFiles storage;
  private final Path folder;
  private final @Nullable Long retainHours;
  private final List<FileStatus> deletable;
  private final int keptForClones;

  /**
   * Finds what it would delete.
   *
   * @param cloned the names of the files that other tables list
   */
  TableVacuum(
      SparkSession spark, HadoopFiles storage, Snapshot snapshot, TableLog log, Set<String> cloned)
      throws IOException {
    this.spark = spark;
    this.storage = storage;
    this.folder = snapshot.deltaLog().dataPath();
    Duration own = Duration.ofMillis(DeltaLog.tombstoneRetentionMillis(snapshot.metadata()));
    Long asked = log.retainHours();
    this.retainHours = asked != null && Duration.ofHours(asked).compareTo(own) > 0 ? asked : null;
    Set<String> retained = retainHours == null ? Set.of() : removedWithin(retainHours, log);

    List<FileStatus> files = new ArrayList<>();
    Object prefixLength = DeltaConfigs.RANDOM_PREFIX_LENGTH().fromMetaData(snapshot.metadata());
    collect(
        folder,
        Pattern.compile("_change_data|.+=.*|\\p{Alnum}{2}|\\p{Alnum}{" + prefixLength + "}"),
        files);
    files.removeIf(file -> retained.contains(file.getPath().getName()));
    Set<String> unneeded =
        spark.sql(statement(files) + " DRY RUN").collectAsList().stream()
            .map(row -> row.getString(0))
            .collect(Collectors.toSet());
    files.removeIf(file -> !unneeded.contains(file.getPath().toString()));
    leaveOutUncommitted(files, log);
    this.deletable =
        files.stream().filter(file -> !cloned.contains(file.getPath().getName())).toList();
    this.keptForClones = files.size() - deletable.size();
  }

  /** Delta forgets a removal after the table's own retention, and then goes by the file's age. */
  private static Set<String> removedWithin(long hours, TableLog log) throws IOException {
    Instant since = Instant.now().minus(Duration.ofHours(hours));
    if (!log.reachesBackTo(since)) {
      throw new Skip(
          "LOG_TOO_SHORT",
          "Its last VACUUM retained %d hours, and its log is too short to show what was removed within them. Raise its delta.deletedFileRetentionDuration to that."
              .formatted(hours));
    }
    return log.removedSince(since);
  }

  /** Under a short retention, Delta would delete the files that a writer has yet to commit. */
  private static void leaveOutUncommitted(List<FileStatus> files, TableLog log) throws IOException {
    Instant since = Instant.now().minus(LONGEST_WRITE);
    Predicate<FileStatus> isRecent = file -> file.getModificationTime() >= since.toEpochMilli();
    if (files.stream().anyMatch(isRecent)) {
      Set<String> removed = log.removedSince(since);
      files.removeIf(isRecent.and(file -> !removed.contains(file.getPath().getName())));
    }
  }

  long files() {
    return deletable.size();
  }

  long bytes() {
    return deletable.stream().mapToLong(FileStatus::getLen).sum();
  }

  int keptForClones() {
    return keptForClones;
  }

  /** Delta checks each file again, against the table as it is by now. */
  void run() {
    spark.sql(statement(deletable)).collectAsList();
  }

  private String statement(List<FileStatus> inventory) {
    List<Row> rows =
        inventory.stream()
            .map(
                file ->
                    RowFactory.create(
                        file.getPath().toString(),
                        file.getLen(),
                        false,
                        file.getModificationTime()))
            .toList();
    spark.createDataFrame(rows, COLUMNS).createOrReplaceTempView(INVENTORY);
    return DeltaSql.vacuumOnly(folder.toString(), INVENTORY, retainHours);
  }

  /** Looks only where Delta writes: in partitions, change data, and folders with a random name. */
  private void collect(Path parent, Pattern folders, List<FileStatus> files) throws IOException {
    List<FileStatus> entries = storage.list(parent);
    if (!parent.equals(folder)
        && (!TableUpkeep.isInside(parent, folder)
            || entries.stream()
                .anyMatch(entry -> entry.getPath().getName().equals(HadoopFiles.LOG)))) {
      return;
    }
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && folders.matcher(name).matches()) {
        collect(entry.getPath(), folders, files);
      } else if (entry.isFile() && DATA_FILE.matcher(name).matches()) {
        files.add(entry);
      }
    }
  }
}
