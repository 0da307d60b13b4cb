package dev.tarn.insights;

/** The files that a table no longer uses, and that are still in storage. */
final class RemovedFiles {
  private RemovedFiles() {}

  /**
   * SQL for the bytes that were removed from a time on, and not restored. A RESTORE takes back the
   * latest removals, which may lie before that time; what was removed after it counts all the same.
   *
   * @param state the alias of the table's row of oms_figure
   */
  static String bytesSince(String state, String time) {
    String rows = TableLayout.upTo(state);
    String net =
        "SELECT sum(discarded_bytes - restored_bytes) %s AND (discarded_bytes > 0 OR restored_bytes > 0) AND timestamp >= "
            .formatted(rows);
    return """
        greatest(0, (%1$s %2$s), (
            SELECT max(r.restored_bytes + (%1$s r.timestamp AND version >= r.version))
            FROM (SELECT timestamp, version, restored_bytes %3$s AND restored_bytes > 0 AND timestamp >= %2$s) r))"""
        .formatted(net, time, rows);
  }
}
