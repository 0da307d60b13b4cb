package dev.tarn.iceberg.testing;

import dev.tarn.samples.TableWriter;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/**
 * Commits and restarts as a streaming sink does.
 *
 * @param identity the summary entries by which it knows its own snapshots
 */
public record StreamingWriter(Map<String, String> identity, String progressKey, String branch) {
  public static StreamingWriter flink(String job, String branch) {
    return new StreamingWriter(
        Map.of("flink.job-id", job, "flink.operator-id", "sink"),
        "flink.max-committed-checkpoint-id",
        branch);
  }

  public static StreamingWriter connect(String branch) {
    return new StreamingWriter(Map.of(), "kafka.connect.offsets.control.group", branch);
  }

  public void upsert(Table table, long progress, long id, String name) {
    TableWriter writer = new TableWriter(table);
    ForeignWriter keys = new ForeignWriter(table);
    List<Record> rows = List.of(writer.row(id, name));
    RowDelta delta =
        table
            .newRowDelta()
            .toBranch(branch)
            .addDeletes(keys.equalityDelete(rows, keys.unpartitioned(), null, "id"));
    writer.write(rows).forEach(delta::addRows);
    identity.forEach(delta::set);
    delta.set(progressKey, String.valueOf(progress)).commit();
  }

  /** What it finds when it restarts, or null. */
  public String progressIn(Table table) {
    Snapshot snapshot = table.snapshot(branch);
    while (snapshot != null) {
      Map<String, String> summary = snapshot.summary();
      if (summary.entrySet().containsAll(identity.entrySet()) && summary.containsKey(progressKey)) {
        return summary.get(progressKey);
      }
      snapshot = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
    }
    return null;
  }
}
