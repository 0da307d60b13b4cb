package dev.tarn.samples;

import static dev.tarn.samples.SampleSchema.rows;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.SparkSession;

/** Makes the tables that only one guide uses, so that it changes no other guide's. */
final class GuideTables {
  private static final long PRODUCTS = 20_000;
  private static final long LEAVER = 42;

  private GuideTables() {}

  /** Two tables that have taken upserts: "stock" many, and "prices" a few. */
  static void forUpkeep(SparkSession spark, String catalogName, String schemaName) {
    SampleSchema schema = SampleSchema.cleared(spark, catalogName, schemaName, "stock", "prices");
    upserted(schema, "stock", "quantity", 12);
    upserted(schema, "prices", "cents", 2);
  }

  /**
   * Two tables from which one person was deleted. "members" has also lost a column, and "payments"
   * has a tag that still shows the person.
   */
  static void forErasure(SparkSession spark, String catalogName, String schemaName) {
    SampleSchema schema =
        SampleSchema.cleared(spark, catalogName, schemaName, "members", "payments");

    TableWriter members = people(schema, "members", "phone", id -> "555-01" + id);
    members.deleteByKey("id", List.of(LEAVER));
    members.table().updateSchema().deleteColumn("phone").commit();

    TableWriter payments = people(schema, "payments", "invoice", id -> "INV-" + id);
    tag(payments.table(), "year-end");
    payments.deleteByKey("id", List.of(LEAVER));
  }

  /**
   * "customers" has a column of personal data and two tags, "orders" takes upserts on a branch, and
   * "regions" has never had a delete.
   */
  static void forAnalysts(SparkSession spark, String catalogName, String schemaName) {
    SampleSchema schema =
        SampleSchema.cleared(spark, catalogName, schemaName, "customers", "orders", "regions");

    TableWriter customers = people(schema, "customers", "email", id -> id + "@example.com");
    tag(customers.table(), "eod_2026_03_01");
    customers.deleteByKey("id", List.of(LEAVER));
    tag(customers.table(), "eod_2026_03_02");

    Schema columns =
        new Schema(
            required(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get()));
    TableWriter orders = new TableWriter(schema.mergeOnRead("orders", columns, 2).create());
    orders.append(rows(0, 10, id -> orders.row(id, "placed")));
    long placed = orders.table().currentSnapshot().snapshotId();
    orders.upsert("id", rows(5, 30, id -> orders.row(id, "paid")));
    orders.table().manageSnapshots().createBranch("staging").rollbackTo(placed).commit();

    TableWriter regions = new TableWriter(schema.table("regions", columns).create());
    regions.append(rows(0, 3, id -> regions.row(id, "Region " + id)));
  }

  private static void tag(Table table, String name) {
    table.manageSnapshots().createTag(name, table.currentSnapshot().snapshotId()).commit();
  }

  private static void upserted(SampleSchema schema, String name, String column, int commits) {
    TableWriter writer =
        new TableWriter(
            schema
                .mergeOnRead(
                    name,
                    new Schema(
                        List.of(
                            required(1, "id", Types.LongType.get()),
                            optional(2, column, Types.IntegerType.get())),
                        Set.of(1)),
                    2)
                .create());
    Random random = new Random(1);
    LongFunction<Record> product = id -> writer.row(id, random.nextInt(10_000));
    writer.append(rows(0, PRODUCTS, product));
    for (int commit = 0; commit < commits; commit++) {
      writer.upsert(
          "id", random.longs(0, PRODUCTS).distinct().limit(100).mapToObj(product).toList());
    }
  }

  /** Its data files are not compressed, so that a reader of the guide can find a name with grep. */
  private static TableWriter people(
      SampleSchema schema, String name, String column, LongFunction<String> value) {
    Schema columns =
        new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "name", Types.StringType.get()),
            optional(3, column, Types.StringType.get()));
    TableWriter writer =
        new TableWriter(
            schema
                .mergeOnRead(name, columns, 2)
                .withProperty(TableProperties.PARQUET_COMPRESSION, "uncompressed")
                .create());
    writer.append(
        rows(
            10,
            100,
            id -> writer.row(id, id == LEAVER ? "Ada Quill" : "Member " + id, value.apply(id))));
    return writer;
  }
}
