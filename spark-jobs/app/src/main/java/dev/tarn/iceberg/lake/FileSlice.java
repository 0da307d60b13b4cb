package dev.tarn.iceberg.lake;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/** A byte range of a data file, which Iceberg's planner will not split further. */
public record FileSlice(FileScanTask whole, long start, long length) implements FileScanTask {
  /** Cuts a file into equal ranges. Each row group is read by exactly one of them. */
  public static List<FileSlice> cut(FileScanTask file, long maxBytes) {
    long count = (file.length() - 1) / maxBytes + 1;
    long size = (file.length() - 1) / count + 1;
    List<FileSlice> slices = new ArrayList<>();
    for (long start = 0; start < file.length(); start += size) {
      slices.add(new FileSlice(file, start, Math.min(size, file.length() - start)));
    }
    return slices;
  }

  @Override
  public Iterable<FileScanTask> split(long targetSplitSize) {
    return List.of(this);
  }

  @Override
  public int filesCount() {
    return 1;
  }

  @Override
  public DataFile file() {
    return whole.file();
  }

  @Override
  public List<DeleteFile> deletes() {
    return whole.deletes();
  }

  @Override
  public Schema schema() {
    return whole.schema();
  }

  @Override
  public PartitionSpec spec() {
    return whole.spec();
  }

  @Override
  public Expression residual() {
    return whole.residual();
  }
}
