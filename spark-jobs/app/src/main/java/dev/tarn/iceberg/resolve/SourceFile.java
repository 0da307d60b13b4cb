package dev.tarn.iceberg.resolve;

import dev.tarn.iceberg.files.Fingerprint;
import dev.tarn.iceberg.files.ListedFile;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/** A data file of the source, with the delete files that may remove rows from it. */
public record SourceFile(ListedFile file, List<DeleteFile> deletes) implements Serializable {
  public String location() {
    return file.location();
  }

  /** Covers all that a reader takes from the entry: lineage columns and partition values. */
  public String entryFingerprint() {
    DataFile entry = file.entry();
    return Fingerprint.of(
        file.bytes() + " " + entry.specId() + " " + file.sequence() + " " + entry.firstRowId());
  }

  /** Differs whenever other deletes apply to the file. */
  public String deletesFingerprint() {
    return deletes.isEmpty()
        ? ""
        : Fingerprint.of(
            deletes.stream().map(SourceFile::idOf).sorted().collect(Collectors.joining("\n")));
  }

  public static long deleteFilesOf(Collection<SourceFile> files) {
    return files.stream()
        .flatMap(file -> file.deletes().stream())
        .map(SourceFile::idOf)
        .distinct()
        .count();
  }

  // Deletion vectors share a location.
  private static String idOf(DeleteFile delete) {
    return delete.location() + "#" + delete.contentOffset();
  }
}
