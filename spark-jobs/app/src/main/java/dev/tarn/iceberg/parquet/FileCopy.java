package dev.tarn.iceberg.parquet;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.tarn.iceberg.lake.DeletedRows;
import dev.tarn.iceberg.lake.FileSlice;
import dev.tarn.iceberg.lake.FileWorkers;
import dev.tarn.iceberg.lake.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.spark.TaskContext;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskFailureListener;

/**
 * Copies the live rows of a Parquet file, or of a slice, on an executor.
 *
 * @param written gets the location of each new file, once its task has succeeded
 */
record FileCopy(
    DeletedRows deleted, Map<String, String> writeProperties, CollectionAccumulator<String> written)
    implements FileWorkers.FileWork<FileSlice, ParquetCopies.Copy> {

  @Override
  public ParquetCopies.Copy apply(Table table, FileSlice file) throws IOException {
    boolean lineage = TableUtil.supportsRowLineage(table);
    Schema schema = lineage ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
    PeekingIterator<Long> gone = Iterators.peekingIterator(deleted.in(table, file).iterator());
    DataWriter<RowCopy> writer = null;
    try (CloseableIterable<RowCopy> rowGroups =
        Parquet.read(table.io().newInputFile(file.file()))
            .project(schema)
            .split(file.start(), file.length())
            .recordsPerBatch(Integer.MAX_VALUE)
            .createBatchedReaderFunc(stored -> RowCopy.of(table.schema(), lineage, file, stored))
            .build()) {
      for (RowCopy rows : rowGroups) {
        if (!rows.fits()) {
          return new ParquetCopies.Copy(false, null);
        }

        while (rows.findRow(gone)) {
          writer = writer == null ? open(table, file, schema, rows) : writer;
          writer.write(rows);
        }
      }
    } finally {
      if (writer != null) {
        writer.close();
      }
    }
    return new ParquetCopies.Copy(true, writer == null ? null : writer.toDataFile());
  }

  private DataWriter<RowCopy> open(Table table, FileScanTask file, Schema schema, RowCopy rows)
      throws IOException {
    TaskContext task = TaskContext.get();
    OutputFileFactory names =
        OutputFileFactory.builderFor(table, task.partitionId(), task.taskAttemptId())
            .format(FileFormat.PARQUET)
            .build();
    EncryptedOutputFile output =
        table.spec().isUnpartitioned()
            ? names.newOutputFile()
            : names.newOutputFile(table.spec(), file.partition());
    String location = output.encryptingOutputFile().location();
    written.add(location);
    TaskFailureListener cleanUp = (failed, cause) -> Storage.delete(List.of(location), table.io());
    task.addTaskFailureListener(cleanUp);
    return Parquet.writeData(output)
        .forTable(table)
        .schema(schema)
        .setAll(writeProperties)
        .withSpec(table.spec())
        .withPartition(file.partition())
        .withSortOrder(table.sortOrder())
        .createWriterFunc(type -> rows)
        .build();
  }
}
