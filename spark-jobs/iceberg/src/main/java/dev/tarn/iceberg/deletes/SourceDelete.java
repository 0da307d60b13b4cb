package dev.tarn.iceberg.deletes;

import org.jspecify.annotations.Nullable;

/**
 * A delete file or vector that a {@link Resolution} has applied.
 *
 * @param dataFile the only one that it names, or null if it may apply to several
 */
public record SourceDelete(
    String location, @Nullable Long offset, long sequence, @Nullable String dataFile) {

  static SourceDelete of(FileEntry entry) {
    return new SourceDelete(entry.location(), entry.offset(), entry.sequence(), entry.dataFile());
  }

  public boolean isVector() {
    return offset != null;
  }
}
