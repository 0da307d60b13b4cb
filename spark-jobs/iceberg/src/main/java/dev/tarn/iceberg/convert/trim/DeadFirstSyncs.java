package dev.tarn.iceberg.convert.trim;

import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.RunFiles.Note;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.List;
import java.util.Set;

/** Deletes the files of first syncs that never tried to create their table. */
public final class DeadFirstSyncs {
  private DeadFirstSyncs() {}

  /**
   * Returns whether it deleted any. Such a sync may still be running. It writes its table's note
   * and then looks for its run's, so this goes the other way round, and one sees the other.
   */
  public static boolean delete(TableFolder folder) {
    Set<String> tables = folder.neverCreated();
    if (tables.isEmpty()) {
      return false;
    }
    List<String> open =
        folder.notes.stream()
            .filter(note -> tables.contains(note.table()))
            .map(Note::location)
            .toList();
    tables.forEach(table -> RunFiles.write(folder.run.closedNoteOf(table), folder.io()));
    TableFiles.delete(open, folder.io());

    TableFolder closed = new TableFolder(folder.cow, folder.run);
    tables.retainAll(closed.neverCreated());
    return !tables.isEmpty()
        && open.stream().noneMatch(closed::hasNote)
        && new Sweep(closed).afterDrop(tables);
  }
}
