package dev.tarn.iceberg.lake;

import dev.tarn.contract.conversion.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Table metadata, committed or not, with the means to read and write its data files. */
public record TableView(
    TableName name, TableMetadata metadata, FileIO io, LocationProvider locations) {

  /** The current snapshot's data files with their deletes, by location. */
  public Map<String, FileScanTask> files() {
    Map<String, FileScanTask> files = new LinkedHashMap<>();
    try (CloseableIterable<FileScanTask> tasks =
        asTable(name.toString()).newScan().includeColumnStats().planFiles()) {
      for (FileScanTask task : tasks) {
        if (files.put(task.file().location(), task) != null) {
          throw ErrorCode.UNSUPPORTED_TABLE.because(
              "%s lists the data file %s twice. Compact it first."
                  .formatted(name, task.file().location()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  /** The files of another snapshot. Unlike time travel, this reads them by the current schema. */
  public Map<String, FileScanTask> filesAt(long snapshotId) {
    if (metadata.snapshot(snapshotId) == null) {
      throw ErrorCode.CONFLICT.because(
          "the snapshot %d of %s expired during the sync.".formatted(snapshotId, name));
    }
    TableMetadata moved =
        TableMetadata.buildFrom(metadata)
            .setBranchSnapshot(snapshotId, SnapshotRef.MAIN_BRANCH)
            .build();
    return new TableView(name, moved, io, locations).files();
  }

  Table asTable(String tableName) {
    return new BaseTable(new StaticTableOperations(metadata, io, locations), tableName);
  }
}
