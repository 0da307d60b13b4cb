package dev.tarn.iceberg.write;

import dev.tarn.iceberg.files.ListedFile;
import java.util.List;

/**
 * Pieces of one partition that get new files of their own, so that they can be replaced alone.
 *
 * @param verbatim whether it is one whole file, whose bytes are copied
 */
public record Group(List<Piece> pieces, boolean verbatim) {
  public long rows() {
    return pieces.stream().mapToLong(Piece::rows).sum();
  }

  public List<ListedFile> inputs() {
    return pieces.stream().map(Piece::file).toList();
  }
}
