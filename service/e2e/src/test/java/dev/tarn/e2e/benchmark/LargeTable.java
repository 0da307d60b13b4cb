package dev.tarn.e2e.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Method;
import dev.tarn.e2e.Lake;
import dev.tarn.samples.TableWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** Work on 5 million rows in 20 files, beside a warm Spark. */
final class LargeTable {
  private static final int FILES = 20;
  private static final long ROWS = 5_000_000;
  private static final String SELECT =
      """
      SELECT id, CAST(id DIV %d AS INT) AS part, xxhash64(id) %% 100000 AS customer, round(rand(1) * 500, 2) AS amount,
             substr(sha1(CAST(id AS STRING)), 1, 16) AS note FROM range(0, %d, 1, %d)"""
          .formatted(ROWS / FILES, ROWS, FILES);

  private final Rig rig;
  private final String schema;

  LargeTable(Rig rig) {
    this.rig = rig;
    this.schema = rig.name();
  }

  void rewrites() throws Exception {
    Table base = base();
    for (int dirty : new int[] {FILES, 2}) {
      Timings tarn = new Timings();
      Timings tuned = new Timings();
      Timings all = new Timings();
      for (int round = 0; round < Timings.ROUNDS; round++) {
        String ours = copy(base, dirty);
        String theirs = copy(base, dirty);
        tarn.time(round, () -> rig.convert(Lake.request(schema, ours)));
        tuned.time(round, () -> procedures(base, theirs, false));
        rig.agree(cow(ours), cow(theirs));
        if (dirty < FILES) {
          String whole = copy(base, dirty);
          all.time(round, () -> procedures(base, whole, true));
          rig.agree(cow(ours), cow(whole));
        }
      }
      Timings.compare("5M rows, 1% deletes in " + dirty + " of 20 files", tarn, tuned);
      if (dirty < FILES) {
        Timings.compare("The same, beside rewrite-all", tarn, all);
      }
    }
  }

  void upserts() throws Exception {
    Table base = base();
    Timings tarn = new Timings();
    Timings tuned = new Timings();
    for (int round = 0; round < Timings.ROUNDS; round++) {
      String ours = copy(base, 0);
      String theirs = copy(base, 0);
      double ourTime = 0;
      double theirTime = 0;
      for (int step = 0; step < 10; step++) {
        upsert(ours, step);
        upsert(theirs, step);
        ourTime += Timings.of(() -> rig.convert(Lake.request(schema, ours)));
        theirTime += Timings.of(() -> procedures(base, theirs, false));
      }
      tarn.add(round, ourTime);
      tuned.add(round, theirTime);
      rig.agree(cow(ours), cow(theirs));
    }
    Timings.compare("Ten rounds of upserts", tarn, tuned);
  }

  void cdc() throws Exception {
    String source = "lake." + schema + ".t";
    String create =
        "CREATE OR REPLACE TABLE %s USING iceberg PARTITIONED BY (part) TBLPROPERTIES ('write.update.mode' = 'merge-on-read', 'write.distribution-mode' = 'none') AS %s";
    rig.spark.sql(create.formatted(source, SELECT));
    ConversionRequest request = Lake.request(schema, "t").method(Method.CDC);
    request.getSyncs().get(0).addPrimaryKeyItem("id");
    rig.convert(request);
    Timings tarn = new Timings();
    Timings rebuild = new Timings();
    for (int round = 0; round < Timings.ROUNDS; round++) {
      rig.spark.sql(
          "UPDATE %s SET amount = amount + 1 WHERE part = %d AND id %% 50 = 0"
              .formatted(source, round));
      tarn.time(
          round,
          () -> assertThat(rig.convert(request).get(0).getRowsUpserted()).isEqualTo(ROWS / 1000));
      rebuild.time(
          round,
          () -> rig.spark.sql(create.formatted(source + "_rebuilt", "SELECT * FROM " + source)));
      rig.agree(cow("t"), schema + ".t_rebuilt");
    }
    Timings.compare("CDC after a change to 0.1% of rows", tarn, rebuild);
  }

  private Table base() {
    rig.spark.sql("CREATE TABLE lake." + schema + ".base USING iceberg AS " + SELECT);
    return rig.catalog.loadTable(TableIdentifier.of(schema, "base"));
  }

  private static List<FileScanTask> files(Table table) {
    return Lake.all(table.newScan().includeColumnStats().planFiles()).stream()
        .sorted(Comparator.comparing(task -> task.file().location()))
        .toList();
  }

  /** A new table on the base's files, of which that many lose 1% of their rows. */
  private String copy(Table base, int dirty) {
    String name = rig.name();
    Table table = rig.create(schema, name, base.schema());
    AppendFiles append = table.newAppend();
    files(base).forEach(task -> append.appendFile(task.file()));
    append.commit();
    Random random = new Random(1);
    for (FileScanTask task : files(table).subList(0, dirty)) {
      long rows = task.file().recordCount();
      new TableWriter(table)
          .deleteAt(task, random.longs(0, rows).distinct().limit(rows / 100).toArray());
    }
    return name;
  }

  /** Changes 1,000 of the last 100,000 keys. */
  private void upsert(String table, int step) {
    TableWriter writer = new TableWriter(rig.catalog.loadTable(TableIdentifier.of(schema, table)));
    writer.upsert(
        "id",
        new Random(step)
            .longs(ROWS - 100_000, ROWS)
            .distinct()
            .limit(1000)
            .mapToObj(id -> writer.row(id, FILES - 1, 0L, 1.0, "step " + step))
            .toList());
  }

  private void procedures(Table base, String table, boolean rewriteAll) {
    Procedures.convert(
        rig.spark,
        schema,
        table,
        Long.parseLong(base.currentSnapshot().summary().get("total-files-size")) / FILES,
        rewriteAll);
  }

  private String cow(String table) {
    return schema + "." + table + "_cow";
  }
}
