package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.List;

/**
 * The files that the target table is to list.
 *
 * @param kept files that stay as they are: the source's, or copies from earlier runs
 * @param reused which source files the kept copies were made from
 * @param groups the data files to write
 * @param deletes the delete files for the kept data files
 * @param counts estimates. The bytes written are the size of the files to be replaced
 */
public record RewritePlan(
    List<ListedFile> kept,
    List<Ledger.Rewrite> reused,
    List<FileGroup> groups,
    DeleteFiles deletes,
    Counts counts) {

  /** A plan that writes one delete file for each of these data files, and nothing else. */
  public static RewritePlan ofDeletes(List<RowSelection> wanted) {
    return new RewritePlan(
        List.of(),
        List.of(),
        List.of(),
        new DeleteFiles(List.of(), wanted),
        Counts.ofFiles(0, 0, 0, 0));
  }

  /**
   * Position delete files or deletion vectors.
   *
   * @param kept those of earlier runs that are still right
   * @param wanted the data files that need a new one, each with its deleted rows
   */
  public record DeleteFiles(List<ListedDelete> kept, List<RowSelection> wanted) {
    public static final DeleteFiles NONE = new DeleteFiles(List.of(), List.of());
  }
}
