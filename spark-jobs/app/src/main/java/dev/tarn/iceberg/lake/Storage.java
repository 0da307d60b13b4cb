package dev.tarn.iceberg.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;

/** Reads manifests and deletes files, many at a time. */
public final class Storage {
  private Storage() {}

  /** Copies what an iterable yields, and closes it. */
  public static <T> List<T> drain(CloseableIterable<T> items) {
    List<T> list = new ArrayList<>();
    try (items) {
      items.forEach(list::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return list;
  }

  public static Set<ManifestFile> manifests(Collection<Snapshot> snapshots, FileIO io) {
    Set<ManifestFile> manifests = ConcurrentHashMap.newKeySet();
    inParallel(snapshots, snapshot -> manifests.addAll(snapshot.allManifests(io)));
    return manifests;
  }

  public static List<DataFile> dataFiles(
      ManifestFile manifest, FileIO io, Map<Integer, PartitionSpec> specs) {
    return drain(ManifestFiles.read(manifest, io, specs));
  }

  /** The locations of the live files in these manifests. */
  public static Set<String> liveLocations(Collection<ManifestFile> manifests, FileIO io) {
    Set<String> locations = Collections.synchronizedSet(new HashSet<>());
    inParallel(
        manifests,
        manifest -> {
          // Partition values are not read, so the manifest's spec need not exist any more.
          Map<Integer, PartitionSpec> anySpec =
              Map.of(manifest.partitionSpecId(), PartitionSpec.unpartitioned());
          locations.addAll(drain(ManifestFiles.readPaths(manifest, io, anySpec)));
        });
    return locations;
  }

  /** Fails if a file is gone, as happens when orphan removal overtakes a stalled sync. */
  public static void requirePresent(Collection<DataFile> files, FileIO io) {
    inParallel(
        files,
        file -> {
          if (!io.newInputFile(file.location()).exists()) {
            throw ErrorCode.CONFLICT.because(file.location() + " was removed during the sync.");
          }
        });
  }

  /** Deletes what it can, and logs the rest. */
  public static void delete(Collection<String> locations, FileIO io) {
    if (!locations.isEmpty()) {
      CatalogUtil.deleteFiles(io, locations, "unused", true);
    }
  }

  /** Whether a location is that folder or lies below it, however each spells its scheme. */
  public static boolean isWithin(String location, String folder) {
    return comparable(location).startsWith(comparable(folder));
  }

  /** A form in which two spellings of one folder are equal. */
  public static String comparable(String location) {
    return (location.replaceFirst("^file:", "").replaceFirst("^s3[an]:", "s3:") + "/")
        .replaceAll("/+", "/");
  }

  public static <T> void inParallel(Collection<T> items, Consumer<T> action) {
    Tasks.foreach(items)
        .executeWith(items.size() > 1 ? ThreadPools.getWorkerPool() : null)
        .stopOnFailure()
        .throwFailureWhenFinished()
        .run(action::accept);
  }
}
