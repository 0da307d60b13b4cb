package dev.tarn.iceberg.cow;

import java.util.Collection;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/** What a sync did or would do. {@code ConversionResult} describes the fields. */
public record Work(
    long filesReused,
    long filesRewritten,
    long bytesWritten,
    long deleteFilesApplied,
    boolean sourceCompacted,
    @Nullable Long rowsUpserted,
    @Nullable Long rowsDeleted,
    @Nullable String note) {

  public static long bytesOf(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  public static long deleteFilesOf(Collection<FileScanTask> tasks) {
    DeleteFileSet deletes = DeleteFileSet.create();
    tasks.forEach(task -> deletes.addAll(task.deletes()));
    return deletes.size();
  }
}
