package dev.tarn.iceberg.upkeep;

import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.FileWriters;
import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.check.RowCountCheck;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.upkeep.commit.SourceCommits;
import dev.tarn.iceberg.upkeep.commit.UpkeepFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.util.BinPacking;

/** Carries out one plan: writes and checks its files, and commits them in parts. */
final class Pass {

  /**
   * The least time between two parts. A writer gives up after a few lost races in a row, so commits
   * must be rare. A kill loses about this much work.
   */
  private static final String COMMIT_INTERVAL = "spark.tarn.upkeepCommitInterval";

  private final FileWorkers workers;
  private final LoadedTable table;
  private final SourceCommits commits;
  private final FileWriters writers;
  private final Progress progress;
  private final List<GroupOutput> pending = new ArrayList<>();
  private boolean isWhole = true;

  Pass(FileWorkers workers, LoadedTable table, SourceCommits commits, Progress progress) {
    this.workers = workers;
    this.table = table;
    this.commits = commits;
    this.writers =
        new FileWriters(workers, table.view(), UpkeepFiles.prefix(table)).keepingFilesWhole();
    this.progress = progress;
  }

  /** Returns false if a commit kept some of the plan from landing, so that a new one is needed. */
  boolean run(UpkeepPlan plan) {
    Duration interval = workers.timeSetting(COMMIT_INTERVAL, "30s");
    List<SourceFile> marks = plan.marks();
    long lastCommit = System.nanoTime();
    try {
      for (Iterator<List<UpkeepPlan.Rewrite>> batches = batchesOf(plan).iterator();
          batches.hasNext(); ) {
        write(batches.next());
        if (batches.hasNext() && System.nanoTime() - lastCommit >= interval.toNanos()) {
          commit(marks);
          if (lacksRowIds(plan)) {
            return false;
          }
          marks = List.of();
          lastCommit = System.nanoTime();
        }
      }
      boolean droppedAll = commit(marks).cleanup().isComplete();
      return isWhole && (droppedAll || plan.shortfall() != null);
    } catch (Exception | FSError e) {
      TableFiles.delete(writers.written(), table.io());
      throw e;
    }
  }

  /** The first part gives ids to the rows of an upgraded table, which later copies would lack. */
  private boolean lacksRowIds(UpkeepPlan plan) {
    return TableUtil.supportsRowLineage(table.view().asTable())
        && plan.rewrites().stream()
            .flatMap(rewrite -> rewrite.files().stream())
            .anyMatch(file -> file.file().entry().firstRowId() == null);
  }

  /** A batch gives each core about one file of the target size. */
  private List<List<UpkeepPlan.Rewrite>> batchesOf(UpkeepPlan plan) {
    long bytes = (long) ((double) workers.cores() * (double) table.view().targetFileSize());
    return new BinPacking.ListPacker<UpkeepPlan.Rewrite>(bytes, 1, false)
        .pack(plan.rewrites(), UpkeepPlan.Rewrite::bytes);
  }

  private void write(List<UpkeepPlan.Rewrite> batch) {
    List<GroupOutput> outputs =
        writers.write(batch.stream().map(UpkeepPlan.Rewrite::group).toList(), table.view());
    progress.wrote(Listed.bytesOf(GroupOutput.filesOf(outputs)));
    RowCountCheck.require(workers, table.view(), outputs);
    pending.addAll(outputs);
  }

  private SourceCommits.Result commit(List<SourceFile> marks) {
    SourceCommits.Result result;
    try {
      result = commits.commit(pending, marks);
    } finally {
      if (commits.mayHaveLanded()) {
        writers.handOver();
      }
    }
    progress.landed(result);
    Set<GroupOutput> landed = Collections.newSetFromMap(new IdentityHashMap<>());
    landed.addAll(result.rewrites());
    List<GroupOutput> lost = pending.stream().filter(output -> !landed.contains(output)).toList();
    TableFiles.delete(Listed.locationsOf(GroupOutput.filesOf(lost)), table.io());
    isWhole &= result.isWhole();
    pending.clear();
    return result;
  }
}
