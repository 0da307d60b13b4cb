package dev.tarn.iceberg.register;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;

import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.FileSlice;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.Storage;
import dev.tarn.iceberg.lake.TableView;
import dev.tarn.iceberg.parquet.ParquetCopies;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.spark.SparkWriteOptions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Writes the live rows of each group of a plan to new files in the source's data folder. */
final class Rewriter {
  private static final long MIN_SLICE_BYTES = 32L << 20;
  private static final String INPUT = "_tarn_input";
  private static final String PARTITION = "_tarn_partition";

  private final StagedFiles staged;
  private final TableView source;
  private final RewritePlan plan;
  private final List<List<DataFile>> outputs = new ArrayList<>();
  private final List<String> written = new ArrayList<>();

  Rewriter(StagedFiles staged, TableView source, RewritePlan plan) {
    this.staged = staged;
    this.source = source;
    this.plan = plan;
  }

  /** Returns each group's files, in the order of the groups. */
  List<List<DataFile>> rewrite() {
    plan.groups().forEach(group -> outputs.add(new ArrayList<>()));
    List<Integer> withRows =
        IntStream.range(0, outputs.size()).filter(group -> liveRows(group) > 0).boxed().toList();
    try {
      rewriteSingly(withRows.stream().filter(group -> inputs(group).size() == 1).toList());
      merge(withRows.stream().filter(group -> inputs(group).size() > 1).toList());
      withRows.forEach(this::checkRowCount);
    } catch (Exception e) {
      Storage.delete(written, source.io());
      throw e;
    }
    return outputs;
  }

  /** A large file is cut into slices while cores would idle. No row is shuffled. */
  private void rewriteSingly(List<Integer> groups) {
    long bytes = groups.stream().mapToLong(group -> inputs(group).get(0).length()).sum();
    long perCore = bytes / staged.spark().sparkContext().defaultParallelism() + 1;
    long sliceBytes = Math.max(MIN_SLICE_BYTES, Math.min(perCore, maxFileSize()));
    List<FileSlice> slices = new ArrayList<>();
    List<Integer> groupOfSlice = new ArrayList<>();
    for (int group : groups) {
      for (FileSlice slice : FileSlice.cut(inputs(group).get(0), sliceBytes)) {
        slices.add(slice);
        groupOfSlice.add(group);
      }
    }

    List<ParquetCopies.Copy> copies = ParquetCopies.of(staged, source, slices, maxFileSize());
    List<Integer> left = new ArrayList<>();
    for (int slice = 0; slice < slices.size(); slice++) {
      ParquetCopies.Copy copy = copies.get(slice);
      if (!copy.done()) {
        left.add(slice);
      } else if (copy.file() != null) {
        written.add(copy.file().location());
        outputs.get(groupOfSlice.get(slice)).add(copy.file());
      }
    }
    if (!left.isEmpty()) {
      write(
          staged.readApart(source, left.stream().map(slices::get).toList()),
          left.stream().map(groupOfSlice::get).toList());
    }
  }

  private void merge(List<Integer> groups) {
    if (groups.isEmpty()) {
      return;
    }
    List<FileScanTask> files = new ArrayList<>();
    List<Row> routes = new ArrayList<>();
    for (int partition = 0; partition < groups.size(); partition++) {
      for (FileScanTask task : inputs(groups.get(partition))) {
        files.add(task);
        routes.add(RowFactory.create(task.file().location(), partition));
      }
    }
    StructType routeType = new StructType().add(INPUT, "string").add(PARTITION, "int");
    Dataset<Row> rows =
        staged
            .read(source, files)
            .withColumn(INPUT, col("_file"))
            .join(broadcast(staged.spark().createDataFrame(routes, routeType)), INPUT)
            .repartitionById(groups.size(), col(PARTITION))
            .drop(INPUT, PARTITION);
    write(rows, groups);
  }

  private void write(Dataset<Row> rows, List<Integer> groupOfPartition) {
    Map<String, String> options =
        Map.of(
            SparkWriteOptions.DISTRIBUTION_MODE, DistributionMode.NONE.modeName(),
            SparkWriteOptions.TARGET_FILE_SIZE_BYTES, String.valueOf(maxFileSize()));
    List<DataFile> files = staged.write(source, rows, options);
    files.forEach(file -> written.add(file.location()));
    for (DataFile file : files) {
      outputs.get(groupOfPartition.get(StagedFiles.partitionThatWrote(file))).add(file);
    }
  }

  private void checkRowCount(int group) {
    long rows = outputs.get(group).stream().mapToLong(DataFile::recordCount).sum();
    if (rows != liveRows(group)) {
      throw ErrorCode.UNEXPECTED.because(
          "rewriting %s gave %d rows and not %d."
              .formatted(inputs(group).get(0).file().location(), rows, liveRows(group)));
    }
  }

  // A file near the target size must not leave a tiny second one.
  private long maxFileSize() {
    return (long) (1.8 * RewritePlan.targetFileSize(source.metadata()));
  }

  private List<FileScanTask> inputs(int group) {
    return plan.groups().get(group);
  }

  private long liveRows(int group) {
    return inputs(group).stream().mapToLong(plan::liveRows).sum();
  }
}
