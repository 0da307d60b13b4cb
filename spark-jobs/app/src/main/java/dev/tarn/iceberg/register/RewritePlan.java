package dev.tarn.iceberg.register;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.cow.SyncRun;
import dev.tarn.iceberg.lake.Fingerprint;
import dev.tarn.iceberg.lake.LiveRows;
import dev.tarn.iceberg.lake.TableView;
import dev.tarn.iceberg.register.Ledger.FileState;
import dev.tarn.iceberg.register.Ledger.Rewrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.StructLikeMap;

/**
 * Sorts the source's data files into those to list as they are, to reuse copies of, and to rewrite.
 */
final class RewritePlan {
  /** Iceberg's compaction draws the line at the same share of the target size. */
  private static final double SMALL_FILE_RATIO = 0.75;

  private final TableView source;
  private final Map<String, FileScanTask> all;
  private final Map<String, FileScanTask> clean;
  private final Map<String, FileState> states = new HashMap<>();
  private final List<Rewrite> reused = new ArrayList<>();
  private final List<DataFile> reusedFiles = new ArrayList<>();
  private final List<List<FileScanTask>> groups = new ArrayList<>();

  private RewritePlan(TableView source) {
    this.source = source;
    this.all = source.files();
    this.clean = new LinkedHashMap<>(all);
  }

  static RewritePlan of(SyncRun run) {
    RewritePlan plan = new RewritePlan(run.source().view());
    EarlierWork earlier = EarlierWork.of(run.base());
    plan.findLiveRows(run, earlier.ledger());
    plan.reuse(run.options().compactSource() ? earlier.withoutOutputs() : earlier);
    if (run.options().mergeSmallFiles()) {
      plan.groupSmallFiles();
    }
    for (FileScanTask task : List.copyOf(plan.clean.values())) {
      if (plan.liveRows(task) != task.file().recordCount()) {
        plan.addGroup(List.of(task));
      }
    }
    return plan;
  }

  /** The files that the CoW table lists as they are. */
  List<DataFile> cleanFiles() {
    return clean.values().stream().map(FileScanTask::file).toList();
  }

  /** The files that the CoW table does not list, whichever sync rewrote them. */
  List<DataFile> replacedFiles() {
    return all.values().stream()
        .map(FileScanTask::file)
        .filter(file -> !clean.containsKey(file.location()))
        .toList();
  }

  List<DataFile> reusedFiles() {
    return reusedFiles;
  }

  /** The files to rewrite now. Each group gets output of its own, so it can be replaced alone. */
  List<List<FileScanTask>> groups() {
    return groups;
  }

  List<FileScanTask> inputs() {
    return groups.stream().flatMap(List::stream).toList();
  }

  long liveRows(FileScanTask task) {
    return requireNonNull(states.get(task.file().location())).live().count();
  }

  /** The ledger for the next sync, given the output of each group. */
  Ledger ledger(List<List<DataFile>> outputs) {
    List<Rewrite> rewrites = new ArrayList<>(reused);
    for (int i = 0; i < groups.size(); i++) {
      rewrites.add(
          new Rewrite(
              locations(groups.get(i).stream().map(FileScanTask::file)),
              locations(outputs.get(i).stream())));
    }
    Map<String, FileState> known = new HashMap<>(states);
    clean.forEach(
        (location, task) -> {
          if (task.deletes().isEmpty()) {
            known.remove(location);
          }
        });
    return new Ledger(known, rewrites);
  }

  static long targetFileSize(TableMetadata table) {
    return table.propertyAsLong(
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  private void findLiveRows(SyncRun run, Ledger ledger) {
    List<FileScanTask> unknown = new ArrayList<>();
    all.forEach(
        (location, task) -> {
          FileState known = ledger.files().get(location);
          if (known != null && known.equals(stateOf(task, known.live()))) {
            states.put(location, known);
          } else {
            unknown.add(task);
          }
        });
    LiveRows.probe(run.staged(), source, unknown)
        .forEach(
            (location, live) ->
                states.put(location, stateOf(requireNonNull(all.get(location)), live)));
  }

  private static FileState stateOf(FileScanTask task, LiveRows live) {
    return new FileState(FileState.entryOf(task.file()), Fingerprint.ofDeletes(task), live);
  }

  private void reuse(EarlierWork earlier) {
    for (Rewrite rewrite : earlier.ledger().rewrites()) {
      if (earlier.outputs().keySet().containsAll(rewrite.outputs())
          && rewrite.outputs().stream().noneMatch(all::containsKey)
          && rewrite.inputs().stream().allMatch(input -> hasSameRows(input, earlier.ledger()))) {
        reused.add(rewrite);
        rewrite.outputs().forEach(output -> reusedFiles.add(earlier.outputs().get(output)));
        rewrite.inputs().forEach(clean::remove);
      }
    }
  }

  private boolean hasSameRows(String location, Ledger ledger) {
    FileState then = ledger.files().get(location);
    FileState now = states.get(location);
    return then != null
        && now != null
        && then.entry().equals(now.entry())
        && then.live().equals(now.live());
  }

  private void groupSmallFiles() {
    TableMetadata table = source.metadata();
    long target = targetFileSize(table);
    StructLikeMap<List<FileScanTask>> byPartition =
        StructLikeMap.create(table.spec().partitionType());
    for (FileScanTask task : clean.values()) {
      if (task.file().specId() == table.defaultSpecId()
          && task.length() < target * SMALL_FILE_RATIO) {
        byPartition.computeIfAbsent(task.partition(), partition -> new ArrayList<>()).add(task);
      }
    }
    for (List<FileScanTask> small : byPartition.values()) {
      new BinPacking.ListPacker<FileScanTask>(target, 1, false)
          .pack(small, FileScanTask::length).stream()
              .filter(bin -> bin.size() > 1)
              .forEach(this::addGroup);
    }
  }

  private void addGroup(List<FileScanTask> group) {
    groups.add(group);
    group.forEach(task -> clean.remove(task.file().location()));
  }

  private static List<String> locations(Stream<DataFile> files) {
    return files.map(DataFile::location).toList();
  }
}
