package dev.tarn.iceberg.lake;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/**
 * Finds {@link LiveRows} on the driver, from the deletes alone, where that is quicker than a Spark
 * job.
 */
final class PositionProbe {
  private static final int MAX_DELETE_FILES = 256;
  private static final long MAX_DELETES = 2_000_000;
  private static final long MAX_ROWS = 200_000_000;

  /** That of Spark's xxhash64, so that both probes give one answer. */
  private static final long SEED = 42;

  private PositionProbe() {}

  /** Whether the files have only a few position deletes or deletion vectors, each of one file. */
  static boolean suits(List<FileScanTask> files) {
    List<DeleteFile> deletes =
        files.stream()
            .flatMap(file -> file.deletes().stream())
            .limit(MAX_DELETE_FILES + 1)
            .toList();
    return deletes.size() <= MAX_DELETE_FILES
        && deletes.stream().allMatch(ContentFileUtil::isFileScoped)
        && deletes.stream().mapToLong(DeleteFile::recordCount).sum() <= MAX_DELETES
        && files.stream().mapToLong(file -> file.file().recordCount()).sum() <= MAX_ROWS;
  }

  static Map<String, LiveRows> count(TableView table, List<FileScanTask> files) {
    Map<String, LiveRows> live = new ConcurrentHashMap<>();
    Storage.inParallel(files, file -> live.put(file.file().location(), count(table, file)));
    return live;
  }

  private static LiveRows count(TableView table, FileScanTask file) {
    PositionDeleteIndex deleted =
        new BaseDeleteLoader(table.io()::newInputFile)
            .loadPositionDeletes(file.deletes(), file.file().location());
    long count = 0;
    long hash = 0;
    for (long position = 0; position < file.file().recordCount(); position++) {
      if (!deleted.isDeleted(position)) {
        count++;
        hash ^= XXH64.hashLong(position, SEED);
      }
    }
    return new LiveRows(count, hash);
  }
}
