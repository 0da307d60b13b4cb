package dev.tarn.oms.retention;

import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Cursor;
import dev.tarn.oms.store.Position;
import dev.tarn.oms.store.TableState;
import java.util.Map;
import java.util.TreeMap;

/**
 * The first commit to keep of each table, called its cut, stored in the marks of {@code
 * rawactions}. A cut is committed before any row is removed and never moves back, so the next run
 * finishes one that dies half-way.
 */
record HistoryCuts(TableState raw) {
  private static final String INCARNATION = "tarn.cut.incarnation.";
  private static final String VERSION = "tarn.cut.version.";
  private static final String WATERMARK = "tarn.cut-at";

  /** By puid. */
  Map<String, Position> all() {
    Map<String, Position> cuts = new TreeMap<>();
    raw.marksUnder(VERSION)
        .forEach(
            (puid, version) ->
                cuts.put(puid, new Position((int) raw.mark(INCARNATION + puid, 0), version)));
    return cuts;
  }

  /** The watermark at which a cut last moved, or -1. */
  long movedAt() {
    return raw.mark(WATERMARK, -1);
  }

  /** Commits those cuts that are later than the stored ones. */
  void move(Map<String, Position> wanted) {
    Map<String, Position> stored = all();
    Change change = raw.change();
    boolean moved = false;
    for (Map.Entry<String, Position> entry : wanted.entrySet()) {
      String puid = entry.getKey();
      Position cut = entry.getValue();
      if (stored.getOrDefault(puid, Position.START).isBefore(cut)) {
        moved = true;
        change.mark(VERSION + puid, cut.version());
        if (cut.incarnation() > 0) {
          change.mark(INCARNATION + puid, cut.incarnation());
        }
        Cursor cursor = Cursor.of(raw.marks(), puid);
        if (cursor.incarnation() < cut.incarnation()) {
          // Nothing is left to go on from, so a table that comes back is read from its start.
          new Cursor(cut.incarnation(), -1, 0, false).write(change, puid, cursor);
        }
      }
    }
    if (moved) {
      change.mark(WATERMARK, raw.watermark()).commit(raw.watermark());
    }
  }

  /** Whether ingest has nothing of the table after that commit. */
  boolean endsAt(String puid, Position last) {
    return last.equals(Cursor.of(raw.marks(), puid).position());
  }
}
