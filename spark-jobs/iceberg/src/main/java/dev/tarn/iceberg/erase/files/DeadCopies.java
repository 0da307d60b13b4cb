package dev.tarn.iceberg.erase.files;

import dev.tarn.iceberg.convert.trim.EmptyFolders;
import dev.tarn.iceberg.convert.trim.History;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.upkeep.commit.UpkeepFiles;
import dev.tarn.iceberg.upkeep.expiry.MarkerCommit;
import dev.tarn.iceberg.upkeep.expiry.UnlistedFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.util.LocationUtil;

/**
 * Deletes the files that killed runs of upkeep, erasure and compactSource left in a source's
 * folder.
 */
public final class DeadCopies {
  private DeadCopies() {}

  /**
   * Returns how many there were. A run whose snapshot is still there holds no more than that does.
   */
  public static long delete(LakeCatalog catalog, LoadedTable source) {
    Map<String, Long> snapshotsRead = new HashMap<>();
    for (String folder : foldersOf(source)) {
      for (String file : TableFiles.list(folder, source.io())) {
        Stream.ofNullable(UpkeepFiles.snapshotRead(file, source))
            .forEach(id -> snapshotsRead.put(file, id));
      }
    }
    LoadedTable now = catalog.reload(source);
    snapshotsRead.values().removeIf(id -> now.metadata().snapshot(id) != null);
    Set<String> unlisted = unlisted(snapshotsRead.keySet(), now);
    if (unlisted.isEmpty()) {
      return 0;
    }
    // No commit of them begins any more, and one that is under way fails once the branch has moved.
    MarkerCommit.run(
        catalog,
        now,
        (latest, draft) -> draft.newFastAppend().set(SourceTables.UPKEEP_MARK, "true").commit());
    return UnlistedFiles.delete(unlisted(unlisted, catalog.reload(now)), now.io());
  }

  private static List<String> foldersOf(LoadedTable source) {
    String own = LocationUtil.stripTrailingSlash(source.metadata().location());
    return Stream.concat(
            Stream.of(own),
            Stream.of(
                    EmptyFolders.dataFolderOf(source),
                    OldMetadata.folderOf(source.metadata().metadataFileLocation()))
                .filter(folder -> !TableFiles.isWithin(folder, own)))
        .toList();
  }

  private static Set<String> unlisted(Set<String> files, LoadedTable table) {
    Set<String> listed =
        files.isEmpty() ? Set.of() : History.fileNames(table.metadata(), table.io());
    return files.stream()
        .filter(file -> !listed.contains(TableFiles.fileName(file)))
        .collect(Collectors.toSet());
  }
}
