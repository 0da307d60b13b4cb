package dev.tarn.iceberg.upkeep;

import dev.tarn.iceberg.table.files.ListedFile;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Predicts the size of copies from manifest entries. */
final class CopySizes {

  /** In a file of fewer rows, each column's headers and dictionary outweigh its values. */
  private static final long FEW_ROWS = 100;

  private final double bytesPerRow;

  /** The file with the most rows shows how well the table's rows compress. */
  CopySizes(List<ListedFile> table) {
    this.bytesPerRow =
        table.stream()
            .max(Comparator.comparingLong(ListedFile::rows))
            .map(CopySizes::bytesPerRow)
            .orElse(0.0);
  }

  /** What some rows of the file add to a copy. */
  long ofRows(ListedFile file, long rows) {
    double own = bytesPerRow(file);
    return Math.round((double) rows * (file.rows() < FEW_ROWS ? Math.min(own, bytesPerRow) : own));
  }

  /** What a copy takes besides its rows: mostly its footer. */
  static long ofFooter(ListedFile file) {
    return file.bytes() - columnBytes(file);
  }

  private static double bytesPerRow(ListedFile file) {
    return (double) columnBytes(file) / (double) Math.max(1, file.rows());
  }

  private static long columnBytes(ListedFile file) {
    Map<Integer, Long> sizes = file.entry().columnSizes();
    long sum = sizes == null ? 0 : sizes.values().stream().mapToLong(Long::longValue).sum();
    return sum > 0 ? Math.min(sum, file.bytes()) : file.bytes();
  }
}
