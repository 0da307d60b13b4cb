package dev.tarn.iceberg.lake;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToLongFunction;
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

  private static final long MAX_BATCH_BYTES = 64 << 20;
  private static final long TASKS_PER_CORE = 4;

  private final JavaSparkContext spark;
  private final IdentityHashMap<TableMetadata, Broadcast<Table>> shipped = new IdentityHashMap<>();

  /** Runs on an executor. Its result must be serializable. */
  public interface FileWork<F, R> extends Serializable {
    R apply(Table table, F file) throws IOException;
  }

  FileWorkers(SparkSession session) {
    this.spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  /** The results, in the order of the files. */
  public <F extends Serializable, R> List<R> map(
      TableView view, List<F> files, ToLongFunction<F> bytes, FileWork<F, R> work) {
    List<R> results = new ArrayList<>();
    Iterator<List<F>> shares = share(files, bytes).iterator();
    while (shares.hasNext()) {
      // Each share repeats the delete files that apply to it, so all at once may not fit in memory.
      List<byte[]> batch = new ArrayList<>();
      for (long size = 0;
          shares.hasNext() && size < MAX_BATCH_BYTES;
          size += batch.get(batch.size() - 1).length) {
        batch.add(pack(shares.next()));
      }
      Broadcast<Table> table = ship(view);
      spark
          .parallelize(batch, batch.size())
          .map(share -> pack(run(table.value(), unpack(share), work)))
          .collect()
          .forEach(packed -> results.addAll(unpack(packed)));
    }
    return results;
  }

  private Broadcast<Table> ship(TableView view) {
    return shipped.computeIfAbsent(
        view.metadata(),
        metadata ->
            spark.broadcast(
                SerializableTableWithSize.copyOf(view.asTable(view.name().toString()))));
  }

  /** Runs of neighbours, so the files keep their order. */
  private <F> List<List<F>> share(List<F> files, ToLongFunction<F> bytes) {
    long total = files.stream().mapToLong(bytes).sum() + OPEN_COST * files.size();
    long perTask =
        Math.min(MAX_TASK_BYTES, total / (TASKS_PER_CORE * spark.defaultParallelism()) + 1);
    return new BinPacking.ListPacker<F>(perTask, 1, false)
        .pack(files, file -> bytes.applyAsLong(file) + OPEN_COST);
  }

  private static <F, R> List<R> run(Table table, List<F> files, FileWork<F, R> work)
      throws IOException {
    List<R> results = new ArrayList<>();
    for (F file : files) {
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
      for (Broadcast<Table> table : shipped.values()) {
        DeleteCache.forget(table.value());
        table.destroy();
      }
    }
  }
}
