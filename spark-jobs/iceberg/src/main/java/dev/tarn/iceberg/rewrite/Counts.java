package dev.tarn.iceberg.rewrite;

import org.jspecify.annotations.Nullable;

/** What a run did or would do. {@code ConversionResult} describes the fields. */
public record Counts(
    long filesReused,
    long filesRewritten,
    long bytesWritten,
    long deleteFilesApplied,
    @Nullable Long rowsUpserted,
    @Nullable Long rowsDeleted) {

  /** For work that goes file by file, and so counts no upserted or deleted rows. */
  public static Counts ofFiles(long reused, long rewritten, long bytes, long deleteFiles) {
    return new Counts(reused, rewritten, bytes, deleteFiles, null, null);
  }

  /** For copies that stand for this many rewritten files, and that an earlier run wrote. */
  public Counts reusing(long copies, long rewritten, long bytes) {
    return new Counts(
        filesReused + copies,
        filesRewritten - rewritten,
        bytesWritten - bytes,
        deleteFilesApplied,
        rowsUpserted,
        rowsDeleted);
  }

  public Counts withBytesWritten(long bytes) {
    return new Counts(
        filesReused, filesRewritten, bytes, deleteFilesApplied, rowsUpserted, rowsDeleted);
  }
}
