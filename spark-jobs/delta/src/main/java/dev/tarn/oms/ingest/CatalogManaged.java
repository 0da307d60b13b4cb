package dev.tarn.oms.ingest;

import static org.apache.spark.sql.functions.expr;

import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Cursor;
import dev.tarn.oms.store.Store;
import dev.tarn.oms.store.TableState;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Tables whose commits go to a catalog first, and reach {@code _delta_log} later. */
final class CatalogManaged {
  /** The table feature, and its two previews. */
  static final Set<String> FEATURES =
      Set.of("catalogManaged", "catalogOwned-preview", "coordinatedCommits-preview");

  /** Set in {@code rawactions} once its cursors say which tables are managed. */
  static final String KNOWN = "tarn.managed";

  private CatalogManaged() {}

  static boolean isSetBy(Fields protocol) {
    return Stream.of("readerFeatures", "writerFeatures")
        .flatMap(kind -> protocol.list(kind).stream())
        .anyMatch(FEATURES::contains);
  }

  /** Why the table may be ahead of its log, if it may. */
  static @Nullable String lag(TablePlan plan, Cursor at) {
    if (plan.staged() != null) {
      return "It is catalog-managed and may be ahead of its log: _staged_commits has a version %d, which _delta_log lacks. The store gets a commit once the catalog publishes it there."
          .formatted(plan.staged());
    }
    return at.managed()
        ? "It is catalog-managed and may be ahead of its log. The store gets a commit once the catalog publishes it to _delta_log."
        : null;
  }

  /**
   * Migrates a store of the first release: sets each cursor's "managed" flag from the table's last
   * stored protocol.
   */
  static void catchUp(Store store) {
    TableState raw = store.table(OmsTable.RAW_ACTIONS).now();
    if (raw.watermark() == 0 || raw.marks().containsKey(KNOWN)) {
      return;
    }
    Change change = raw.change().mark(KNOWN, 1);
    for (Row table :
        raw.query()
            .where("protocol IS NOT NULL AND origin != 'DETACHED'")
            .groupBy("puid")
            .agg(
                expr(
                    "max_by(protocol.writerFeatures, struct(incarnation, commit_version)) AS features"))
            .where("features IS NOT NULL")
            .collectAsList()) {
      if (!Collections.disjoint(new HashSet<>(table.getList(1)), new HashSet<>(FEATURES))) {
        Cursor at = Cursor.of(raw.marks(), table.getString(0));
        new Cursor(at.incarnation(), at.version(), at.fingerprint(), true)
            .write(change, table.getString(0), at);
      }
    }
    change.commit(raw.watermark());
  }
}
