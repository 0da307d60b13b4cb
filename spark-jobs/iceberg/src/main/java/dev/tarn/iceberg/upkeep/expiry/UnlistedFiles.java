package dev.tarn.iceberg.upkeep.expiry;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.files.StoredEntry;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * The files that former snapshots of a table name, and that none of its present ones needs.
 *
 * @param content data, delete and statistics files
 */
public record UnlistedFiles(Set<String> content, Set<String> manifests, Set<String> manifestLists) {

  /**
   * Former files that are already gone are passed over. A missing file of a kept snapshot fails.
   */
  public static UnlistedFiles of(Collection<FormerFiles> former, TableMetadata table, FileIO io) {
    Map<Long, String> lists = new HashMap<>();
    Set<String> content = ConcurrentHashMap.newKeySet();
    for (FormerFiles files : former) {
      lists.putAll(files.manifestLists());
      content.addAll(files.statistics());
    }
    content.removeAll(FormerFiles.statisticsOf(table, id -> true));
    table
        .snapshots()
        .forEach(
            kept -> {
              lists.remove(kept.snapshotId());
              lists.values().remove(kept.manifestListLocation());
            });
    Set<String> manifestLists = new HashSet<>(lists.values());
    manifestLists.removeAll(TableFiles.missing(manifestLists, io));
    if (manifestLists.isEmpty()) {
      return new UnlistedFiles(content, Set.of(), Set.of());
    }

    Set<ManifestFile> kept = TableFiles.manifests(table.snapshots(), io);
    Set<String> keptPaths =
        kept.stream()
            .map(manifest -> TableFiles.comparable(manifest.path()))
            .collect(Collectors.toSet());
    Set<ManifestFile> manifests = ConcurrentHashMap.newKeySet();
    TableFiles.mapInParallel(
        List.copyOf(manifestLists),
        list -> manifests.addAll(unlessGone(() -> manifestsIn(list, io))));
    manifests.removeIf(manifest -> keptPaths.contains(TableFiles.comparable(manifest.path())));

    // An entry that is marked as deleted counts: an earlier expiry may have left its file.
    Map<String, String> named = new ConcurrentHashMap<>();
    TableFiles.mapInParallel(
        List.copyOf(manifests),
        manifest -> {
          unlessGone(() -> StoredEntry.readAll(manifest, io))
              .forEach(
                  entry -> named.put(TableFiles.comparable(entry.location()), entry.location()));
          return manifest;
        });
    if (!named.isEmpty()) {
      TableFiles.liveLocations(kept, io).forEach(live -> named.remove(TableFiles.comparable(live)));
    }
    content.addAll(named.values());
    return new UnlistedFiles(
        content,
        manifests.stream().map(ManifestFile::path).collect(Collectors.toSet()),
        manifestLists);
  }

  /** In this order, a file that still exists can always be found from one that still exists. */
  public List<Set<String>> inOrderOfDeletion() {
    return List.of(content, manifests, manifestLists);
  }

  /** Deletes the files, and returns how many existed. Fails if the storage keeps one. */
  public static long delete(Collection<String> locations, FileIO io) {
    Set<String> present = new HashSet<>(locations);
    present.removeAll(TableFiles.missing(present, io));
    TableFiles.delete(present, io);
    TableFiles.requireGone(present, io);
    return present.size();
  }

  /** Iceberg reads a manifest list only for a snapshot. */
  private static List<ManifestFile> manifestsIn(String list, FileIO io) {
    ObjectNode snapshot =
        JsonNodeFactory.instance
            .objectNode()
            .put("snapshot-id", 0)
            .put("timestamp-ms", 0)
            .put("manifest-list", list);
    return SnapshotParser.fromJson(snapshot.toString()).allManifests(io);
  }

  private static <T> List<T> unlessGone(Supplier<List<T>> read) {
    try {
      return read.get();
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
      return List.of();
    }
  }
}
