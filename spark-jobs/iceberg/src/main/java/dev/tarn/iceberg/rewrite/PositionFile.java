package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.parquet.Parquet;
import org.roaringbitmap.IntIterator;

/** Writes the position delete file of one data file, on an executor. */
final class PositionFile {
  private PositionFile() {}

  /** Always writes Parquet, which every reader of position deletes supports. */
  static ListedDelete write(RowSelection deleted, Destination to) throws IOException {
    ListedFile data = deleted.file();
    PositionDeleteWriter<Record> writer =
        Parquet.writeDeletes(to.newFile(data, FileFormat.PARQUET))
            .set(TableProperties.PARQUET_COMPRESSION, codecOf(to.properties()))
            .metricsConfig(
                MetricsConfig.fromProperties(
                    Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full")))
            .withSpec(data.spec())
            .withPartition(data.entry().partition())
            .buildPositionWriter();
    try (writer) {
      PositionDelete<Record> delete = PositionDelete.create();
      for (IntIterator positions = deleted.removed().getIntIterator(); positions.hasNext(); ) {
        writer.write(delete.set(data.location(), positions.next()));
      }
    }
    DeleteFile file =
        FileMetadata.deleteFileBuilder(data.spec())
            .copy(writer.toDeleteFile())
            .withReferencedDataFile(data.location())
            .build();
    return new ListedDelete(file, data.spec(), null);
  }

  private static String codecOf(Map<String, String> properties) {
    return properties.getOrDefault(
        TableProperties.DELETE_PARQUET_COMPRESSION,
        properties.getOrDefault(
            TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT));
  }
}
