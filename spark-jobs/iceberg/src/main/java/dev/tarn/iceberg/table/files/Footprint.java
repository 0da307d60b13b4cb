package dev.tarn.iceberg.table.files;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;

/** Measures what some snapshots of a table keep on disk. It reads each manifest once. */
public final class Footprint {
  private final FileIO io;
  private final Map<ManifestFile, Map<String, Long>> sizes = new ConcurrentHashMap<>();

  public Footprint(FileIO io) {
    this.io = io;
  }

  /** The bytes of the data and metadata files that these snapshots need and the others do not. */
  public long beyond(
      Collection<Snapshot> these, Collection<Snapshot> others, Predicate<String> counted) {
    Set<Snapshot> own = new HashSet<>(these);
    own.removeAll(others);
    if (own.isEmpty()) {
      return 0;
    }
    Set<ManifestFile> shared = TableFiles.manifests(others, io);
    Set<ManifestFile> manifests = TableFiles.manifests(own, io);
    manifests.removeAll(shared);
    Map<String, Long> files = filesIn(manifests);
    files.keySet().removeIf(counted.negate());
    if (!files.isEmpty()) {
      files.keySet().removeAll(filesIn(shared).keySet());
    }
    return files.values().stream().mapToLong(Long::longValue).sum()
        + manifests.stream().mapToLong(ManifestFile::length).sum()
        + own.stream()
            .mapToLong(snapshot -> TableFiles.sizeOf(snapshot.manifestListLocation(), io))
            .sum();
  }

  private Map<String, Long> filesIn(Set<ManifestFile> manifests) {
    Map<String, Long> files = new HashMap<>();
    TableFiles.mapInParallel(
            List.copyOf(manifests),
            manifest ->
                sizes.computeIfAbsent(manifest, unread -> ManifestEntries.liveSizes(unread, io)))
        .forEach(files::putAll);
    return files;
  }
}
