package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rows of one partition that are written to files of their own, so that a later run can replace
 * those alone.
 *
 * @param standsFor the source files whose rows the new files hold
 */
public record FileGroup(List<RowSelection> selections, Kind kind, List<Ledger.Input> standsFor) {
  /** What the new files have of the old. */
  public enum Kind {
    LIVE_ROWS,
    /** One file's rows at their old positions, deleted or not, with the target's columns. */
    ALL_ROWS,
    ALL_BYTES
  }

  public static FileGroup rewriting(List<RowSelection> selections, List<Ledger.Input> standsFor) {
    return new FileGroup(selections, Kind.LIVE_ROWS, standsFor);
  }

  /** A byte-for-byte copy of a source file. It keeps the rows that the file has lost. */
  public static FileGroup copying(ListedFile file, RoaringBitmap lost) {
    return whole(file, lost, Kind.ALL_BYTES);
  }

  /** Like {@link #copying}, but with exactly the target's columns. */
  static FileGroup projecting(ListedFile file, RoaringBitmap lost) {
    return whole(file, lost, Kind.ALL_ROWS);
  }

  private static FileGroup whole(ListedFile file, RoaringBitmap lost, Kind kind) {
    return new FileGroup(
        List.of(RowSelection.ofSource(file, lost)),
        kind,
        List.of(new Ledger.Input(file.location(), lost.isEmpty() ? null : new RoaringBitmap())));
  }

  public boolean keepsLostRows() {
    return kind != Kind.LIVE_ROWS;
  }

  boolean verbatim() {
    return kind == Kind.ALL_BYTES;
  }

  public long rows() {
    return selections.stream().mapToLong(RowSelection::rows).sum();
  }

  public List<ListedFile> inputs() {
    return selections.stream().map(RowSelection::file).toList();
  }
}
