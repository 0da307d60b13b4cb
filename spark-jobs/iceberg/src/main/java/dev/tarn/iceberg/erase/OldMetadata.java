package dev.tarn.iceberg.erase;

import com.google.common.collect.Lists;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.upkeep.expiry.FormerFiles;
import dev.tarn.iceberg.upkeep.expiry.UnlistedFiles;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * The superseded metadata files of a table that name a snapshot or statistics file which it no
 * longer has. The summaries of snapshots can hold partition values.
 */
final class OldMetadata {
  private static final int READ_AT_ONCE = 16;

  private final LakeCatalog catalog;
  private final LoadedTable table;
  private final Set<String> outdated = ConcurrentHashMap.newKeySet();
  private final Map<Long, String> manifestLists = new ConcurrentHashMap<>();
  private final Set<String> statistics = ConcurrentHashMap.newKeySet();

  /**
   * It lists before it loads, so no listed file is newer than the table but those of commits under
   * way.
   */
  OldMetadata(LakeCatalog catalog, LoadedTable earlier, Tally tally) {
    String folder = folderOf(earlier.metadata().metadataFileLocation());
    Map<String, String> files = new HashMap<>();
    TableFiles.list(folder, earlier.io()).stream()
        .map(TableFiles::fileName)
        .filter(name -> name.contains(".metadata.json") && !name.startsWith("."))
        .forEach(name -> files.put(name, folder + "/" + name));
    this.catalog = catalog;
    this.table = catalog.reload(earlier);
    Set<String> logged = new HashSet<>();
    for (TableMetadata.MetadataLogEntry entry : table.metadata().previousFiles()) {
      files.put(TableFiles.fileName(entry.file()), entry.file());
      logged.add(entry.file());
    }
    files.remove(currentName());
    for (List<String> some : Lists.partition(List.copyOf(files.values()), READ_AT_ONCE)) {
      TableFiles.flatMapInParallel(
              some,
              file -> examine(file, logged.contains(file)) ? List.<String>of() : List.of(file))
          .forEach(file -> tally.unseen("The file %s, which cannot be read.".formatted(file)));
    }
  }

  /** What the table listed in the versions that are known to have been committed. */
  List<FormerFiles> formerFiles() {
    return List.of(new FormerFiles(manifestLists, statistics));
  }

  /**
   * Returns how many files went. A Hadoop catalog's are emptied: its writers find the next version
   * by which files exist, and would fail or lose a commit if one were missing.
   */
  long delete() {
    if (!catalog.isHadoop()) {
      return UnlistedFiles.delete(outdated, table.io());
    }
    outdated.forEach(file -> RunFiles.write(file, table.io()));
    return outdated.size();
  }

  /** Returns false for a file outside the log that is damaged, or only half written. */
  private boolean examine(String file, boolean isLogged) {
    TableMetadata version;
    try {
      if (TableFiles.sizeOf(file, table.io()) == 0) {
        return true;
      }
      version = TableMetadataParser.read(table.io(), file);
    } catch (NotFoundException e) {
      return true;
    } catch (RuntimeException e) {
      if (isLogged) {
        throw e;
      }
      return false;
    }
    FormerFiles named = FormerFiles.of(version);
    boolean mayStillLand =
        version.previousFiles().stream()
            .anyMatch(entry -> TableFiles.fileName(entry.file()).equals(currentName()));
    if (table.uuid().equals(version.uuid()) && !mayStillLand && !named.areAllIn(table.metadata())) {
      outdated.add(file);
      // The data files of a commit that failed may be in its next attempt.
      if (isLogged) {
        manifestLists.putAll(named.manifestLists());
        statistics.addAll(named.statistics());
      }
    }
    return true;
  }

  private String currentName() {
    return TableFiles.fileName(table.metadata().metadataFileLocation());
  }

  static String folderOf(String location) {
    return location.substring(0, location.lastIndexOf('/'));
  }
}
