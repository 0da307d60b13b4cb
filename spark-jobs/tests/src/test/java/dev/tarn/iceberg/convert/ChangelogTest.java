package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Changelog;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.testing.SharedSpark;
import java.util.List;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's changelog of a CoW table is exact, or it fails. */
class ChangelogTest {
  private static final String GAP = "is not a parent ancestor";
  private static final String BY_KEY = "identifier_columns => array('id')";

  private final Lake lake = new Lake();

  @Test
  void upsertsAreNetChangesOrUpdates() {
    upsertsAreExact(MIRROR, "2");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"MIRROR, 3", "REGISTER, 2", "REGISTER, 3", "CDC, 2", "CDC, 3"})
  void upsertsAreExact(Method method, String format) {
    Source source = lake.create("t", "format-version", format).append(0, 3).append(3, 6);
    ConversionResult first = source.sync(method);
    source.upsert(1, "once").deleteByPosition(4).append(6, 8).sync(method);
    source.upsert(1, "twice").deleteByKey(7);

    Changelog changes = between(first, source.sync(method));

    assertThat(changes.rows("net_changes => true"))
        .containsExactlyInAnyOrder("DELETE 1 v1", "INSERT 1 twice", "DELETE 4 v4", "INSERT 6 v6");
    assertThat(changes.rows(BY_KEY))
        .containsExactlyInAnyOrder(
            "UPDATE_BEFORE 1 v1",
            "UPDATE_AFTER 1 once",
            "DELETE 4 v4",
            "INSERT 6 v6",
            "INSERT 7 v7",
            "UPDATE_BEFORE 1 once",
            "UPDATE_AFTER 1 twice",
            "DELETE 7 v7");
  }

  @Test
  void itGoesOnAfterTheOwnerHasCompactedAndExpiredEverySync() {
    Source source = lake.create("t").append(0, 3).append(3, 6);
    ConversionResult first = source.sync(MIRROR);
    Source cow = new Source(lake, "t_cow");
    cow.compact();
    cow.expire();

    assertThat(between(first, source.deleteByKey(1).sync(MIRROR)).rows())
        .containsExactly("DELETE 1 v1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itFailsAcrossASourceThatWasMadeAgain(boolean dropsHistory) {
    Source source = lake.create("t");
    if (dropsHistory) {
      source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    }
    ConversionResult old = source.append(0, 3).sync(MIRROR);
    long before = source.cow().currentSnapshot().timestampMillis() + 1;
    lake.catalog.dropTable(lake.identifier("t"), true);

    ConversionResult anew = lake.create("t").append(2, 4).sync(MIRROR);

    assertThat(source.cow().snapshots()).hasSize(dropsHistory ? 1 : 2);
    assertThat(anew.message()).contains("changelog");
    assertThatThrownBy(between(old, anew)::rows).hasMessageContaining(GAP);
    assertThatThrownBy(
            () ->
                SharedSpark.get()
                    .read()
                    .option("start-timestamp", before)
                    .table(lake.name("t_cow") + ".changes")
                    .collectAsList())
        .hasMessageContaining("Cannot find snapshot older than");
  }

  @Test
  void itFailsAcrossATurnThatCannotStartFromTheLastSync() {
    Source source = lake.create("t").append(0, 3).append(3, 6).deleteByKey(1);
    ConversionResult shared = source.sync();
    source.pins().forEach(pin -> source.table().manageSnapshots().removeTag(pin).commit());
    source.deleteByKey(4).expire();

    ConversionResult turned = source.sync(MIRROR);

    assertThat(turned.message()).contains("changelog");
    assertThatThrownBy(between(shared, turned)::rows).hasMessageContaining(GAP);
    source.sync(MIRROR, "--retain_count=0");
    assertThat(source.cow().properties()).doesNotContainKey("gc.enabled");
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"POSITIONS", "VECTORS"})
  void itFailsAcrossDeleteFilesAndGoesOnOnceTheyAreGone(String deletes) {
    Source source = lake.create("t").append(0, 9);
    ConversionResult hidden = source.deleteByKey(1).sync(MIRROR, "--deletes=" + deletes);

    ConversionResult rewritten = source.sync(MIRROR, "--deletes=REWRITE");

    assertThatThrownBy(between(hidden, rewritten)::rows).hasMessageContaining("Delete files");
    assertThat(between(rewritten, source.deleteByKey(2).sync(MIRROR)).rows())
        .containsExactly("DELETE 2 v2");
  }

  @Tag("slow")
  @Test
  void itFailsFromASnapshotThatWasTrimmed() {
    Source source = lake.create("t").append(0, 3);
    ConversionResult first = source.sync(MIRROR);
    ConversionResult second = source.deleteByKey(1).sync(MIRROR);

    ConversionResult third = source.deleteByKey(2).sync(MIRROR, "--retain_count=0");

    assertThatThrownBy(between(first, third)::rows).hasMessageContaining(GAP);
    assertThatThrownBy(between(second, third)::rows).hasStackTraceContaining("FileNotFound");
  }

  @Tag("slow")
  @Test
  void sparkCancelsUnchangedRowsWithNaNAndWithMapsByKey() {
    Changelog changes =
        afterDeletingOneOfTwo("double('NaN') AS n, map('a', 1) AS m, struct(double('NaN')) AS s");

    assertThat(changes.rows(BY_KEY)).containsExactly("DELETE 1 v");
    assertThatThrownBy(changes::rows).hasMessageContaining("unorderable");
  }

  /** The guide gives this query. */
  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"X'01'", "array(double('NaN'))"})
  void sparkLeavesUnchangedRowsWithSomeValuesAndASumCancelsThem(String value) {
    Changelog changes = afterDeletingOneOfTwo(value + " AS odd");

    assertThat(changes.rows()).containsExactlyInAnyOrder("DELETE 0 v", "INSERT 0 v", "DELETE 1 v");
    List<Row> net =
        changes.query(
            "SELECT id, odd, sum(if(_change_type = 'INSERT', 1, -1)) AS copies FROM changes GROUP BY id, odd HAVING copies <> 0");
    assertThat(net).map(row -> row.get(0) + " " + row.get(2)).containsExactly("1 -1");
  }

  private Changelog afterDeletingOneOfTwo(String columns) {
    lake.sql(
        "CREATE TABLE $.t USING iceberg AS SELECT id, 'v' AS name, %s FROM range(0, 2, 1, 1)"
            .formatted(columns));
    Source source = new Source(lake, "t");
    ConversionResult first = source.trySync(MIRROR);
    return between(first, source.deleteByKey(1).trySync(MIRROR));
  }

  private Changelog between(ConversionResult from, ConversionResult to) {
    return new Changelog(
        lake, "t_cow", Long.parseLong(from.cowSnapshotId()), Long.parseLong(to.cowSnapshotId()));
  }
}
