package dev.tarn.samples;

import static dev.tarn.samples.SampleSchema.rows;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.SparkSession;

/**
 * Makes the demo's Iceberg tables: three merge-on-read ones, one for each kind of delete, a plain
 * one, and one that takes a stream of upserts.
 *
 * <p>Live rows: orders 585 of 600, customers 197 of 200, events 290 of 300, regions 3.
 */
public final class DemoTables {
  private static final List<String> REGIONS = List.of("north", "south", "west");
  private static final long ACCOUNTS = 100_000;

  private final SampleSchema schema;

  private DemoTables(SampleSchema schema) {
    this.schema = schema;
  }

  /** Makes the tables anew. It replaces earlier samples and their CoW tables, and nothing else. */
  public static void create(SparkSession spark, String catalogName, String schemaName) {
    DemoTables demo =
        new DemoTables(
            SampleSchema.cleared(
                spark, catalogName, schemaName, "orders", "customers", "events", "regions"));
    demo.orders();
    demo.customers();
    demo.events();
    demo.regions();
  }

  /**
   * Makes the table "accounts" anew. Each call of the result upserts a few rows of all its files,
   * and returns the snapshot's id.
   */
  static LongSupplier upsertStream(SparkSession spark, String catalogName, String schemaName) {
    return new DemoTables(SampleSchema.cleared(spark, catalogName, schemaName, "accounts"))
        .accounts();
  }

  /** Six files, of which two lose rows to position deletes. */
  private void orders() {
    Schema columns =
        new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "customer_id", Types.LongType.get()),
            optional(3, "region", Types.StringType.get()),
            optional(4, "amount", Types.DecimalType.of(9, 2)));
    Table table =
        schema
            .mergeOnRead("orders", columns, 2)
            .withPartitionSpec(PartitionSpec.builderFor(columns).identity("region").build())
            .create();
    TableWriter writer = new TableWriter(table);
    LongFunction<Record> order =
        id -> writer.row(id, id % 200, region(id), BigDecimal.valueOf(id * 137 % 10_000, 2));
    writer.append(rows(0, 300, order));
    writer.append(rows(300, 600, order));
    List<FileScanTask> files = files(table);
    writer.deleteAt(files.get(0), LongStream.range(0, 10).toArray());
    writer.deleteAt(files.get(4), LongStream.range(50, 55).toArray());
  }

  /** Two files, of which one loses rows to equality deletes, and a third with the upserts. */
  private void customers() {
    Schema columns =
        new Schema(
            List.of(
                required(1, "id", Types.LongType.get()),
                optional(2, "name", Types.StringType.get()),
                optional(3, "tier", Types.StringType.get())),
            Set.of(1));
    TableWriter writer = new TableWriter(schema.mergeOnRead("customers", columns, 2).create());
    writer.append(rows(0, 100, id -> writer.row(id, "Customer " + id, "basic")));
    writer.append(rows(100, 200, id -> writer.row(id, "Customer " + id, "basic")));
    writer.deleteByKey("id", List.of(7L, 8L, 9L));
    writer.upsert("id", rows(20, 25, id -> writer.row(id, "Customer " + id, "gold")));
  }

  /** Three files, of which one loses rows to a deletion vector. */
  private void events() {
    Schema columns =
        new Schema(
            required(1, "id", Types.LongType.get()), optional(2, "kind", Types.StringType.get()));
    Table table = schema.mergeOnRead("events", columns, 3).create();
    TableWriter writer = new TableWriter(table);
    for (long from = 0; from < 300; from += 100) {
      writer.append(rows(from, from + 100, id -> writer.row(id, id % 4 == 0 ? "click" : "view")));
    }
    writer.deleteAt(files(table).get(1), LongStream.range(40, 50).toArray());
  }

  private void regions() {
    Schema columns =
        new Schema(
            required(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get()));
    TableWriter writer = new TableWriter(schema.table("regions", columns).create());
    writer.append(rows(0, REGIONS.size(), id -> writer.row(id, region(id))));
  }

  private LongSupplier accounts() {
    Schema columns =
        new Schema(
            List.of(
                required(1, "id", Types.LongType.get()),
                optional(2, "balance", Types.DecimalType.of(9, 2))),
            Set.of(1));
    TableWriter writer = new TableWriter(schema.mergeOnRead("accounts", columns, 2).create());
    Random random = new Random(1);
    LongFunction<Record> account =
        id -> writer.row(id, BigDecimal.valueOf(random.nextInt(100_000_000), 2));
    for (long from = 0; from < ACCOUNTS; from += ACCOUNTS / 4) {
      writer.append(rows(from, from + ACCOUNTS / 4, account));
    }
    return () -> {
      writer.upsert(
          "id", random.longs(0, ACCOUNTS).distinct().limit(100).mapToObj(account).toList());
      return writer.table().currentSnapshot().snapshotId();
    };
  }

  private static String region(long id) {
    return REGIONS.get((int) (id % REGIONS.size()));
  }

  /** Oldest first, then by partition. */
  private static List<FileScanTask> files(Table table) {
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(files::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    files.sort(
        Comparator.comparing((FileScanTask task) -> task.file().dataSequenceNumber())
            .thenComparing(task -> task.file().location()));
    return files;
  }
}
