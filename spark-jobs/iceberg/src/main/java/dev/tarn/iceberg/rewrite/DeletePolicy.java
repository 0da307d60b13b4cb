package dev.tarn.iceberg.rewrite;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.table.catalog.LoadedTable;

/**
 * How a table leaves out deleted rows: by rewriting its data files, or with position delete files
 * or deletion vectors.
 *
 * @param rewriteAbove a file that has lost more than this share of its rows is rewritten, whatever
 *     the kind
 */
public record DeletePolicy(Deletes kind, double rewriteAbove) {
  public static final DeletePolicy DEFAULT = of(Deletes.REWRITE);

  /** The first table format that has deletion vectors, and takes no new position delete files. */
  public static final int VECTOR_FORMAT = 3;

  /** The fixed size of a position delete file: mostly its footer, which repeats the data path. */
  private static final long POSITION_FILE_BYTES = 1500;

  /** The fixed size of a vector: its headers, and its part of the Puffin file's footer. */
  private static final long VECTOR_BYTES = 350;

  private static final long BYTES_PER_POSITION = 2;

  public static DeletePolicy of(Deletes kind) {
    return new DeletePolicy(kind, 0.3);
  }

  public static boolean takesPositions(LoadedTable table) {
    return table.metadata().formatVersion() < VECTOR_FORMAT;
  }

  /** The same policy with the only kind of position delete that the table's format takes. */
  public DeletePolicy fittedTo(LoadedTable table) {
    return rewrites()
        ? this
        : new DeletePolicy(
            takesPositions(table) ? Deletes.POSITIONS : Deletes.VECTORS, rewriteAbove);
  }

  /** Estimates the size of the delete file for a data file that has lost some of its rows. */
  public long deleteFileBytes(long rows, long lost) {
    long positions = BYTES_PER_POSITION * lost;
    return switch (kind) {
      case REWRITE -> 0;
      case POSITIONS -> POSITION_FILE_BYTES + positions;
      // Where many rows of a block of 65,536 are gone, a vector takes a bit for each of its rows.
      case VECTORS -> VECTOR_BYTES + Math.min(positions, Math.max(rows, 1 << 16) / 8);
    };
  }

  /** Whether every file that has lost a row is rewritten. */
  public boolean rewrites() {
    return kind == Deletes.REWRITE;
  }

  /** Whether a file with this many rows is rewritten once it has lost that many. */
  public boolean rewrites(long rows, long lost) {
    return lost > 0 && (rewrites() || lost == rows || (double) lost / (double) rows > rewriteAbove);
  }
}
