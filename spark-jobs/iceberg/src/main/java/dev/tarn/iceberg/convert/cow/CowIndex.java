package dev.tarn.iceberg.convert.cow;

import dev.tarn.iceberg.deletes.index.IndexFolder;
import dev.tarn.iceberg.deletes.index.IndexRules;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import java.util.Map;
import org.apache.iceberg.Snapshot;

/**
 * The key index in a CoW table's folder. A snapshot's summary says if there is one, so that other
 * tables need not look for it.
 */
public final class CowIndex {
  private static final String KEY = "tarn.key-index";

  private CowIndex() {}

  /** For a sync of the main branch. */
  public static IndexRules rulesFor(CowTable cow) {
    // The index has the keys of deleted rows, which retain 0s is meant to remove.
    boolean keepsNothing = cow.named().dropsHistory();
    boolean grows = !keepsNothing && cow.ownership().mayDeleteFiles(cow.metadata());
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

  public static Map<String, String> toSummary(boolean isKept) {
    return isKept ? Map.of(KEY, "true") : Map.of();
  }

  public static long bytes(LoadedTable cow) {
    return isKept(cow) ? IndexFolder.of(cow.view()).bytes() : 0;
  }
}
