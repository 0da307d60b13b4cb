package dev.tarn.oms.ingest;

import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.RowOrigin;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a table's log that a batch reads.
 *
 * @param completesVersion whether the cursor may stop after it
 * @param note what the user is told once it is stored
 */
record Read(
    String table,
    String puid,
    int incarnation,
    LogEntry entry,
    RowOrigin origin,
    boolean completesVersion,
    @Nullable String note)
    implements Serializable {
  Path file(String name) {
    return HadoopFiles.child(new Path(table, HadoopFiles.LOG), name);
  }

  Path file() {
    return file(entry.names().get(0));
  }

  /** The same as {@link #file()}, as text. It spares parsing a path for each of many commits. */
  String fileName() {
    return (table.endsWith("/") ? table : table + "/")
        + HadoopFiles.LOG
        + "/"
        + entry.names().get(0);
  }

  /** Unique within its batch. */
  String key() {
    return puid + "/" + entry.version() + "/" + origin;
  }
}
