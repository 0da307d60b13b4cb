package dev.tarn.iceberg.erase.files;

import com.google.common.collect.Lists;
import dev.tarn.driver.storage.StorageFault;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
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
import org.jspecify.annotations.Nullable;

/**
 * The superseded metadata files of a table that name a snapshot or statistics file which it no
 * longer has. The summaries of snapshots can hold partition values.
 */
public final class OldMetadata {
  private static final int READ_AT_ONCE = 16;

  private final LakeCatalog catalog;
  private final LoadedTable table;
  private final Set<String> outdated = ConcurrentHashMap.newKeySet();
  private final Set<String> unreadable = ConcurrentHashMap.newKeySet();
  private final Map<Long, String> manifestLists = new ConcurrentHashMap<>();
  private final Set<String> statistics = ConcurrentHashMap.newKeySet();

  /**
   * It lists before it loads, so no listed file is newer than the table but those of commits under
   * way.
   */
  public OldMetadata(LakeCatalog catalog, LoadedTable earlier) {
    String folder = folderOf(earlier.metadata().metadataFileLocation());
    Map<String, String> files = new HashMap<>();
    TableFiles.list(folder, earlier.io()).stream()
        .map(TableFiles::fileName)
        .filter(name -> name.contains(".metadata.json") && !name.startsWith("."))
        .forEach(name -> files.put(name, folder + "/" + name));
    this.catalog = catalog;
    this.table = catalog.reload(earlier);
    files.remove(currentName());
    // The log of each committed version names older ones.
    Set<String> read = new HashSet<>();
    for (List<String> logged = logOf(table.metadata()); !logged.isEmpty(); ) {
      logged =
          examineAll(
              logged.stream().filter(file -> read.add(TableFiles.fileName(file))).toList(), true);
    }
    files.keySet().removeAll(read);
    examineAll(List.copyOf(files.values()), false);
  }

  /** The files of no known commit that are damaged, or only half written. */
  public Set<String> unreadable() {
    return unreadable;
  }

  /** What the table listed in the versions that are known to have been committed. */
  public List<FormerFiles> formerFiles() {
    return List.of(new FormerFiles(manifestLists, statistics));
  }

  /**
   * Returns how many files went. A Hadoop catalog's are emptied: its writers find the next version
   * by which files exist, and would fail or lose a commit if one were missing.
   */
  public long delete() {
    if (!catalog.isHadoop()) {
      return UnlistedFiles.delete(outdated, table.io());
    }
    outdated.forEach(file -> RunFiles.write(file, table.io()));
    return outdated.size();
  }

  /** Returns the files that their logs name. */
  private List<String> examineAll(List<String> files, boolean wereCommitted) {
    Set<String> older = new HashSet<>();
    for (List<String> some : Lists.partition(files, READ_AT_ONCE)) {
      older.addAll(TableFiles.flatMapInParallel(some, file -> examine(file, wereCommitted)));
    }
    return List.copyOf(older);
  }

  private List<String> examine(String file, boolean wasCommitted) {
    TableMetadata version = read(file, wasCommitted);
    if (version == null || !table.uuid().equals(version.uuid())) {
      return List.of();
    }
    FormerFiles named = FormerFiles.of(version);
    boolean mayStillLand =
        logOf(version).stream().map(TableFiles::fileName).anyMatch(currentName()::equals);
    if (!mayStillLand && !named.areAllIn(table.metadata())) {
      outdated.add(file);
      // The data files of a commit that failed may be in its next attempt.
      if (wasCommitted) {
        manifestLists.putAll(named.manifestLists());
        statistics.addAll(named.statistics());
      }
    }
    return logOf(version);
  }

  private @Nullable TableMetadata read(String file, boolean wasCommitted) {
    try {
      return TableFiles.sizeOf(file, table.io()) == 0
          ? null
          : TableMetadataParser.read(table.io(), file);
    } catch (RuntimeException e) {
      if (TableFailure.of(e).code() == ErrorCode.FILE_MISSING) {
        return null;
      }
      if (wasCommitted || StorageFault.of(e) != null) {
        throw e;
      }
      unreadable.add(file);
      return null;
    }
  }

  private static List<String> logOf(TableMetadata version) {
    return version.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file).toList();
  }

  private String currentName() {
    return TableFiles.fileName(table.metadata().metadataFileLocation());
  }

  public static String folderOf(String location) {
    return location.substring(0, location.lastIndexOf('/'));
  }
}
