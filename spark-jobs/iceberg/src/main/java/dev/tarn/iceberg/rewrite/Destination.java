package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.tasks.SharedTable;
import dev.tarn.parquet.NewFile;
import dev.tarn.parquet.WriteSettings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.spark.TaskContext;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskFailureListener;

/**
 * Creates a table's new files, on an executor.
 *
 * @param properties the settings to write with, in place of the table's
 * @param written gets the location of each new file, once its task has succeeded
 */
record Destination(
    SharedTable shared,
    String prefix,
    Map<String, String> properties,
    CollectionAccumulator<String> written)
    implements Serializable {
  /** File systems take 255 bytes in a name, and S3 1,024 in a key. The name is URL-encoded. */
  private static final int MAX_FOLDER_NAME = 255;

  Table table() {
    return shared.get();
  }

  FileFormat format() {
    return FileFormat.fromString(
        table()
            .properties()
            .getOrDefault(
                TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
  }

  boolean hasLineage() {
    return TableUtil.supportsRowLineage(table());
  }

  /** Returns the schema of its files, which includes row lineage if the table has that. */
  Schema schema() {
    return hasLineage() ? WriteSettings.withLineage(table().schema()) : table().schema();
  }

  /** Returns a new file in the partition of {@code like}. It is deleted if the task fails. */
  OutputFile newFile(ListedFile like, FileFormat format) {
    String name = format.addExtension(prefix + UUID.randomUUID());
    LocationProvider locations = table().locationProvider();
    String location =
        hasFolder(like)
            ? locations.newDataLocation(like.spec(), like.entry().partition(), name)
            : locations.newDataLocation(name);
    written.add(location);
    TaskFailureListener cleanUp =
        (task, cause) -> TableFiles.delete(List.of(location), table().io());
    TaskContext.get().addTaskFailureListener(cleanUp);
    return table().io().newOutputFile(location);
  }

  /** A partition's folder is only a convenience, and its values may be of any length. */
  private static boolean hasFolder(ListedFile file) {
    return !file.spec().isUnpartitioned()
        && file.spec().partitionToPath(file.entry().partition()).length() <= MAX_FOLDER_NAME;
  }

  NewFile newParquetFile(ListedFile like) {
    OutputFile file = newFile(like, FileFormat.PARQUET);
    return new NewFile(file, like.sibling(file.location(), FileFormat.PARQUET));
  }

  WriteSettings parquetSettings() {
    return new WriteSettings(
        table().schema(), hasLineage(), properties, MetricsConfig.forTable(table()));
  }
}
