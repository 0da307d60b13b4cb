package dev.tarn.iceberg.lake;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.spark.source.SerializableTableWithSize;
import org.apache.iceberg.util.BinPacking;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Runs Java code for each of a table's files, in Spark tasks. No query is planned. */
public final class FileWorkers implements AutoCloseable {
  private static final long OPEN_COST = 1 << 20;
  private static final long MAX_TASK_BYTES = 128 << 20;

  private final JavaSparkContext spark;
  private final IdentityHashMap<TableMetadata, Broadcast<Table>> shipped = new IdentityHashMap<>();

  /** Runs on an executor. Its result must be serializable. */
  public interface FileWork<R> extends Serializable {
    R apply(Table table, FileScanTask file) throws IOException;
  }

  FileWorkers(SparkSession session) {
    this.spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  /** The results, in the order of the files. */
  public <R> List<R> map(TableView view, List<? extends FileScanTask> files, FileWork<R> work) {
    if (files.isEmpty()) {
      return List.of();
    }
    Broadcast<Table> table =
        shipped.computeIfAbsent(
            view.metadata(),
            metadata ->
                spark.broadcast(
                    SerializableTableWithSize.copyOf(view.asTable(view.name().toString()))));
    List<byte[]> shares = share(List.copyOf(files)).stream().map(FileWorkers::pack).toList();
    return spark
        .parallelize(shares, shares.size())
        .map(share -> pack(run(table.value(), unpack(share), work)))
        .collect()
        .stream()
        .flatMap(results -> FileWorkers.<R>unpack(results).stream())
        .toList();
  }

  /** Runs of neighbours, so the files keep their order. */
  private List<List<FileScanTask>> share(List<FileScanTask> files) {
    long total = files.stream().mapToLong(FileWorkers::weight).sum();
    long perTask = Math.min(MAX_TASK_BYTES, total / (4L * spark.defaultParallelism()) + 1);
    return new BinPacking.ListPacker<FileScanTask>(perTask, 1, false)
        .pack(files, FileWorkers::weight);
  }

  private static long weight(FileScanTask file) {
    return file.length() + OPEN_COST;
  }

  private static <R> List<R> run(Table table, List<FileScanTask> files, FileWork<R> work)
      throws IOException {
    List<R> results = new ArrayList<>();
    for (FileScanTask file : files) {
      results.add(work.apply(table, file));
      TaskContext.get().killTaskIfInterrupted();
    }
    return results;
  }

  // An engine may use Kryo, which cannot read records back.
  private static byte[] pack(List<?> items) {
    return Utils.serialize(items);
  }

  private static <T> List<T> unpack(byte[] bytes) {
    return Utils.deserialize(bytes, FileWorkers.class.getClassLoader());
  }

  @Override
  public void close() {
    if (!spark.sc().isStopped()) {
      shipped.values().forEach(Broadcast::destroy);
    }
  }
}
