package dev.tarn.iceberg.convert.cow;

import dev.tarn.iceberg.deletes.index.IndexFolder;
import dev.tarn.iceberg.deletes.index.IndexRules;
import dev.tarn.iceberg.deletes.index.KeyIndex;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Snapshot;

/**
 * The key index in a CoW table's folder. A snapshot's summary says if there is one, so that other
 * tables need not look for it.
 */
public final class CowIndex {
  private static final String KEY = "tarn.key-index";

  private final CowTable cow;
  private final boolean mayChange;
  private final KeyIndex keys;

  /** Only a sync of the main branch may change it. A dry run or a tag's snapshot just reads it. */
  public CowIndex(FileWorkers workers, CowTable cow, TableView draft, boolean mayChange) {
    this.cow = cow;
    this.mayChange = mayChange;
    this.keys = new KeyIndex(workers, cow.source().view(), draft, rules(cow, mayChange));
  }

  public KeyIndex keys() {
    return keys;
  }

  /** Call this before the commit, so that no kill can leave the keys of a left-out column. */
  public void deleteUnfit() {
    if (mayChange) {
      if (isKept(cow.table()) || cow.needsRebuild()) {
        keys.open();
      }
      keys.deleteUnfit();
    }
  }

  public Map<String, String> toSummary() {
    return mayChange && keys.mayHaveFiles() ? Map.of(KEY, "true") : Map.of();
  }

  /** Call this after the commit, with the source's data files. */
  public void save(Set<String> liveFiles) {
    if (mayChange) {
      keys.save();
      keys.deleteUnused(liveFiles::contains);
    }
  }

  private static IndexRules rules(CowTable cow, boolean mayChange) {
    // The index has the keys of deleted rows, which retain 0s is meant to remove.
    boolean keepsNothing = cow.named().dropsHistory();
    boolean grows = mayChange && !keepsNothing && cow.ownership().mayDeleteFiles(cow.metadata());
    return new IndexRules(
        keepsNothing || cow.needsRebuild(),
        cow.files().prefix(),
        cow.columns().leftOut().ids(),
        grows ? Long.MAX_VALUE : 0,
        /* rowsPerKey= */ 0);
  }

  /** Whether the table's last sync may have left an index. */
  public static boolean isKept(LoadedTable cow) {
    Snapshot last = CowTable.lastPublished(cow);
    return last != null && last.summary().containsKey(KEY);
  }

  public static long bytes(LoadedTable cow) {
    return isKept(cow) ? IndexFolder.of(cow.view()).bytes() : 0;
  }
}
