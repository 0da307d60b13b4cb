package dev.tarn.iceberg.convert.trim;

import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.RunFiles.Note;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Deletes the files of first syncs that never tried to create their table. */
public final class DeadFirstSyncs {
  private DeadFirstSyncs() {}

  /** Returns whether it deleted any. */
  public static boolean delete(TableFolder folder) {
    return delete(folder, folder.neverCreated());
  }

  /** Deletes those of these staged tables, or nothing if one has tried to create its table. */
  public static boolean delete(TableFolder folder, Set<String> tables) {
    if (tables.isEmpty() || !folder.neverCreated().containsAll(tables)) {
      return false;
    }
    TableFolder closed = close(folder, tables);
    return closed != null && new Sweep(closed).afterDrop(tables);
  }

  /**
   * Keeps the first syncs that the folder's notes name from publishing, and returns the folder as
   * it is then. Returns null if any may still publish.
   *
   * <p>Such a sync may be running. It writes its table's note and then looks for its run's, so this
   * goes the other way round, and one sees the other.
   */
  public static @Nullable TableFolder close(TableFolder folder) {
    return close(folder, folder.neverCreated());
  }

  private static @Nullable TableFolder close(TableFolder folder, Set<String> tables) {
    List<String> open =
        folder.notes.stream()
            .filter(note -> tables.contains(note.table()))
            .map(Note::location)
            .toList();
    tables.forEach(table -> RunFiles.write(folder.run.closedNoteOf(table), folder.io()));
    TableFiles.delete(open, folder.io());

    TableFolder closed = folder.readAgain();
    return closed.neverCreated().containsAll(tables) && open.stream().noneMatch(closed::hasNote)
        ? closed
        : null;
  }
}
