package dev.tarn.oms.rows;

import dev.tarn.driver.TaskData;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** Spreads work on data files over Spark's tasks, and rows over tasks by their table. */
public final class Tasks implements AutoCloseable {
  private static final long MAX_BYTES = 32 << 20;

  /** Fewer rows than this are not worth a task of their own. */
  private static final long MIN_ROWS = 10_000;

  private final JavaSparkContext spark;
  private final List<JavaRDD<Packed>> toFree = new ArrayList<>();
  private int unfinishedJobs;

  public interface Work<S, T> extends Serializable {
    Collection<T> apply(Iterator<S> items);
  }

  /** Files to read, and how. */
  public record Input(List<AddFile> files, Reading reading) {
    public Input(ParquetTable table, List<AddFile> files, char kind, Reading.Packing packing) {
      this(files, new Reading(table, kind, false, packing));
    }
  }

  private record InputFile(int input, AddFile file) implements Serializable {}

  public Tasks(SparkSession session) {
    this.spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  /** Gives each task some of the files, and returns what they make of them. */
  public <T> List<T> collect(List<AddFile> files, Work<AddFile, T> work) {
    return files.isEmpty() ? List.of() : collect(spread(files, file -> file), work);
  }

  /** Returns what each task makes of its rows. */
  public <S, T> List<T> collect(JavaRDD<S> rows, Work<S, T> work) {
    unfinishedJobs++;
    List<byte[]> results =
        rows.mapPartitions(part -> List.of(TaskData.pack(work.apply(part))).iterator()).collect();
    unfinishedJobs--;
    return results.stream().flatMap(bytes -> TaskData.<T>unpack(bytes).stream()).toList();
  }

  public JavaRDD<Packed> read(List<Input> inputs) {
    List<Reading> readings = inputs.stream().map(Input::reading).toList();
    List<InputFile> files = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      for (AddFile file : inputs.get(i).files()) {
        files.add(new InputFile(i, file));
      }
    }
    return spread(files, InputFile::file)
        .flatMap(item -> readings.get(item.input()).of(item.file()));
  }

  /** Each table's rows together, in the order of their keys. They spill to disk. */
  public JavaRDD<Packed> sort(List<Input> inputs) {
    JavaRDD<Packed> rows = read(inputs);
    return sort(rows, rows.getNumPartitions());
  }

  public JavaRDD<Packed> sort(JavaRDD<Packed> rows, int tasks) {
    JavaRDD<Packed> sorted =
        rows.mapToPair(row -> new Tuple2<>(row.key, row.bytes))
            .repartitionAndSortWithinPartitions(new ByTable(tasks))
            .map(pair -> new Packed(pair._1(), pair._2()));
    toFree.add(sorted);
    return sorted;
  }

  /** For rows that are used twice. */
  public JavaRDD<Packed> keep(JavaRDD<Packed> rows) {
    toFree.add(rows);
    return rows.persist(StorageLevel.MEMORY_AND_DISK());
  }

  private <T> JavaRDD<T> spread(List<T> items, Function<T, AddFile> file) {
    long bytes = items.stream().map(file).mapToLong(AddFile::size).sum();
    long rows = items.stream().map(file).map(FileStats::of).mapToLong(FileStats::rows).sum();
    int count =
        (int)
            Math.max(1 + bytes / MAX_BYTES, Math.min(spark.defaultParallelism(), rows / MIN_ROWS));
    List<List<T>> shares = Stream.<List<T>>generate(ArrayList::new).limit(count).toList();
    long[] sizes = new long[count];
    for (T item :
        items.stream().sorted(Comparator.comparingLong(one -> -file.apply(one).size())).toList()) {
      int lightest = 0;
      for (int i = 1; i < count; i++) {
        lightest = sizes[i] < sizes[lightest] ? i : lightest;
      }
      shares.get(lightest).add(item);
      sizes[lightest] += file.apply(item).size();
    }
    return spark
        .parallelize(shares.stream().map(TaskData::pack).toList(), count)
        .flatMap(share -> TaskData.<T>unpack(share).iterator());
  }

  /** Frees what the sorts left on disk, which Spark would do only after a garbage collection. */
  @Override
  public void close() {
    for (JavaRDD<Packed> rows : toFree) {
      if (rows.getStorageLevel().isValid()) {
        rows.unpersist(false);
      } else if (unfinishedJobs == 0) {
        // An interrupted job's tasks go on. Spark may stop if one finds its shuffle gone.
        rows.rdd().cleanShuffleDependencies(false);
      }
    }
  }

  private static final class ByTable extends Partitioner {
    private static final long serialVersionUID = 1;
    private final int tasks;

    ByTable(int tasks) {
      this.tasks = tasks;
    }

    @Override
    public int numPartitions() {
      return tasks;
    }

    // By range, so that the files that the tasks write can be told apart by their puids.
    @Override
    public int getPartition(Object key) {
      return (int) ((HexFormat.fromHexDigitsToLong((String) key, 0, 6) * tasks) >> 24);
    }
  }
}
