package dev.tarn.iceberg.convert.sync;

import dev.tarn.iceberg.convert.cow.CowFiles;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.resume.SyncJournal;
import dev.tarn.iceberg.rewrite.Counts;
import dev.tarn.iceberg.rewrite.FileGroup;
import dev.tarn.iceberg.rewrite.FileWriters;
import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.upkeep.commit.UpkeepFiles;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.roaringbitmap.RoaringBitmap;

/** Writes the data and delete files of one run, and deletes them again if the run fails. */
public final class RunWriter {
  private final CowTable cow;
  private final CowFiles listed;
  private final FileWriters writers;

  /** For compactSource. Its files are named as those of upkeep, so that an erasure finds them. */
  private final FileWriters inSource;

  private final SyncJournal journal;
  private boolean noted;
  private boolean keepsCopies;
  private boolean leftFiles;

  RunWriter(FileWorkers workers, CowTable cow, CowFiles listed) {
    this.cow = cow;
    this.listed = listed;
    this.writers = new FileWriters(workers, cow.source().view(), cow.files().prefix());
    this.inSource = new FileWriters(workers, cow.source().view(), UpkeepFiles.prefix(cow.source()));
    this.journal = new SyncJournal(cow);
    if (SyncJournal.suits(cow)) {
      writers.resumingFrom(journal);
    }
  }

  /** See {@link dev.tarn.iceberg.convert.resume.AdoptedCopies#allowDeletingUseless}. */
  public void allowDeletingUselessCopies() {
    journal.adopted().allowDeletingUseless();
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

  /** Returns the plan's counts, with the copies of earlier runs as reused. */
  public Counts countsOf(RewritePlan plan, WrittenFiles written) {
    Set<String> adopted = journal.adopted().locations();
    Counts counts = plan.counts().withBytesWritten(written.bytes());
    for (GroupOutput output : written.outputs()) {
      List<ListedFile> taken =
          output.files().stream().filter(file -> adopted.contains(file.location())).toList();
      if (!taken.isEmpty()) {
        int inputs = taken.size() == output.files().size() ? output.group().inputs().size() : 0;
        counts = counts.reusing(taken.size(), inputs, Listed.bytesOf(taken));
      }
    }
    return counts;
  }

  /** Fails if this run wrote or took over one of these files and it is gone. */
  public void requirePresent(List<Listed> files) {
    Set<String> own = new HashSet<>(writers.written());
    own.addAll(journal.adopted().locations());
    TableFiles.requirePresent(
        Listed.locationsOf(files).stream().filter(own::contains).distinct().toList(), cow.io());
  }

  /** Keeps {@link #discard} off the files written so far, because the source may list them now. */
  public void handOver() {
    inSource.handOver();
  }

  /** See {@link dev.tarn.iceberg.convert.resume.AdoptedCopies#claim}. */
  public TableMetadata claimFiles(TableMetadata table) {
    return journal.adopted().claim(table, !journal.offered().isEmpty());
  }

  /** Call this once the run has published. */
  public void deleteReceipts() {
    journal.offered().deleteReceipts();
  }

  /** Call this first after a failure, if the run has certainly not published. */
  public void releaseClaims(TableFailure failure) {
    journal.adopted().releaseClaims();
    if (failure.code() == ErrorCode.VERIFY_FAILED
        || isAnyUnreadable(journal.adopted().locations(), failure)) {
      journal.adopted().reject();
    }
  }

  /** Deletes the run's files, other than the finished copies that another run may take over. */
  public void discard() {
    Set<String> kept = journal.offered().close();
    keepsCopies = !kept.isEmpty();
    leftFiles =
        !TableFiles.delete(
            writers.written().stream().filter(file -> !kept.contains(file)).toList(), cow.io());
    TableFiles.delete(inSource.written(), cow.source().io());
  }

  /** Whether {@link #discard} has left any that the next sync should have. */
  public boolean hasCopiesWorthKeeping() {
    return keepsCopies && journal.isWorthKeeping();
  }

  /** Deletes what {@link #discard} has left, unless another run has claimed it. */
  public void discardKeptCopies(LakeCatalog catalog) {
    if (keepsCopies && journal.offered().discard(catalog) && !writers.mayHaveMissedFiles()) {
      deleteNotes();
    }
  }

  /**
   * Call this last after a failure. The note stays if a later sync may still find files to delete.
   */
  public void deleteRunNote() {
    if (noted && !keepsCopies && !leftFiles && !writers.mayHaveMissedFiles()) {
      deleteNotes();
    } else if (noted && !cow.exists()) {
      journal.offered().checkNote();
    }
  }

  private void deleteNotes() {
    TableFiles.delete(List.of(cow.files().runNote(), cow.files().closedNote()), cow.io());
  }

  /** An earlier copy that is damaged or missing would fail every later sync. */
  private boolean isEarlierCopyAtFault(RewritePlan plan, TableFailure failure) {
    List<String> copies =
        plan.groups().stream()
            .flatMap(group -> group.selections().stream())
            .filter(RowSelection::inTarget)
            .map(selection -> selection.file().location())
            .toList();
    return isAnyUnreadable(copies, failure) || !TableFiles.missing(copies, cow.io()).isEmpty();
  }

  private static boolean isAnyUnreadable(Collection<String> files, TableFailure failure) {
    return failure.code() == ErrorCode.FILES_UNREADABLE
        && files.stream().anyMatch(file -> file.equals(failure.file()));
  }
}
