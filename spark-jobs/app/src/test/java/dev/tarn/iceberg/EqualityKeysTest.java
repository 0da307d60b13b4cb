package dev.tarn.iceberg;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.iceberg.lake.LakeCatalogs;
import dev.tarn.iceberg.lake.LiveRows;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.TableView;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Equality deletes hit the right rows, whatever their key is. */
class EqualityKeysTest {
  private final Lake lake = new Lake();

  /** "Aa" and "BB" have one hash code, and so do all words made of them. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void keysInsideAStructAreToldApart(String format) throws IOException {
    Source source = create(format, "id BIGINT, k STRUCT<name: STRING, other: INT>");
    lake.sql(
        "INSERT INTO $.t VALUES (1, ('AaAa', 0)), (2, ('AaBB', 0)), (3, ('BBAa', 0)), (4, ('BBBB', 0)), (5, NULL)");
    Table table = source.table();
    Schema keys = table.schema().select("k.name");
    GenericRecord inner = GenericRecord.create(keys.findType("k").asStructType());

    delete(
        table,
        "k.name",
        Stream.of("AaAa", "AaBB", "BBAa")
            .map(name -> GenericRecord.create(keys).copy("k", inner.copy("name", name)))
            .toList());

    assertThat(liveRows(source)).isEqualTo(2);
    table.updateSchema().deleteColumn("k.name").commit();
    assertThat(liveRows(source)).isEqualTo(2);
  }

  @Test
  void aKeyMayBeAFixedPartitionValue() throws IOException {
    Source source = lake.create("t");
    source.table().updateSchema().addColumn("code", Types.FixedType.ofLength(1)).commit();
    source.table().updateSpec().addField("code").commit();
    TableWriter writer = new TableWriter(source.table());
    writer.append(
        List.of(writer.row(1L, "a", new byte[] {1}), writer.row(2L, "b", new byte[] {2})));

    writer.deleteByKey("code", List.of(new byte[] {1}, new byte[] {3}));

    assertThat(source.trySync(REGISTER).rowCount()).isEqualTo(1);
    assertThat(lake.sql("SELECT name FROM $.t_cow")).containsExactly(RowFactory.create("b"));
  }

  @Test
  void aTimestampKeyMatchesAFileThatGaveItAZone() {
    Source zoned = create("parquet", "id BIGINT, at TIMESTAMP");
    lake.sql("INSERT INTO $.t SELECT id, timestamp_seconds(id) FROM range(0, 3, 1, 1)");
    lake.sql("CREATE TABLE $.plain (id BIGINT, at TIMESTAMP_NTZ) USING iceberg");
    Source plain = new Source(lake, "plain");
    plain.table().newAppend().appendFile(Contents.files(zoned.table()).get(0).file()).commit();

    new TableWriter(plain.table())
        .deleteByKey("at", List.of(LocalDateTime.of(1970, 1, 1, 0, 0, 1)));

    assertThat(plain.trySync(REGISTER)).extracting("message", "rowCount").containsExactly(null, 2L);
    assertThat(lake.sql("SELECT id FROM $.plain_cow"))
        .extracting(row -> row.getLong(0))
        .containsExactlyInAnyOrder(0L, 2L);
  }

  private Source create(String format, String columns) {
    lake.sql(
        "CREATE TABLE $.t (%s) USING iceberg TBLPROPERTIES ('write.format.default' = '%s')"
            .formatted(columns, format));
    return new Source(lake, "t");
  }

  private long liveRows(Source source) {
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get());
        StagedFiles staged = new StagedFiles(SharedSpark.get())) {
      TableView view = catalogs.get(lake.catalogName).load(lake.name(source.name())).view();
      return LiveRows.probe(staged, view, view.files().values()).values().stream()
          .mapToLong(LiveRows::count)
          .sum();
    }
  }

  private static void delete(Table table, String column, List<Record> keys) throws IOException {
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {table.schema().findField(column).fieldId()})
            .equalityDeleteRowSchema(table.schema().select(column))
            .build()
            .newEqualityDeleteWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                table.spec(),
                null);
    try (writer) {
      writer.write(keys);
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }
}
