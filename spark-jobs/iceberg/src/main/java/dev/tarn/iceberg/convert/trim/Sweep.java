package dev.tarn.iceberg.convert.trim;

import dev.tarn.iceberg.convert.cow.AdoptedIds;
import dev.tarn.iceberg.convert.cow.CowIndex;
import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.RunFiles.Note;
import dev.tarn.iceberg.convert.cow.RunFiles.Stamp;
import dev.tarn.iceberg.deletes.index.IndexFolder;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FSError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the files of runs that died, and of tables that Tarn dropped. Iceberg's orphan removal
 * cannot run on a REGISTER table.
 */
public final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);

  private final LoadedTable cow;
  private final RunFiles run;
  private final TableFolder folder;
  private final long oldestLiveBase;

  public Sweep(TableFolder folder) {
    this.folder = folder;
    this.cow = folder.cow;
    this.run = folder.run;
    this.oldestLiveBase = RunFiles.oldestLiveBase(cow.metadata());
  }

  /**
   * Deletes what dead runs left, and this run's note. With {@code always}, it lists the folder even
   * if no note says that a run died, and deletes the key index too. Returns false if files may have
   * stayed. So do the notes then, and the next sync tries again.
   */
  public boolean afterSync(Ownership ownership, boolean always) {
    try {
      boolean deletable = ownership.mayDeleteFiles(cow.metadata());
      Set<String> tableNotes = new HashSet<>(Set.of(run.tableNote(deletable)));
      AdoptedIds.of(cow.metadata()).forEach(id -> tableNotes.add(run.adoptionNote(id)));
      tableNotes.forEach(this::writeIfMissing);
      Set<String> neverCreated = folder.neverCreated();
      Predicate<Note> obsolete =
          note -> neverCreated.contains(note.table()) || isObsolete(note, tableNotes);
      boolean runsDied =
          folder.notes.stream()
              .filter(obsolete)
              .anyMatch(note -> !note.location().equals(run.runNote()));
      if ((always || runsDied)
          && deletable
          && !TableFiles.delete(deadFiles(always || !CowIndex.isKept(cow)), cow.io())) {
        return false;
      }
      return deleteNotes(obsolete);
    } catch (RuntimeException | FSError e) {
      warn(e);
      // A manifest is gone if a later sync has trimmed the table, and that one sweeps too.
      return TableFailure.of(e).code() == ErrorCode.FILE_MISSING;
    }
  }

  /**
   * Lists the files that runs wrote, and that no snapshot lists or can come to list. Those of the
   * key index count only {@code withIndex}.
   */
  public List<String> deadFiles(boolean withIndex) {
    Set<String> neverCreated = folder.neverCreated();
    Set<String> listed = History.fileNames(cow.metadata(), cow.io());
    return files(
        (name, stamp) -> {
          if (IndexFolder.isIndexFile(name) && stamp.table().equals(run.table())) {
            return withIndex;
          }
          return (neverCreated.contains(stamp.table()) || canNoLongerPublish(stamp))
              && !listed.contains(name);
        });
  }

  /** Lists the files that runs wrote for the tables with these ids. */
  public List<String> filesOf(Set<String> tables) {
    Set<String> ids = folder.idsOf(tables);
    return files((name, stamp) -> ids.contains(stamp.table()));
  }

  /** Deletes all files that runs wrote for these dropped tables. Returns whether it could. */
  public boolean afterDrop(Set<String> tables) {

    try {
      TableFiles.delete(filesOf(tables), cow.io());
      if (filesOf(tables).isEmpty()) {
        Set<String> ids = folder.idsOf(tables);
        deleteNotes(note -> ids.contains(note.table()) || tables.contains(note.owner()));
        return true;
      }
    } catch (RuntimeException e) {
      warn(e);
    }
    return false;
  }

  private void writeIfMissing(String note) {
    if (!folder.hasNote(note)) {
      RunFiles.write(note, cow.io());
    }
  }

  private boolean isObsolete(Note note, Set<String> tableNotes) {
    return folder.ownIds.contains(note.table())
        && (note.base() == null
            ? !tableNotes.contains(note.location())
            : note.base() < oldestLiveBase);
  }

  private boolean canNoLongerPublish(Stamp stamp) {
    return folder.ownIds.contains(stamp.table()) && stamp.base() < oldestLiveBase;
  }

  private List<String> files(BiPredicate<String, Stamp> unused) {
    List<String> files = new ArrayList<>();
    for (String location : TableFiles.list(run.folder(), cow.io())) {
      Stamp stamp = RunFiles.stampOf(location);
      if (stamp != null && unused.test(TableFiles.fileName(location), stamp)) {
        files.add(location);
      }
    }
    return files;
  }

  private boolean deleteNotes(Predicate<Note> obsolete) {
    return TableFiles.delete(
        folder.notes.stream().filter(obsolete).map(Note::location).toList(), cow.io());
  }

  private void warn(Throwable thrown) {
    LOG.warn("Cannot sweep the folder of {}: {}", cow.name(), TableFailure.of(thrown).getMessage());
  }
}
