package dev.tarn.iceberg.rewrite;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.rewrite.GroupOutput.Tally;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.files.WriteProperties;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import dev.tarn.parquet.pages.Slice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.spark.SparkSQLProperties;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Writes the new files of a plan, in Spark tasks. No row is shuffled. */
public final class FileWriters {
  /** Writing a position takes about as long as copying this much of a data file. */
  private static final long BYTES_PER_POSITION = 16;

  private static final long MIN_SLICE_BYTES = 32L << 20;

  /** A file near the target size must not leave a tiny second one. */
  private static final double MAX_FILE_RATIO = 1.8;

  private final FileWorkers workers;
  private final TableView source;
  private final String prefix;
  private final CollectionAccumulator<String> written;
  private boolean mayHaveMissedFiles;
  private boolean splitsToUseCores = true;
  private @Nullable CopyJournal journal;

  /** The name of each new file starts with the prefix. */
  public FileWriters(FileWorkers workers, TableView source, String prefix) {
    this.workers = workers;
    this.source = source;
    this.prefix = prefix;
    this.written = workers.newList();
  }

  /** Splits only files far over the target size, even if cores then idle. */
  public FileWriters keepingFilesWhole() {
    splitsToUseCores = false;
    return this;
  }

  /** Takes over the copies that the journal has, and records the new ones in it. */
  public FileWriters resumingFrom(CopyJournal earlier) {
    journal = earlier;
    return this;
  }

  /** The size above which a file's copy is always split. */
  public static long largestFile(TableView table) {
    return Math.max(MIN_SLICE_BYTES, (long) (MAX_FILE_RATIO * table.targetFileSize()));
  }

  /** Writes the plan's data files, and then its delete files. The target may be the source. */
  public WrittenFiles write(RewritePlan plan, Deletes kind, TableView target) {
    List<GroupOutput> outputs = write(plan.groups(), target);
    List<RowSelection> deletedRows =
        Stream.concat(
                plan.deletes().wanted().stream(),
                outputs.stream().flatMap(GroupOutput::deletedRows))
            .map(RowSelection::withoutStatistics)
            .toList();
    return new WrittenFiles(
        target,
        outputs,
        kind == Deletes.VECTORS
            ? writeVectors(deletedRows, target)
            : writePositions(deletedRows, target),
        deletedRows);
  }

