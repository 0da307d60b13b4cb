package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.deletes.Ledger.Input;
import dev.tarn.iceberg.deletes.Ledger.Rewrite;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Decides what happens to each data file, or to its copy from an earlier run. A file that has lost
 * too many rows is rewritten. Any other stays, with a delete file for the rows that it has lost.
 */
public final class FilePlanner {
  private final DeletePolicy policy;
  private final Resolution source;
  private Map<String, ListedFile> listed = Map.of();
  private UnaryOperator<List<SourceFile>> projected = files -> List.of();
  private final List<RewriteUnit> units = new ArrayList<>();
  private final DeletePlanner deletes;

  private final List<ListedFile> kept = new ArrayList<>();
  private final List<Rewrite> reused = new ArrayList<>();
  private final List<FileGroup> groups = new ArrayList<>();
  private final Set<SourceFile> applied = new HashSet<>();

  public FilePlanner(Resolution source, DeletePolicy policy) {
    this.policy = policy;
    this.source = source;
    this.deletes = new DeletePlanner(policy.kind());
  }

  /**
   * Builds on the copies and delete files of the run that wrote the resolution's earlier ledger.
   *
   * @param published the data files and delete files that that run published
   * @param reusable tests for the copies and delete files that may be listed again
   */
  public FilePlanner reusing(List<Listed> published, Predicate<Listed> reusable) {
    listed = new HashMap<>(2 * published.size());
    List<ListedDelete> deleteFiles = new ArrayList<>();
    for (Listed file : published) {
      if (file instanceof ListedFile data) {
        listed.put(data.location(), data);
      } else {
        deleteFiles.add((ListedDelete) file);
      }
    }
    deletes.reuse(deleteFiles, reusable);
    source.earlier().rewrites().values().forEach(rewrite -> reuse(rewrite, reusable));
    return this;
  }

  private void reuse(Rewrite rewrite, Predicate<Listed> reusable) {
    List<ListedFile> copies = new ArrayList<>(rewrite.outputs().size());
    for (String location : rewrite.outputs()) {
      ListedFile copy = listed.get(location);
      if (copy == null || !reusable.test(copy)) {
        return;
      }
      copies.add(copy);
    }
    RewriteUnit unit = RewriteUnit.of(rewrite, copies, source);
    if (unit != null) {
      units.add(unit);
    }
  }

  /**
   * Copies some files with exactly the target's columns, where it would share them or copy their
   * bytes.
   *
   * @param chosen picks them from the files that the last run did not list
   */
  public FilePlanner projecting(UnaryOperator<List<SourceFile>> chosen) {
    projected = chosen;
    return this;
  }

  /** Plans a target that lists the source's files where they are. The target may be the source. */
  public RewritePlan sharingFiles(boolean mergeSmallFiles) {
    List<SourceFile> unlisted = new ArrayList<>();
    for (SourceFile file : planRewritesAndCopies(mergeSmallFiles)) {
      ListedFile known = source.isListedAsBefore(file) ? listed.get(file.location()) : null;
      if (known == null) {
        unlisted.add(file);
      } else {
        kept.add(known);
      }
      if (file.hasLostRows()) {
        planDeleteFile(RewriteUnit.of(file));
      }
    }
    kept.addAll(source.withStatistics(unlisted));
    return plan();
  }

  /** Plans a target that lists a byte-for-byte copy of each source file. */
  public RewritePlan copyingFiles(boolean mergeSmallFiles) {
    List<SourceFile> files = planRewritesAndCopies(mergeSmallFiles);
    Iterator<ListedFile> whole = source.withStatistics(files).iterator();
    for (SourceFile file : files) {
      groups.add(FileGroup.copying(whole.next(), file.removed()));
    }
    applied.addAll(files);
    return plan();
  }

  /** Plans rewrites and reused copies, and returns the source files that are neither. */
  private List<SourceFile> planRewritesAndCopies(boolean mergeSmallFiles) {
    Set<SourceFile> copied = Collections.newSetFromMap(new IdentityHashMap<>(units.size()));
    units.forEach(unit -> copied.addAll(unit.sources()));
    List<SourceFile> untouched = new ArrayList<>();
    for (SourceFile file : source.files().values()) {
      if (copied.contains(file)) {
        continue;
      }
      if (mergeSmallFiles || policy.rewrites(file.rows(), file.rows() - file.liveRows())) {
        units.add(RewriteUnit.of(file));
      } else {
        untouched.add(file);
      }
    }
    if (mergeSmallFiles) {
      SmallFiles.bins(units, source.table().targetFileSize(), policy).forEach(this::rewrite);
      units.removeIf(unit -> applied.contains(unit.sources().get(0)));
    }
    for (RewriteUnit unit : units) {
      if (policy.rewrites(unit.rows(), unit.lost())) {
        rewrite(List.of(unit));
      } else if (unit.copy() == null) {
        untouched.add(unit.sources().get(0));
      } else {
        reused.add(unit.copy());
        unit.selections().forEach(selection -> kept.add(selection.file()));
        planDeleteFile(unit);
      }
    }
    return planProjections(untouched);
  }

  private List<SourceFile> planProjections(List<SourceFile> files) {
    List<SourceFile> chosen =
        projected.apply(
            files.stream().filter(file -> !listed.containsKey(file.location())).toList());
    chosen.forEach(file -> groups.add(FileGroup.projecting(file.file(), file.removed())));
    applied.addAll(chosen);
    files.removeAll(new HashSet<>(chosen));
    return files;
  }

  private void rewrite(List<RewriteUnit> together) {
    List<SourceFile> files = together.stream().flatMap(unit -> unit.sources().stream()).toList();
    groups.add(
        FileGroup.rewriting(
            together.stream().flatMap(unit -> unit.toRead().stream()).toList(),
            files.stream().map(file -> new Input(file.location(), null)).toList()));
    applied.addAll(files);
  }

  private void planDeleteFile(RewriteUnit unit) {
    if (deletes.add(unit)) {
      applied.addAll(unit.sources());
    }
  }

  private RewritePlan plan() {
    List<ListedFile> inputs = groups.stream().flatMap(group -> group.inputs().stream()).toList();
    return new RewritePlan(
        kept,
        reused,
        groups,
        deletes.plan(),
        Counts.ofFiles(
            kept.size(), inputs.size(), Listed.bytesOf(inputs), source.deleteFilesOf(applied)));
  }
}
