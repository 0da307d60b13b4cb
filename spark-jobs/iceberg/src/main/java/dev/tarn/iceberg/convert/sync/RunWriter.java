package dev.tarn.iceberg.convert.sync;

import dev.tarn.iceberg.convert.cow.CowFiles;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.rewrite.FileGroup;
import dev.tarn.iceberg.rewrite.FileWriters;
import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.upkeep.commit.UpkeepFiles;
import java.util.List;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/** Writes the data and delete files of one run, and deletes them again if the run fails. */
public final class RunWriter {
  private final CowTable cow;
  private final CowFiles listed;
  private final FileWriters writers;

  /** For compactSource. Its files are named as those of upkeep, so that an erasure finds them. */
  private final FileWriters inSource;

  private boolean noted;

  RunWriter(FileWorkers workers, CowTable cow, CowFiles listed) {
    this.cow = cow;
    this.listed = listed;
    this.writers = new FileWriters(workers, cow.source().view(), cow.files().prefix());
    this.inSource = new FileWriters(workers, cow.source().view(), UpkeepFiles.prefix(cow.source()));
  }

  /** Writes the note that tells a later sync to clean up if this run dies. */
  public void writeRunNote() {
    if (!noted) {
      RunFiles.write(cow.files().runNote(), cow.io());
      noted = true;
    }
  }

  /**
   * Writes the plan's files into the folder of the target, which is the CoW table or its source.
   */
  public WrittenFiles write(RewritePlan plan, TableView target) {
    writeRunNote();
    try {
      return (target.name().equals(cow.name()) ? writers : inSource)
          .write(plan, cow.deletes().kind(), target);
    } catch (Exception e) {
      if (isEarlierCopyAtFault(plan, TableFailure.of(e))) {
        cow.markUntrusted();
      }
      throw e;
    }
  }

  /** Copies files into the CoW table's folder, and returns one output per file. */
  public List<GroupOutput> copyToCowTable(List<ListedFile> files) {
    return writers.write(
        files.stream().map(file -> FileGroup.copying(file, new RoaringBitmap())).toList(),
        listed.draft());
  }

  /** Fails if this run wrote one of these files and it is gone. */
  public void requirePresent(List<Listed> files) {
    Set<String> own = Set.copyOf(writers.written());
    TableFiles.requirePresent(
        Listed.locationsOf(files).stream().filter(own::contains).distinct().toList(), cow.io());
  }

  /** Keeps {@link #discard} off the files written so far, because the source may list them now. */
  public void handOver() {
    inSource.handOver();
  }

  public void discard() {
    TableFiles.delete(writers.written(), cow.io());
    TableFiles.delete(inSource.written(), cow.source().io());
  }

  /**
   * Call this last after a failure. The note stays if a later sync may still find files to delete.
   */
  public void deleteRunNote() {
    if (noted && !writers.mayHaveMissedFiles()) {
      TableFiles.delete(List.of(cow.files().runNote()), cow.io());
    }
  }

  /** An earlier copy that is damaged or missing would fail every later sync. */
  private boolean isEarlierCopyAtFault(RewritePlan plan, TableFailure failure) {
    List<String> copies =
        plan.groups().stream()
            .flatMap(group -> group.selections().stream())
            .filter(RowSelection::inTarget)
            .map(selection -> selection.file().location())
            .toList();
    boolean damaged =
        failure.code() == ErrorCode.FILES_UNREADABLE
            && copies.stream().anyMatch(String.valueOf(failure.getMessage())::contains);
    return damaged || !TableFiles.missing(copies, cow.io()).isEmpty();
  }
}
