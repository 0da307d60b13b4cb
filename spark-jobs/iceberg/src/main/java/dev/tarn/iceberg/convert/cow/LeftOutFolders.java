package dev.tarn.iceberg.convert.cow;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import java.util.Collection;
import org.apache.iceberg.Snapshot;

/** Tells where the names of a CoW table's folders still show a column that is now left out. */
public record LeftOutFolders(CowTable cow) {
  /** Whether the paths or partition values of its head's files do. */
  public boolean areInUse() {
    Snapshot published = cow.lastPublished();
    ColumnChoice columns = cow.columns();
    if (published == null || cow.isSourceRecreated() || !columns.isHeldBy(published)) {
      return false;
    }
    // The table's own specs lack a column that the source has dropped, but its paths do not.
    return !columns.leftOut().partitioningFilesOf(cow.table()).isEmpty()
        || partitioningTheSource().stream()
            .anyMatch(
                id ->
                    cow.metadata().schema().findField(id) == null
                        && columns.heldBy(published).contains(id));
  }

  /** Whether a trim has removed snapshots whose files lay in such folders. */
  public boolean wereEmptied(LoadedTable before, LoadedTable trimmed) {
    return !partitioningTheSource().isEmpty()
        && before.metadata().snapshots().stream()
            .filter(old -> trimmed.metadata().snapshot(old.snapshotId()) == null)
            .anyMatch(cow.columns()::isHeldBy);
  }

  private Collection<Integer> partitioningTheSource() {
    return cow.columns().leftOut().partitioningOf(cow.source().metadata());
  }
}
