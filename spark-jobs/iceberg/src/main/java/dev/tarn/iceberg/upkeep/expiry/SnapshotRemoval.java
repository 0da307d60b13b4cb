package dev.tarn.iceberg.upkeep.expiry;

import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * Takes snapshots out of a table, and then deletes their files. It deletes only by what the catalog
 * shows afterwards, so the outcome of its own commit does not matter.
 */
public final class SnapshotRemoval {
  private final LakeCatalog catalog;
  private final LoadedTable table;
  private final Function<TableMetadata, Set<Long>> needed;
  private final Predicate<String> deletable;

  /** By location, the notes that this run wrote. Not every storage can list them. */
  private final Map<String, FormerFiles> notes = new HashMap<>();

  /**
   * No snapshot that a ref names is ever removed.
   *
   * @param needed gives the other snapshots that must stay, such as {@link WriterProgress#needed}
   * @param deletable tells which of the listed files are the table's own
   */
  public SnapshotRemoval(
      LakeCatalog catalog,
      LoadedTable table,
      Function<TableMetadata, Set<Long>> needed,
      Predicate<String> deletable) {
    this.catalog = catalog;
    this.table = table;
    this.needed = needed;
    this.deletable = deletable;
  }

  /**
   * Removes those of the due snapshots that may go, and returns how many did.
   *
   * @param withStatistics snapshots that stay, but lose their statistics files
   */
  public int commit(Set<Long> due, Set<Long> withStatistics) {
    if (due.isEmpty() && withStatistics.isEmpty()) {
      return 0;
    }
    LoadedTable first = catalog.reload(table);
    Set<Long> chosen = removable(due, first.metadata());
    FormerFiles former = FormerFiles.of(first.metadata(), chosen, withStatistics);
    if (chosen.isEmpty() && former.statistics().isEmpty()) {
      return 0;
    }
    notes.put(former.writeNote(first), former);
    return catalog
        .commits()
        .retrying(catalog.reload(first), now -> commitOn(now, chosen, withStatistics));
  }

  /**
   * Deletes the files of the snapshots that this run or a killed one removed, and returns how many.
   *
   * @param others more that the table once had
   */
  public long deleteFiles(Collection<FormerFiles> others) {
    Map<String, FormerFiles> noted = FormerFiles.readNotes(table);
    noted.putAll(notes);
    List<FormerFiles> former = Stream.concat(noted.values().stream(), others.stream()).toList();
    if (former.isEmpty()) {
      return 0;
    }
    LoadedTable now = catalog.reload(table);
    long deleted = 0;
    for (Set<String> files :
        UnlistedFiles.of(former, now.metadata(), now.io()).inOrderOfDeletion()) {
      deleted += UnlistedFiles.delete(files.stream().filter(deletable).toList(), now.io());
    }
    // Another run may be about to commit what its note names.
    noted
        .entrySet()
        .removeIf(
            note -> !notes.containsKey(note.getKey()) && !note.getValue().haveLeft(now.metadata()));
    TableFiles.delete(noted.keySet(), now.io());
    notes.clear();
    return deleted;
  }

  private Set<Long> removable(Set<Long> due, TableMetadata now) {
    Set<Long> ids = new HashSet<>(due);
    ids.removeIf(id -> now.snapshot(id) == null);
    now.refs().values().forEach(ref -> ids.remove(ref.snapshotId()));
    ids.removeAll(needed.apply(now));
    return ids;
  }

  private int commitOn(LoadedTable now, Set<Long> due, Set<Long> withStatistics) {
    Set<Long> ids = removable(due, now.metadata());
    FormerFiles former = FormerFiles.of(now.metadata(), ids, withStatistics);
    if (ids.isEmpty() && former.statistics().isEmpty()) {
      return 0;
    }
    TableMetadata.Builder change = RefGuard.changeOf(now).removeSnapshots(ids);
    withStatistics.forEach(id -> change.removeStatistics(id).removePartitionStatistics(id));
    catalog.commits().change(now, change.build(), former::haveLeft);
    RefGuard.requireNoneLost(now, catalog.reload(now), ids);
    return ids.size();
  }
}
