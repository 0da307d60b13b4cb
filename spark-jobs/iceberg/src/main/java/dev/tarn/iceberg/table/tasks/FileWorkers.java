package dev.tarn.iceberg.table.tasks;

import dev.tarn.driver.TaskData;
import dev.tarn.driver.storage.StorageFault;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.spark.source.SerializableTableWithSize;
import org.apache.iceberg.util.BinPacking;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/** Runs Java code for each of a table's files, in Spark tasks. No query is planned. */
public final class FileWorkers implements AutoCloseable {
  private static final long OPEN_COST = 1 << 20;
  private static final long MAX_TASK_BYTES = 128 << 20;
  private static final long MAX_BATCH_BYTES = 64 << 20;
  private static final long TASKS_PER_CORE = 4;

  /** The driver reads this much in less time than a Spark job takes to start. */
  private static final long DRIVER_BYTES = 1 << 20;

  private static final int DRIVER_FILES = 16;

  /** More threads than cores, since they wait for an object store. */
  private static final ExecutorService DRIVER_THREADS =
      Executors.newFixedThreadPool(
          DRIVER_FILES,
          new BasicThreadFactory.Builder().namingPattern("tarn-read-%d").daemon(true).build());

  private final SparkSession session;
  private final JavaSparkContext spark;
  private final IdentityHashMap<TableMetadata, SharedTable> shared = new IdentityHashMap<>();
  private final List<Broadcast<Table>> broadcasts = new ArrayList<>();

  /** Runs on an executor. */
  public interface Task<F, R> extends Serializable {
    R apply(F input) throws IOException;
  }

