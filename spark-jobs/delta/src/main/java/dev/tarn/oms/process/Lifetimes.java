package dev.tarn.oms.process;

import dev.tarn.oms.rows.Fields;
import dev.tarn.oms.rows.Packed;
import dev.tarn.oms.rows.ParquetTable;
import dev.tarn.oms.rows.Reading;
import dev.tarn.oms.rows.RowWriter;
import dev.tarn.oms.rows.Tasks;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.delta.actions.AddFile;

/** Writes the rows of {@code filelifetimes} that a {@link Replay} opened or ended. */
final class Lifetimes {
  private Lifetimes() {}

  /** Returns the new files, which also have all rows of the rewritten ones. */
  static List<AddFile> write(
      Tasks tasks, ParquetTable table, JavaRDD<Packed> replayed, List<AddFile> rewritten) {
    JavaRDD<Packed> rows = replayed.filter(row -> row.kind() != Replay.COMMIT);
    Reading.Packing byAdd =
        (row, packer) ->
            packer.pack(
                row,
                row.number("incarnation"),
                row.number("added_version"),
                row.number("added_line"));
    JavaRDD<Packed> existing =
        tasks.read(List.of(new Tasks.Input(table, rewritten, Replay.LIFETIME, byAdd)));
    int count = Math.max(rows.getNumPartitions(), existing.getNumPartitions());
    return tasks.collect(tasks.sort(rows.union(existing), count), sorted -> merge(sorted, table));
  }

  private static List<AddFile> merge(Iterator<Packed> sorted, ParquetTable table) {
    int removedColumn = table.columns().fieldIndex("removed_version");
    int liveColumn = table.columns().fieldIndex("is_live");
    Long removed = null;
    try (RowWriter writer = table.writer()) {
      while (sorted.hasNext()) {
        Packed next = sorted.next();
        if (next.kind() == Replay.CLOSED) {
          removed = next.unpack(Replay.END).number("removed_version");
          continue;
        }
        Fields lifetime = next.unpack(table.columns());
        lifetime.row().setBoolean(liveColumn, removed == null);
        if (removed != null) {
          lifetime.row().setLong(removedColumn, removed);
        }
        // A file that one commit adds twice was never live under its first line.
        if (removed == null || removed > lifetime.number("added_version")) {
          writer.write(lifetime.row());
        }
        removed = null;
      }
      return writer.finish();
    }
  }
}
