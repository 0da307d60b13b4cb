package dev.tarn.iceberg.deletes;

import dev.tarn.iceberg.table.files.ListedFile;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A data file of the source, and the rows that it has lost. */
public final class SourceFile {
  private final FileEntry entry;
  private final Function<FileEntry, ListedFile> describe;
  private final RoaringBitmap removed;
  private final @Nullable RoaringBitmap removedEarlier;
  private @Nullable ListedFile file;

  SourceFile(
      FileEntry entry,
      Function<FileEntry, ListedFile> describe,
      RoaringBitmap removed,
      @Nullable RoaringBitmap removedEarlier) {
    this.entry = entry;
    this.describe = describe;
    this.removed = removed;
    this.removedEarlier = removedEarlier;
  }

  public String location() {
    return entry.location();
  }

  /**
   * Returns its entry, corrected by its footer and without statistics. That is slow to build, and
   * most files of a sync never need it.
   */
  public synchronized ListedFile file() {
    if (file == null) {
      file = describe.apply(entry);
    }
    return file;
  }

  /** Returns the deleted positions, which must not be modified. */
  public RoaringBitmap removed() {
    return removed;
  }

  /** The rows that the file had lost at the last run, or null if that is not known. */
  public @Nullable RoaringBitmap removedEarlier() {
    return removedEarlier;
  }

  public boolean hasLostRows() {
    return !removed.isEmpty();
  }

  /** With the deleted ones. */
  public long rows() {
    return entry.rows();
  }

  public long liveRows() {
    return rows() - removed.getLongCardinality();
  }

  FileEntry entry() {
    return entry;
  }
}