  public FileWorkers(SparkSession session) {
    this.session = session;
    this.spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  public int cores() {
    return spark.defaultParallelism();
  }

  /** Returns one of the session's settings, or null. */
  public @Nullable String setting(String name) {
    return session.conf().get(name, null);
  }

  /** Returns a size such as 64m from the session's settings, or 0 if it is not set. */
  public long bytesSetting(String name) {
    return new SparkConf(false).set(name, session.conf().get(name, "0")).getSizeAsBytes(name);
  }

  /** Returns a time such as 30s from the session's settings. */
  public Duration timeSetting(String name, String ifUnset) {
    return Duration.ofMillis(
        new SparkConf(false).set(name, session.conf().get(name, ifUnset)).getTimeAsMs(name));
  }

  /** Broadcasts the table to the executors, where it stays until {@link #close}. */
  public SharedTable share(TableView view) {
    return shared.computeIfAbsent(
        view.metadata(),
        metadata -> {
          Broadcast<Table> sent = spark.broadcast(SerializableTableWithSize.copyOf(view.asTable()));
          broadcasts.add(sent);
          return new SharedTable(sent::value);
        });
  }

  /** A list that tasks add to. It gets the additions of each task that succeeds. */
  public CollectionAccumulator<String> newList() {
    return spark.sc().collectionAccumulator();
  }

  /** Runs the task on each file, and returns the results in order. They must be serializable. */
  public <F extends Serializable, R> List<R> map(
      List<F> files, ToLongFunction<F> bytes, Task<F, R> task) {
    List<R> results = new ArrayList<>();
    Iterator<List<F>> shares = shares(files, bytes).iterator();
    while (shares.hasNext()) {
      // Each share repeats the delete files that apply to it, so all at once may not fit in memory.
      List<byte[]> batch = new ArrayList<>();
      for (long size = 0;
          shares.hasNext() && size < MAX_BATCH_BYTES;
          size += batch.get(batch.size() - 1).length) {
        batch.add(TaskData.pack(shares.next()));
      }
      spark
          .parallelize(batch, batch.size())
          .map(share -> TaskData.pack(run(TaskData.unpack(share), task)))
          .collect()
          .forEach(packed -> results.addAll(TaskData.unpack(packed)));
    }
    return results;
  }

  /**
   * Like {@link #map}, for a task that only reads a table's files. The driver reads a few small
   * ones itself.
   *
   * @param allBytes the most that a file's task reads, with the other files that it needs
   */
  public <F extends Serializable, R> List<R> read(
      TableView view,
      List<F> files,
      ToLongFunction<F> bytes,
      ToLongFunction<F> allBytes,
      Function<SharedTable, Task<F, R>> task) {
    if (files.size() > DRIVER_FILES || files.stream().mapToLong(allBytes).sum() > DRIVER_BYTES) {
      return map(files, bytes, task.apply(share(view)));
    }
    Table table = view.asTable();
    SharedTable local = new SharedTable(() -> table);
    try {
      return mapOnDriver(files, task.apply(local));
    } finally {
      local.forget();
    }
  }

  /** Runs the task on the driver's own threads, and returns the results in order. */
  public static <F, R> List<R> mapOnDriver(List<F> files, Task<F, R> task) {
    return TableFiles.mapInParallel(
        files,
        DRIVER_THREADS,
        file -> {
          try {
            return task.apply(file);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Streams chunks of each file to buckets, and returns one result per bucket that got any. */
  public <F extends Serializable, R> List<R> shuffle(
      List<F> files,
      ToLongFunction<F> bytes,
      int buckets,
      Task<F, Iterator<Tuple2<Integer, byte[]>>> scatter,
      Task<Iterator<byte[]>, R> gather) {
    List<R> results = new ArrayList<>();
    if (!files.isEmpty()) {
      JavaRDD<byte[]> gathered =
          scattered(files, bytes, scatter)
              .partitionBy(new HashPartitioner(buckets))
              .values()
              .mapPartitions(
                  chunks ->
                      chunks.hasNext()
                          ? List.of(TaskData.pack(List.of(classifying(gather, chunks)))).iterator()
                          : Collections.emptyIterator());
      gathered.collect().forEach(packed -> results.addAll(TaskData.unpack(packed)));
      gathered.rdd().cleanShuffleDependencies(false);
    }
    return results;
  }

  /**
   * Like {@link #shuffle}, but a task first reads the chunks that are addressed to its bucket
   * number, and then those addressed to that plus {@code buckets}. Returns the union of the
   * positions that the tasks found for each file index.
   */
  public <F extends Serializable> Map<Integer, RoaringBitmap> join(
      List<F> files,
      ToLongFunction<F> bytes,
      int buckets,
      Task<F, Iterator<Tuple2<Integer, byte[]>>> scatter,
      Task<Iterator<byte[]>, Map<Integer, RoaringBitmap>> gather) {
    JavaPairRDD<Integer, byte[]> found =
        scattered(files, bytes, scatter)
            .repartitionAndSortWithinPartitions(new HashPartitioner(buckets))
            .values()
            .mapPartitionsToPair(
                chunks ->
                    classifying(gather, chunks).entrySet().stream()
                        .map(
                            hits ->
                                new Tuple2<>(
                                    hits.getKey(), TaskData.pack(List.of(hits.getValue()))))
                        .iterator())
            .reduceByKey(
                (one, other) ->
                    TaskData.pack(List.of(RoaringBitmap.or(bitmapIn(one), bitmapIn(other)))),
                cores());
    Map<Integer, RoaringBitmap> positions = new HashMap<>();
    found.collect().forEach(hits -> positions.put(hits._1(), bitmapIn(hits._2())));
    // A warm driver would otherwise keep the shuffle files until its next garbage collection.
    found.rdd().cleanShuffleDependencies(false);
    return positions;
  }

  private static RoaringBitmap bitmapIn(byte[] packed) {
    return TaskData.<RoaringBitmap>unpack(packed).get(0);
  }

  private <F> JavaPairRDD<Integer, byte[]> scattered(
      List<F> files, ToLongFunction<F> bytes, Task<F, Iterator<Tuple2<Integer, byte[]>>> scatter) {
    List<byte[]> shares = shares(files, bytes).stream().map(TaskData::pack).toList();
    return spark
        .parallelize(shares, shares.size())
        .flatMap(share -> TaskData.<F>unpack(share).iterator())
        .flatMapToPair(file -> classifying(scatter, file));
  }

  /** Splits the files into one list per task, keeping their order. */
  private <F> List<List<F>> shares(List<F> files, ToLongFunction<F> bytes) {
    long total = files.stream().mapToLong(bytes).sum() + OPEN_COST * files.size();
    long perTask = Math.min(MAX_TASK_BYTES, total / (TASKS_PER_CORE * cores()) + 1);
    return new BinPacking.ListPacker<F>(perTask, 1, false)
        .pack(files, file -> bytes.applyAsLong(file) + OPEN_COST);
  }

  private static <F, R> List<R> run(List<F> files, Task<F, R> task) throws IOException {
    List<R> results = new ArrayList<>();
    for (F file : files) {
      results.add(classifying(task, file));
      if (TaskContext.get().isInterrupted()) {
        throw new TaskKilledException();
      }
    }
    return results;
  }

  /** A storage client's own exception may not reach the driver. See {@link TableFailure}. */
  private static <F, R> R classifying(Task<F, R> task, F input) throws IOException {
    try {
      return task.apply(input);
    } catch (IOException | RuntimeException e) {
      if (StorageFault.of(e) != null) {
        throw TableFailure.of(e);
      }
      throw e;
    }
  }

  @Override
  public void close() {
    shared.values().forEach(SharedTable::forget);
    if (!spark.sc().isStopped()) {
      broadcasts.forEach(Broadcast::destroy);
    }
  }
}
