package dev.tarn.iceberg.upkeep;

import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.upkeep.commit.LiveFiles;

/** The files of one snapshot. Each vector counts as a delete file. */
public record FileTotals(long dataFiles, long deleteFiles, long bytes) {

  static FileTotals of(LiveFiles files) {
    return new FileTotals(
        files.data().size(),
        files.deletes().size(),
        Listed.bytesOf(files.data()) + Listed.storedBytesOf(files.deletes()));
  }
}
