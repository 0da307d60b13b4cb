package dev.tarn.benchmark;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;

/** The large table after 300 commits of 1,000 random upserts, with no upkeep between them. */
final class Backlog {
  static final int COMMITS = Integer.getInteger("backlog", 300);

  private static final int UPSERTS = 1000;

  private final Rig rig;
  private final Table table;
  private final StreamModel model;

  Backlog(Rig rig) {
    this.rig = rig;
    table = rig.load(rig.large().copy(2), "t");
    // At the default target the first 20 files would be small too, and be merged in every case.
    table
        .updateProperties()
        .set(
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            String.valueOf(rig.large().bytes() / LargeTable.FILES * 11 / 10))
        .commit();
    model = new StreamModel(table, COMMITS * UPSERTS);
    TableWriter writer = new TableWriter(table);
    for (List<List<Object>> commit : Lists.partition(model.upserts, UPSERTS)) {
      Map<Object, Record> byKey =
          commit.stream()
              .collect(
                  toMap(
                      row -> row.get(0), row -> writer.row(row.toArray()), (first, last) -> last));
      writer.upsert("id", List.copyOf(byKey.values()));
    }
  }

  Twin twin(int format) {
    return Twin.of(rig, table, format);
  }

  /** Compares a twin's rows with the model. No equality delete may apply to them. */
  void check(Twin twin) throws IOException {
    Table now = twin.load();
    model.check(now, Map.of(now.currentSnapshot(), model.upserts.size()));
  }
}
