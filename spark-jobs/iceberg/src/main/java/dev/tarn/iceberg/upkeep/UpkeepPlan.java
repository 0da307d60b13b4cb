package dev.tarn.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceDelete;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.rewrite.FileGroup;
import dev.tarn.iceberg.rewrite.FileWriters;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.upkeep.commit.DeleteCleanup;
import dev.tarn.iceberg.upkeep.commit.LiveFiles;
import dev.tarn.parquet.pages.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what happens to each data file of a snapshot: it is rewritten, alone or merged with
 * others; it gets one delete file for all the rows that it has lost; or it stays as it is.
 */
final class UpkeepPlan {

  private final Resolution read;
  private final LiveFiles live;
  private final DeletePolicy policy;
  private final Budget budget;
  private final Map<String, SourceFile> marks = new LinkedHashMap<>();
  private final List<Rewrite> rewrites = new ArrayList<>();

  /** Files that become one, and the predicted size of that. */
  record Rewrite(List<SourceFile> files, long bytes) {

    FileGroup group() {
      return FileGroup.rewriting(files.stream().map(RowSelection::of).toList(), List.of());
    }

    long oldest() {
      return files.stream()
          .mapToLong(file -> requireNonNull(file.file().sequence()))
          .min()
          .orElseThrow();
    }
  }

  /**
   * Delete files come first, since they gain the most for their bytes. Rewrites go oldest first, so
   * that bounded runs reach every file in turn, and the old equality deletes can be dropped.
   *
   * @param unmerged the locations of files that must not be merged
   */
  UpkeepPlan(
      LoadedTable table, Resolution read, LiveFiles live, UpkeepGoal goal, Set<String> unmerged) {
    this.read = read;
    this.live = live;
    this.policy = goal.deletes().fittedTo(table);
    this.budget = new Budget(goal.maxBytes(), live);
    List<SourceFile> files =
        read.files().values().stream()
            .sorted(Comparator.comparing(file -> requireNonNull(file.file().sequence())))
            .toList();

    // A file that is to be rewritten gets a delete file too, in case its rewrite does not fit.
    for (SourceFile file : files) {
      if (needsDeleteFile(file) && budget.admits(List.of(file), deleteFileBytes(file))) {
        marks.put(file.location(), file);
      }
    }
    for (Rewrite rewrite : wantedRewrites(files, goal, unmerged)) {
      long saved =
          rewrite.files().stream()
              .filter(file -> marks.containsKey(file.location()))
              .mapToLong(this::deleteFileBytes)
              .sum();
      if (budget.admits(rewrite.files(), rewrite.bytes() - saved)) {
        rewrites.add(rewrite);
        rewrite.files().forEach(file -> marks.remove(file.location()));
      }
    }
  }

  List<Rewrite> rewrites() {
    return rewrites;
  }

  /** The files that get a new delete file. */
  List<SourceFile> marks() {
    return List.copyOf(marks.values());
  }

  /** Says what maxBytes left out, or returns null if it left out nothing. */
  @Nullable String shortfall() {
    return budget.shortfall();
  }

  /** Predicts the outcome of a run that meets no conflict and needs one commit. */
  UpkeepReport forecast() {
    Set<String> replaced = new HashSet<>();
    rewrites.forEach(rewrite -> rewrite.files().forEach(file -> replaced.add(file.location())));
    Set<String> changed = new HashSet<>(replaced);
    changed.addAll(marks.keySet());
    DeleteCleanup cleanup = DeleteCleanup.of(read, live, changed, Set.of());

    long written =
        rewrites.stream().mapToLong(Rewrite::bytes).sum()
            + marks.values().stream().mapToLong(this::deleteFileBytes).sum()
            + cleanup.moved().stream()
                .mapToLong(
                    vector ->
                        vector.bytes() + DeletePolicy.of(Deletes.VECTORS).deleteFileBytes(0, 0))
                .sum();
    long freed =
        Listed.storedBytesOf(cleanup.removed())
            + Listed.bytesOf(
                live.data().stream().filter(file -> replaced.contains(file.location())).toList());
    FileTotals before = FileTotals.of(live);
    FileTotals after =
        new FileTotals(
            before.dataFiles()
                - replaced.size()
                + rewrites.stream().mapToLong(this::copiesOf).sum(),
            before.deleteFiles() - cleanup.unneeded().size() + marks.size(),
            before.bytes() - freed + written);
    int commits = changed.isEmpty() && cleanup.unneeded().isEmpty() ? 0 : 1;
    return new UpkeepReport(
        before, after, replaced.size(), cleanup.unneeded().size(), written, commits, shortfall());
  }

  private boolean needsDeleteFile(SourceFile file) {
    SourceDelete own = read.soleDeleteOf(file);
    return !policy.rewrites()
        && file.hasLostRows()
        && file.liveRows() > 0
        && (own == null || own.isVector() != (policy.kind() == Deletes.VECTORS));
  }

  private List<Rewrite> wantedRewrites(
      List<SourceFile> files, UpkeepGoal goal, Set<String> unmerged) {
    long target = read.table().targetFileSize();
    CopySizes sizes = new CopySizes(live.data());
    Map<String, Merges.Candidate> alone = new LinkedHashMap<>();
    List<Merges.Candidate> small = new ArrayList<>();
    Iterator<ListedFile> entries = read.withStatistics(files).iterator();
    for (SourceFile file : files) {
      ListedFile entry = entries.next();
      boolean isDue =
          policy.rewrites(entry.rows(), entry.rows() - file.liveRows())
              || goal.alsoRewrite().contains(file.location());
      Merges.Candidate one =
          new Merges.Candidate(entry, file.liveRows(), sizes.ofRows(entry, file.liveRows()), isDue);
      if (isDue) {
        alone.put(file.location(), one);
      }
      if (goal.isRoutine()
          && !unmerged.contains(file.location())
          && Merges.isSmall(isDue ? bytesOf(List.of(one)) : entry.bytes(), target)) {
        small.add(one);
      }
    }
    List<List<Merges.Candidate>> groups = new ArrayList<>();
    for (List<Merges.Candidate> bin : Merges.bins(small, target)) {
      // A merge that is too large is split, so that bounded runs still get somewhere.
      groups.addAll(
          budget.couldHold(bytesOf(bin)) ? List.of(bin) : Merges.bins(bin, budget.left() / 2));
    }
    groups.forEach(bin -> bin.forEach(one -> alone.remove(one.file().location())));
    alone.values().forEach(one -> groups.add(List.of(one)));
    return groups.stream()
        .map(
            group ->
                new Rewrite(
                    group.stream()
                        .map(one -> requireNonNull(read.files().get(one.file().location())))
                        .toList(),
                    bytesOf(group)))
        .sorted(Comparator.comparingLong(Rewrite::oldest))
        .toList();
  }

  private static long bytesOf(List<Merges.Candidate> group) {
    return group.stream().allMatch(one -> one.rows() == 0)
        ? 0
        : CopySizes.ofFooter(group.get(0).file())
            + group.stream().mapToLong(Merges.Candidate::bytes).sum();
  }

  private long copiesOf(Rewrite rewrite) {
    if (rewrite.files().stream().allMatch(file -> file.liveRows() == 0)) {
      return 0;
    }
    return rewrite.files().size() > 1
        ? 1
        : Slice.cut(rewrite.files().get(0).file().bytes(), FileWriters.largestFile(read.table()))
            .size();
  }

  private long deleteFileBytes(SourceFile file) {
    return policy.deleteFileBytes(file.file().rows(), file.removed().getLongCardinality());
  }
}
