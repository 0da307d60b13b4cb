package dev.tarn.oms.retention;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.when;

import dev.tarn.contract.oms.OmsTable;
import dev.tarn.oms.store.Position;
import dev.tarn.oms.store.Store;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * What a store has processed of one table.
 *
 * @param firstKept its first commit that has not expired, if it has one
 */
record History(String puid, String path, Position last, @Nullable Position firstKept) {
  private static final String AT = "struct(incarnation, commit_version)";

  /** Of every table. A commit expires if it is older than the horizon, and so are all before it. */
  static List<History> all(Store store, Instant horizon) {
    long processed = store.table(OmsTable.FILE_LIFETIMES).now().watermark();
    return store
        .table(OmsTable.COMMIT_INFO_SNAPSHOTS)
        .now()
        .query()
        .where(col("ingest_version").leq(processed))
        .groupBy("puid", "path")
        // A commit that a wrong clock dates in the future is as old as its row.
        .agg(
            expr("max(" + AT + ")"),
            min(when(expr("least(commit_ts, update_ts)").geq(lit(horizon)), expr(AT))))
        .collectAsList()
        .stream()
        .map(
            row ->
                new History(
                    row.getString(0),
                    row.getString(1),
                    position(row.getStruct(2)),
                    row.isNullAt(3) ? null : position(row.getStruct(3))))
        .toList();
  }

  private static Position position(Row at) {
    return new Position(at.getInt(0), at.getLong(1));
  }

  /**
   * The cut that removes every commit. For a dropped table it also removes the last size figures.
   */
  Position end(boolean gone) {
    return gone
        ? new Position(last.incarnation() + 1, 0)
        : new Position(last.incarnation(), last.version() + 1);
  }

  /**
   * The first commit whose rows stay after a cut. The last commit always stays, since it holds the
   * table's current size figures.
   */
  Position anchor(Position cut) {
    if (cut.incarnation() > last.incarnation()) {
      // Another job may have cut into an incarnation whose last commit is not known here.
      return new Position(cut.incarnation(), 0);
    }
    return last.isBefore(cut) ? last : cut;
  }
}
