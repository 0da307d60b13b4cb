package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.SyncStatus;
import dev.tarn.e2e.Lake;
import dev.tarn.samples.TableWriter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/**
 * One upsert into a table of many partitions, beside one of a tenth as many. The two take turns, so
 * that neither meets a warmer driver or a quieter machine.
 */
final class Partitions {
  private static final int PARTITIONS = Integer.getInteger("partitions", 20_000);
  private static final int ROWS_EACH = 10;
  private static final double AT_MOST = 1.5;

  /** Most syncs write little of the ledger and a few write more, so many are summed. */
  private static final int COUNTED = 32;

  private static final int UNCOUNTED = 16;

  private final Rig rig;
  private final Random random = new Random(1);

  Partitions(Rig rig) {
    this.rig = rig;
  }

  void run() throws Exception {
    String schema = rig.name();
    create(schema, "large", PARTITIONS);
    create(schema, "small", PARTITIONS / 10);
    for (Method method : List.of(Method.MIRROR, Method.REGISTER)) {
      Side large = new Side(schema, "large", PARTITIONS, method);
      Side small = new Side(schema, "small", PARTITIONS / 10, method);
      for (int round = -UNCOUNTED; round < COUNTED; round++) {
        large.upsertAndSync(round >= 0);
        small.upsertAndSync(round >= 0);
      }
      large.agree();
      small.agree();
      Report.growth(
          "One upsert in %,d partitions, and in %,d: %s, VECTORS"
              .formatted(PARTITIONS, PARTITIONS / 10, method),
          large.times,
          small.times,
          AT_MOST);
      double ratio = (double) large.ledgerBytes / small.ledgerBytes;
      Report.row(
          "The ledger's bytes written, per sync",
          large.ledgerBytes / COUNTED,
          small.ledgerBytes / COUNTED,
          Report.times(ratio) + " as many",
          Report.target(Report.times(AT_MOST) + " at most", ratio <= AT_MOST));
    }
  }

  private void create(String schema, String name, int partitions) {
    Table table = rig.create(schema, name, SmallTables.COLUMNS);
    table.updateSpec().addField(Expressions.truncate("id", ROWS_EACH)).commit();
    SmallTables.fill(table, partitions);
  }

  /** One pair, and what its counted syncs took. */
  private final class Side {
    final Timings times = new Timings();
    long ledgerBytes;

    private final String schema;
    private final String name;
    private final String cow;
    private final int rows;
    private final Method method;

    Side(String schema, String name, int partitions, Method method) {
      this.schema = schema;
      this.name = name;
      this.cow = name + "_" + method.name().toLowerCase(Locale.ROOT);
      this.rows = partitions * ROWS_EACH;
      this.method = method;
    }

    void upsertAndSync(boolean counts) throws Exception {
      TableWriter writer = new TableWriter(fresh(name));
      writer.upsert("id", List.of(writer.row((long) random.nextInt(rows), "upserted")));
      if (counts) {
        times.once(this::sync);
        Table table = fresh(cow);
        ledgerBytes +=
            table
                .io()
                .newInputFile(table.currentSnapshot().summary().get("tarn.ledger"))
                .getLength();
      } else {
        sync();
      }
    }

    void agree() {
      rig.agree(schema + "." + name, schema + "." + cow);
    }

    private void sync() throws ApiException {
      ConversionRequest request =
          Lake.request(schema, name).method(method).deletes(Deletes.VECTORS);
      request.getSyncs().get(0).cowTable(cow);
      ConversionResult result = rig.convert(request).get(0);

      assertThat(result.getStatus()).isEqualTo(SyncStatus.SYNCED);
      assertThat(result.getRowCount()).isEqualTo(rows);
    }

    private Table fresh(String table) {
      Table loaded = rig.load(schema, table);
      loaded.refresh();
      return loaded;
    }
  }
}
