package dev.tarn.oms;

/** What the log tells of a table's VACUUMs. Each is two commits, a start and an end. */
public final class Vacuums {
  private Vacuums() {}

  /**
   * SQL for the time before which completed VACUUMs have deleted removed files, as of a version.
   *
   * @param table the alias of a row with store_id, puid and incarnation
   */
  public static String cutoff(String table, String version) {
    return """
        coalesce((
            SELECT cutoff FROM oms_figure s
            WHERE (store_id, puid, incarnation) = (%1$s.store_id, %1$s.puid, %1$s.incarnation) AND cutoff IS NOT NULL AND version < %2$s
              AND 'VACUUM END' = (
                  SELECT upkeep FROM oms_figure
                  WHERE (store_id, puid, incarnation) = (s.store_id, s.puid, s.incarnation) AND version > s.version AND version <= %2$s
                    AND upkeep ^@ 'VACUUM' ORDER BY version LIMIT 1)
            ORDER BY cutoff DESC LIMIT 1), '-infinity')"""
        .formatted(table, version);
  }
}
