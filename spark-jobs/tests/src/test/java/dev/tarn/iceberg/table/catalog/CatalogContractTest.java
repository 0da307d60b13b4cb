package dev.tarn.iceberg.table.catalog;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static dev.tarn.iceberg.testing.Batch.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.survey.SurveyResult;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Batch;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What must hold on every kind of catalog, by every method. */
@ParameterizedClass
@CsvSource({
  "JDBC, MIRROR",
  "REST, MIRROR",
  "HIVE, MIRROR",
  "HADOOP, MIRROR",
  "JDBC, REGISTER",
  "JDBC, CDC",
  "REST, REGISTER",
  "REST, CDC",
  "HIVE, REGISTER",
  "HIVE, CDC",
  "HADOOP, REGISTER",
  "HADOOP, CDC"
})
class CatalogContractTest {
  private final TestCatalog kind;
  private final Method method;
  private final Lake lake;

  CatalogContractTest(TestCatalog kind, Method method) {
    this.kind = kind;
    this.method = method;
    this.lake = new Lake(kind);
  }

  @Test
  void followsATableFromItsFirstSyncToTheDrop() {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByPosition(1).deleteByKey(2);
    assertThat(lake.convert(method).of("t").status()).isEqualTo(SYNCED);
    source.assertCowMatches();

    List<String> metadata = metadataOfBoth(source);
    assertThat(source.sync(method).status()).isEqualTo(UP_TO_DATE);
    assertThat(metadataOfBoth(source)).isEqualTo(metadata);

    source.table().updateProperties().set("format-version", "3").commit();
    source.table().updateSchema().addColumn("note", Types.StringType.get()).commit();
    source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    source.append(10, 14).deleteByPosition(6).upsert(11, "new");
    source.sync(method, "--retain_count=0");
    source.expire();
    source.assertCowMatchesInSpark("*");
    assertThat(source.cow().snapshots()).hasSize(1);
    assertThat(source.cow().spec().fields()).isEqualTo(source.table().spec().fields());

    List<String> rows = Contents.rows(source.table());
    Table cow = source.cow();
    assertThat(lake.drop("t_cow").of("t").status()).isEqualTo(DROPPED);
    assertThat(lake.catalog.tableExists(lake.identifier("t_cow"))).isFalse();
    assertThat(Contents.onDisk(cow)).isEmpty();
    assertThat(source.pins()).isEmpty();
    assertThat(Contents.rows(source.table())).isEqualTo(rows).hasSize(11);
  }

  @Test
  void aStalledSyncCannotPublishOverANewerOne() {
    Source source = lake.create("t").append(0, 5).deleteByPosition(0);
    Runnable overtake =
        () -> source.deleteByPosition(ids(source).get(0)).sync(method, "--retain_count=0");

    // First with no CoW table yet, then with one.
    for (int round = 0; round < 2; round++) {
      ConversionResult stalled = source.syncAround(method, SyncStep.REWRITTEN, overtake);

      assertThat(stalled.status()).as("%s", stalled).isEqualTo(UP_TO_DATE);
      source.assertCowMatches();
      source.append(10 + round, 11 + round);
    }
    assertThat(source.pins()).hasSize(method == REGISTER ? 1 : 0);
  }

  @Test
  void followsASourceThatWasRecreatedWithOtherColumnsAndPartitions() {
    lake.sql("CREATE TABLE $.t (id bigint, at date) USING iceberg PARTITIONED BY (months(at))");
    TableWriter before = new TableWriter(lake.load("t"));
    before.append(List.of(before.row(1L, LocalDate.of(2024, 5, 1))));
    Source source = new Source(lake, "t");
    source.sync(method, "--primary_key", "id");

    lake.catalog.dropTable(lake.identifier("t"), true);
    lake.sql("CREATE TABLE $.t (name string, id bigint) USING iceberg PARTITIONED BY (name)");
    TableWriter after = new TableWriter(lake.load("t"));
    after.append(List.of(after.row("a", 7L), after.row("b", 8L)));
    source.sync(method, "--primary_key", "id");

    assertThat(lake.sql("SELECT id, _partition FROM $.t_cow WHERE name = 'b'")).hasSize(1);
    assertThat(source.sync(method, "--primary_key", "id").status()).isEqualTo(UP_TO_DATE);
  }

  @Test
  void leavesATableThatItDidNotMakeAndNamesWhatIsMissing() {
    Source source = lake.create("t");
    String metadata = Contents.metadataFile(lake.create("t_cow").append(0, 2).table());

    assertThat(source.trySync(method).errorCode()).isEqualTo("TARGET_TAKEN");
    assertThat(lake.drop("t_cow", "t").of("t").errorCode()).isEqualTo("TARGET_TAKEN");
    assertThat(Contents.metadataFile(source.cow())).isEqualTo(metadata);
    assertThat(new Source(lake, "absent").trySync(method).errorCode()).isEqualTo("TABLE_NOT_FOUND");
    assertThat(source.trySync(method, "--cow_schema", "absent").errorCode())
        .isEqualTo("SCHEMA_NOT_FOUND");
  }

  @ParameterizedTest
  @CsvSource({
    "absent, , t, CATALOG_NOT_FOUND",
    "absent, , , CATALOG_NOT_FOUND",
    ", absent, t, SCHEMA_NOT_FOUND",
    ", absent, , SCHEMA_NOT_FOUND",
    ", absent.nested, t, SCHEMA_NOT_FOUND",
    ", ab-sent, t, SCHEMA_NOT_FOUND",
    ", , absent, TABLE_NOT_FOUND",
    ", , ab-sent, TABLE_NOT_FOUND"
  })
  void saysWhichPartOfANameIsMistyped(
      String catalog, String schema, String table, String code, @TempDir Path folder)
      throws IOException {
    String inCatalog = catalog == null ? lake.catalogName : catalog;
    Namespace inSchema = schema == null ? lake.schema : Namespace.parse(schema);
    ConversionSpec spec =
        Batch.spec(
            Batch.write(
                folder,
                entry(lake)
                    .catalog(inCatalog)
                    .schema(inSchema.toString())
                    .morTable(table)
                    .method(method)));

    assertThat(lake.convert(spec).results()).extracting("errorCode").containsExactly(code);
    assertThat(
            lake.survey(new SurveySpec(inCatalog, inSchema, table))
                .reporter()
                .results(SurveyResult.class))
        .extracting("errorCode")
        .containsExactly(code);
  }

  @Test
  void takesUnusualNamesAsFarAsTheCatalogDoes() {
    // The metastore allows only letters, digits and underscores, and no nesting.
    Source source =
        kind == TestCatalog.HIVE
            ? lake.create("Big_Orders")
            : new Lake(kind, "Équipe-1", "raw data").create("Größe-ä Order");

    source.append(0, 3).deleteByPosition(1).sync(method);
    assertThat(source.sync(method).status()).isEqualTo(UP_TO_DATE);
  }

  private static List<Long> ids(Source source) {
    return Contents.rows(source.table()).stream()
        .map(row -> Long.valueOf(row.substring(0, row.indexOf('|'))))
        .toList();
  }

  private static List<String> metadataOfBoth(Source source) {
    return List.of(Contents.metadataFile(source.table()), Contents.metadataFile(source.cow()));
  }
}