  /** Writes data files into the target's data folder, and returns one output per group. */
  public List<GroupOutput> write(List<FileGroup> groups, TableView target) {
    long sliceBytes = sliceBytes(groups);
    List<List<CopyTask>> copies =
        groups.stream().map(group -> copiesOf(group, sliceBytes)).toList();
    Iterator<CopyTask.Done> done =
        run(copies.stream().flatMap(List::stream).toList(), target).iterator();
    List<GroupOutput> outputs = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      outputs.add(
          outputOf(groups.get(i), copies.get(i).stream().map(copy -> done.next()).toList()));
    }
    return outputs;
  }

  /** Returns the files that were written and not handed over, for cleaning up after a failure. */
  public List<String> written() {
    return written.value();
  }

  /** Forgets the files written so far, because a table may list them from now on. */
  public void handOver() {
    written.reset();
  }

  /**
   * Whether tasks that outlived a failed one may have written files that {@link #written} lacks.
   */
  public boolean mayHaveMissedFiles() {
    return mayHaveMissedFiles;
  }

  private List<CopyTask.Done> run(List<CopyTask> copies, TableView target) {
    if (copies.isEmpty()) {
      return List.of();
    }
    SharedTable from = workers.share(source);
    Destination to = destination(target);
    FileWorkers.Task<CopyTask, CopyTask.Done> task = copy -> copy.run(from, to);
    if (journal == null) {
      return inTasks(copies, CopyTask::bytes, task);
    }
    mayHaveMissedFiles = true;
    List<CopyTask.Done> done =
        new ResumedCopies(workers, journal)
            .run(copies, ResumedCopies.settingsOf(source, target, compression()), task);
    mayHaveMissedFiles = false;
    return done;
  }

  private List<ListedDelete> writePositions(List<RowSelection> deletedRows, TableView target) {
    if (deletedRows.isEmpty()) {
      return List.of();
    }
    Destination destination = destination(target);
    return inTasks(
        deletedRows,
        deleted -> BYTES_PER_POSITION * deleted.removed().getLongCardinality(),
        deleted -> PositionFile.write(deleted, destination));
  }

  /** Runs on the driver, which already has the bitmaps. */
  private List<ListedDelete> writeVectors(List<RowSelection> deletedRows, TableView target) {
    return TableFiles.flatMapInParallel(
        VectorFile.bins(deletedRows),
        bin -> {
          String name = FileFormat.PUFFIN.addExtension(prefix + UUID.randomUUID());
          String location = target.locations().newDataLocation(name);
          written.add(location);
          return VectorFile.write(bin, target.io().newOutputFile(location));
        });
  }

  private Destination destination(TableView target) {
    Map<String, String> wanted = target.properties();
    wanted.putAll(compression());
    if (TypeUtil.find(target.metadata().schema(), Types.BooleanType.get()::equals) != null) {
      // Spark's vectorized reader refuses the booleans of version 2 pages.
      wanted.remove("write.parquet.page-version");
    }
    Map<String, String> usable = WriteProperties.usable(wanted, target.metadata().location());
    return new Destination(workers.share(target), prefix, usable, written);
  }

  private <F extends Serializable, R> List<R> inTasks(
      List<F> files, ToLongFunction<F> bytes, FileWorkers.Task<F, R> task) {
    mayHaveMissedFiles = true;
    List<R> done = workers.map(files, bytes, task);
    mayHaveMissedFiles = false;
    return done;
  }

  /** Large files are cut into slices if cores would otherwise idle. */
  private long sliceBytes(List<FileGroup> groups) {
    long perCore =
        groups.stream().mapToLong(group -> Listed.bytesOf(group.inputs())).sum() / workers.cores()
            + 1;
    long largest = largestFile(source);
    return splitsToUseCores ? Math.min(Math.max(MIN_SLICE_BYTES, perCore), largest) : largest;
  }

  private static List<CopyTask> copiesOf(FileGroup group, long sliceBytes) {
    List<RowSelection> selections =
        group.selections().stream().map(RowSelection::withoutStatistics).toList();
    if (group.keepsLostRows()) {
      RowSelection all = RowSelection.ofSource(selections.get(0).file(), new RoaringBitmap());
      return List.of(new CopyTask(List.of(all), Slice.WHOLE, group.verbatim()));
    }
    if (selections.size() > 1 && group.rows() > 0) {
      return List.of(new CopyTask(selections, Slice.WHOLE, false));
    }
    return group.rows() == 0
        ? List.of()
        : Slice.cut(selections.get(0).file().bytes(), sliceBytes).stream()
            .map(slice -> new CopyTask(selections, slice, false))
            .toList();
  }

  private static GroupOutput outputOf(FileGroup group, List<CopyTask.Done> slices) {
    ListedFile first = group.selections().get(0).file();
    List<ListedFile> files = new ArrayList<>();
    for (CopyTask.Done slice : slices) {
      DataFile file = slice.file();
      if (file != null) {
        files.add(
            group.verbatim()
                ? first.at(file.location())
                : new ListedFile(
                    file, first.spec(), null, first.sorted() && group.selections().size() == 1));
      }
    }
    List<Tally> tallies = new ArrayList<>();
    for (RowSelection selection : group.selections()) {
      int index = tallies.size();
      // A file that keeps no row is not read, so its counts come from its footer.
      Tally unread = new Tally(selection.file().rows(), selection.removed().getLongCardinality());
      tallies.add(
          slices.stream()
              .map(slice -> slice.tallies().get(index))
              .reduce(Tally::plus)
              .orElse(unread));
    }
    return new GroupOutput(group, files, tallies);
  }

  /** The session's choice wins over the table's, as it does when Spark writes. */
  private Map<String, String> compression() {
    Map<String, String> properties = new HashMap<>();
    Map.of(
            SparkSQLProperties.COMPRESSION_CODEC, "compression-codec",
            SparkSQLProperties.COMPRESSION_LEVEL, "compression-level",
            SparkSQLProperties.COMPRESSION_STRATEGY, "compression-strategy")
        .forEach(
            (setting, property) -> {
              String value = workers.setting(setting);
              if (value != null) {
                Stream.of("parquet", "orc", "avro")
                    .forEach(format -> properties.put("write." + format + "." + property, value));
              }
            });
    return properties;
  }
}
