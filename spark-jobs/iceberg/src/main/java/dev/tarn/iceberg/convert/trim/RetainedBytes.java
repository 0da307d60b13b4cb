package dev.tarn.iceberg.convert.trim;

import com.google.common.collect.MapMaker;
import com.google.common.primitives.Longs;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.cow.CowProperties;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.SnapshotSizes;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.files.Footprint;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Measures what a CoW table and its history keep in its own folder. Most figures come from snapshot
 * summaries, so the cost does not grow with the history.
 */
public final class RetainedBytes {
  /** Nothing records the sizes of metadata files, so a few are measured. */
  private static final int MEASURED_METADATA_FILES = 4;

  /** Below this, a table's metadata alone may outweigh its rows. */
  private static final long WORTH_A_WARNING = 256 << 10;

  /**
   * With the ids of a snapshot and of the one before it, the property that holds what the later
   * adds.
   */
  private static final String MEASURED = "tarn.added-bytes.";

  /** A warm driver has the same object for a table that has not changed. */
  private static final Map<TableMetadata, Long> METADATA_BYTES =
      new MapMaker().weakKeys().makeMap();

  private RetainedBytes() {}

  public static long inOwnFolder(LoadedTable cow) {
    SnapshotSizes head = SnapshotSizes.of(cow.head());
    return ofSnapshots(cow.metadata(), cow.io(), new HashMap<>())
        + (head == null ? 0 : head.ledger())
        + METADATA_BYTES.computeIfAbsent(cow.metadata(), unmeasured -> ofMetadataFiles(cow));
  }

  /** Returns a warning if the table keeps more than twice its size, or null. */
  public static @Nullable String warning(CowTable cow, long retained, long tableBytes) {
    if (retained <= Math.max(WORTH_A_WARNING, 2 * tableBytes)) {
      return null;
    }
    List<String> remedies = new ArrayList<>();
    if (cow.deletes().rewrites() && cow.method() != Method.CDC) {
      remedies.add("deletes VECTORS or POSITIONS");
    }
    remedies.add(cow.options().retainCount() == null ? "a retainCount" : "a lower retainCount");
    if (!cow.named().dropsHistory()) {
      remedies.add("a shorter retain");
    }
    if (!cow.options().refs().tags().isEmpty()) {
      remedies.add("patterns that match fewer tags");
    }
    return "%s keeps %s on disk, more than twice its size of %s. To keep less, give %s."
        .formatted(
            cow.name(),
            FileUtils.byteCountToDisplaySize(retained),
            FileUtils.byteCountToDisplaySize(tableBytes),
            String.join(", or ", remedies));
  }

  /**
   * Stores what each snapshot adds whose summary cannot tell, as when its parent is gone. Otherwise
   * every sync would read the manifests of every old tag.
   */
  static TableMetadata withMeasurements(TableMetadata table, FileIO io) {
    Map<String, String> measured = new HashMap<>();
    try {
      ofSnapshots(table, io, measured);
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
      // Another run has trimmed it.
      return table;
    }
    return CowProperties.with(table, measured, key -> key.startsWith(MEASURED));
  }

  private static long ofSnapshots(TableMetadata table, FileIO io, Map<String, String> measured) {
    List<Snapshot> snapshots = new ArrayList<>(table.snapshots());
    snapshots.sort(Comparator.comparingLong(Snapshot::sequenceNumber));
    long bytes = 0;
    Snapshot previous = null;
    for (Snapshot snapshot : snapshots) {
      SnapshotSizes sizes = SnapshotSizes.of(snapshot);
      boolean hasParent = Snapshots.parentOf(snapshot, table) != null;
      if (sizes != null && previous == null) {
        bytes += sizes.own();
      } else if (sizes != null && hasParent) {
        bytes += sizes.added();
      } else {
        String key =
            MEASURED + snapshot.snapshotId() + "." + (previous == null ? 0 : previous.snapshotId());
        Long stored = Longs.tryParse(table.property(key, ""));
        long added =
            stored != null
                ? stored
                : new Footprint(io)
                    .beyond(
                        List.of(snapshot),
                        Stream.ofNullable(previous).toList(),
                        file -> TableFiles.isWithin(file, table.location()));
        measured.put(key, String.valueOf(added));
        bytes += added;
      }
      // The child of a tag's snapshot has older rows still, so it shares less with what follows.
      previous = hasParent && Snapshots.isForTag(snapshot) ? previous : snapshot;
    }
    return bytes;
  }

  /** Estimates their size from a few that are spread evenly over the metadata log. */
  private static long ofMetadataFiles(LoadedTable cow) {
    List<String> files = new ArrayList<>();
    cow.metadata().previousFiles().forEach(previous -> files.add(previous.file()));
    files.add(cow.metadata().metadataFileLocation());
    int count = Math.min(MEASURED_METADATA_FILES, files.size());
    List<String> measured =
        IntStream.range(0, count)
            .mapToObj(i -> files.get(i * (files.size() - 1) / Math.max(1, count - 1)))
            .toList();
    long bytes =
        TableFiles.mapInParallel(measured, file -> TableFiles.sizeOf(file, cow.io())).stream()
            .mapToLong(Long::longValue)
            .sum();
    return bytes * files.size() / count;
  }
}
