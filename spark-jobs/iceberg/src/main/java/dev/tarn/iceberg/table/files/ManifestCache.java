package dev.tarn.iceberg.table.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads each manifest of one table once. The {@link DriverCache} keeps those that were listed last
 * for the next job.
 */
public final class ManifestCache {
  /** About the heap that an entry takes, and that the statistics of each column add to it. */
  private static final long ENTRY_BYTES = 700;

  private static final long COLUMN_BYTES = 450;

  private final Map<Key, List<? extends Listed>> entries = new ConcurrentHashMap<>();

  /**
   * A manifest's entries inherit from its place in a list, and are typed by the table's definition.
   */
  private record Key(
      String path,
      long sequence,
      @Nullable Long firstRowId,
      PartitionSpec spec,
      Types.StructType columns,
      int sortOrderId) {

    static Key of(ManifestFile manifest, TableView table, Map<Integer, PartitionSpec> specs) {
      PartitionSpec spec =
          specs.getOrDefault(manifest.partitionSpecId(), PartitionSpec.unpartitioned());
      return new Key(
          manifest.path(),
          manifest.sequenceNumber(),
          manifest.firstRowId(),
          spec,
          spec.schema().asStruct(),
          table.metadata().defaultSortOrderId());
    }
  }

  private record Kept(Map<Key, List<? extends Listed>> entries) {}

  /** Returns the entries of a snapshot's manifests, and forgets all other manifests. */
  public List<Listed> list(
      List<ManifestFile> manifests, TableView table, Map<Integer, PartitionSpec> specs) {
    Kept kept = DriverCache.get(table.name(), Kept.class);
    if (kept != null) {
      entries.putAll(kept.entries());
    }
    TableFiles.mapInParallel(
        manifests.stream()
            .filter(manifest -> !entries.containsKey(Key.of(manifest, table, specs)))
            .toList(),
        manifest -> entriesOf(manifest, table, specs));
    Map<Key, List<? extends Listed>> current = new HashMap<>();
    List<Listed> all = new ArrayList<>();
    for (ManifestFile manifest : manifests) {
      List<? extends Listed> files = entriesOf(manifest, table, specs);
      current.put(Key.of(manifest, table, specs), files);
      all.addAll(files);
    }
    entries.keySet().retainAll(current.keySet());
    DriverCache.put(
        table.name(),
        new Kept(current),
        current.values().stream().mapToLong(ManifestCache::heapOf).sum());
    return all;
  }

  /** Like {@link TableView#files}. */
  public List<? extends Listed> entriesOf(
      ManifestFile manifest, TableView table, Map<Integer, PartitionSpec> specs) {
    Key key = Key.of(manifest, table, specs);
    List<? extends Listed> files = entries.get(key);
    if (files == null) {
      files = table.files(manifest, specs);
      entries.put(key, files);
    }
    return files;
  }

  private static long heapOf(List<? extends Listed> files) {
    return files.isEmpty()
        ? 0
        : files.size() * (ENTRY_BYTES + COLUMN_BYTES * files.get(0).describedFields().size());
  }
}
