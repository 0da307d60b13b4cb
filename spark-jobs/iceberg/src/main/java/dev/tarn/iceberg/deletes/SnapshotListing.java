package dev.tarn.iceberg.deletes;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;

/**
 * The live entries of one snapshot. The ledger stores it.
 *
 * @param schemaId the schema with which partition values and bounds were read
 * @param columns the field ids whose bounds the entries have
 * @param manifests the entries of each manifest, by {@link #keyOf}
 */
record SnapshotListing(int schemaId, Set<Integer> columns, Map<String, List<FileEntry>> manifests) {
  static final SnapshotListing EMPTY = new SnapshotListing(-1, Set.of(), Map.of());

  static String keyOf(ManifestFile manifest) {
    return manifest.path() + " " + manifest.sequenceNumber() + " " + manifest.firstRowId();
  }

  Stream<FileEntry> entries() {
    return manifests.values().stream().flatMap(List::stream);
  }

  /** The entries of the manifests that the other listing lacks, or has with other entries. */
  Stream<FileEntry> entriesBeyond(SnapshotListing other) {
    return manifests.entrySet().stream()
        .filter(
            manifest ->
                !Objects.equals(manifest.getValue(), other.manifests.get(manifest.getKey())))
        .flatMap(manifest -> manifest.getValue().stream());
  }

  /**
   * Counts the leading listings that have no path, partition value or bound that this one lacks.
   * Only those may stay on disk, since an erasure trusts the ledger of a clean snapshot.
   */
  int countRevealingNothing(List<SnapshotListing> earlier) {
    Map<String, FileEntry> now = new HashMap<>();
    for (int i = 0; i < earlier.size(); i++) {
      List<FileEntry> superseded = earlier.get(i).entriesBeyond(this).toList();
      if (!superseded.isEmpty() && now.isEmpty()) {
        entries().forEach(entry -> now.put(entry.id(), entry));
      }
      if (!superseded.stream()
          .allMatch(
              entry -> entry.equals(now.get(entry.id())) || entry.namesOnlyOneOf(now.keySet()))) {
        return i;
      }
    }
    return earlier.size();
  }

  Stream<FileEntry> dataFiles() {
    return entries().filter(entry -> entry.content() == FileContent.DATA);
  }

  Stream<FileEntry> deletes() {
    return entries().filter(entry -> entry.content() != FileContent.DATA);
  }
}
