package dev.tarn.iceberg.convert.mirror;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MirrorTest {
  private final Lake lake = new Lake();

  @Test
  void copiesEachFileOnceAndNeverWritesToTheSource() {
    Source source = lake.create("t").append(0, 5).append(5, 10).append(10, 15).deleteByKey(1);
    List<Path> files = Contents.onDisk(source.table());

    ConversionResult first = source.sync(MIRROR, "--retain", "0s");

    assertThat(first)
        .extracting("filesRewritten", "filesReused", "oldestPinAt")
        .containsExactly(3L, 0L, null);
    assertThat(first.extraBytes()).isEqualTo(first.bytesWritten());
    assertThat(Contents.onDisk(source.table())).isEqualTo(files);
    assertThat(Contents.locations(source.cow()))
        .allMatch(file -> file.startsWith(source.cow().location() + "/"));
    assertThat(source.append(15, 16).deleteByPosition(6).sync(MIRROR))
        .extracting("filesRewritten", "filesReused")
        .containsExactly(2L, 2L);
  }

  @ParameterizedTest
  @CsvSource({"MIRROR, COMPARED", "MIRROR, REWRITTEN", "CDC, COMPARED"})
  void anExpiryOfTheSnapshotThatIsBeingReadStartsTheSyncAgain(Method method, SyncStep step) {
    Source source = lake.create("t").append(0, 5);
    source.sync(method);
    source.append(5, 10).deleteByKey(1);
    Runnable maintain =
        () -> {
          source.deleteByKey(2).compact();
          source.expire();
        };

    assertThat(source.syncAround(method, step, maintain, "--verify"))
        .extracting("status", "rowCount")
        .containsExactly(SYNCED, 8L);
    source.assertCowMatches();
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"MIRROR, 3", "REGISTER, 3", "MIRROR, 2", "CDC, 3"})
  void aSyncThatOnlyAddsRowsIsAnAppendThatIncrementalReadersSee(Method method, String format) {
    Source source = lake.create("t", "format-version", format).append(0, 5);
    String first = source.sync(method).cowSnapshotId();
    source.append(5, 6).append(6, 7).sync(method);
    String table = lake.catalogName + "." + lake.schema + ".t_cow";

    lake.sql(
        "CALL %s.system.create_changelog_view(table => '%s', changelog_view => 'changes', options => map('start-snapshot-id', '%s'))"
            .formatted(lake.catalogName, table, first));

    assertThat(source.cow().snapshots())
        .allMatch(snapshot -> snapshot.operation().equals("append"));
    assertThat(lake.sql("SELECT id, _change_type FROM changes"))
        .map(Row::mkString)
        .containsExactlyInAnyOrder("5INSERT", "6INSERT");
    assertThat(SharedSpark.get().read().option("start-snapshot-id", first).table(table).count())
        .isEqualTo(2);
    if (method != Method.CDC && format.equals("3")) {
      source.assertCowMatchesInSpark("*, _row_id, _last_updated_sequence_number");
      // Iceberg 1.10 reads the last column from this number.
      assertThat(Contents.files(source.cow()))
          .map(task -> task.file().fileSequenceNumber())
          .containsExactlyInAnyOrder(1L, 2L, 3L);
    }
  }

  @Test
  void needsNoKeyAndKeepsRepeatedRows() {
    lake.sql("CREATE TABLE $.t (id bigint, name string) USING iceberg");
    Source source = new Source(lake, "t").append(0, 3).append(0, 3).deleteByKey(1);

    assertThat(source.sync(MIRROR, "--merge_small_files").rowCount()).isEqualTo(4);
    assertThat(Contents.files(source.cow())).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPurgeOfEitherTableThatIgnoresGcEnabledLeavesTheOtherWhole(boolean ofSource) {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    source.sync(MIRROR);
    List<String> rows = Contents.rows(source.append(10, 11).deleteByKey(2).table());
    source.sync(MIRROR);
    Table purged = ofSource ? source.table() : source.cow();

    Contents.reachable(purged).forEach(purged.io()::deleteFile);

    assertThat(Contents.rows(ofSource ? source.cow() : source.table())).isEqualTo(rows);
  }

  @Test
  void liesInAnotherCatalogFromASchemaSyncToItsDrop() {
    Lake other = new Lake(TestCatalog.VENDING);
    Source source = lake.create("t").append(0, 5).deleteByKey(1);
    String[] flags = {"--cow_catalog", other.catalogName, "--cow_schema", other.schema.toString()};

    assertThat(lake.convert(MIRROR, flags).of("t"))
        .extracting("status", "catalog", "cowCatalog")
        .containsExactly(SYNCED, lake.catalogName, other.catalogName);
    assertThat(lake.convert(MIRROR, flags).of("t").status()).isEqualTo(UP_TO_DATE);
    source.upsert(2, "new");
    lake.convert(MIRROR, flags);
    assertThat(Contents.rows(other.load("t_cow"))).containsExactly("0|v0", "2|new", "3|v3", "4|v4");

    assertThat(other.drop("t_cow").of("t"))
        .extracting("status", "catalog")
        .containsExactly(DROPPED, lake.catalogName);
    assertThat(Contents.rows(source.table())).hasSize(4);
  }

  @Test
  void itsOwnersCompactionStandsUntilTheSourceChangesAndExpiryOnlyCostsACopy() {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    source.sync(MIRROR);
    Source mirror = new Source(lake, "t_cow");

    mirror.compact();
    assertThat(source.sync(MIRROR).status()).isEqualTo(UP_TO_DATE);
    assertThat(source.append(10, 11).sync(MIRROR).filesRewritten()).isEqualTo(3);
    mirror.expire();
    source.assertCowMatches();
    mirror.removeOrphans();

    assertThat(source.inNewDriver().append(11, 12).sync(MIRROR).filesRewritten()).isEqualTo(4);
  }

  @Test
  void withGcDisabledNoFileThatItListedIsDeleted() {
    Source source = lake.create("t").append(0, 5);
    source.sync(MIRROR);
    source.cow().updateProperties().set("gc.enabled", "false").commit();
    Table before = source.cow();

    source.deleteByKey(1).sync(MIRROR, "--retain", "0s");
    assertThat(source.cow().snapshots()).hasSize(1);
    assertThat(lake.drop("t_cow").of("t").message()).contains("Its files stay");

    Contents.assertWhole(before);
  }

  @Test
  void sparesATableOfTheSameNameAndFolderInAnotherCatalog() {
    Source source = lake.create("t").append(0, 5).deleteByKey(1);
    source.sync();
    Lake twin = lake.in(TestCatalog.REST);
    ((SupportsNamespaces) twin.catalog).createNamespace(twin.identifier("t").namespace());

    assertThat(
            source
                .trySync(
                    MIRROR,
                    "--cow_catalog",
                    twin.catalogName,
                    "--cow_location",
                    source.cow().location())
                .status())
        .isEqualTo(SYNCED);
    twin.drop("t_cow");

    source.assertCowMatches();
  }

  @Test
  void aMirrorThatMovedToAnotherSchemaKeepsItsFilesWhenItsNameIsTakenAgain() {
    Source source = lake.create("t").append(0, 5);
    source.crashAfter(MIRROR, SyncStep.PUBLISHED);
    Lake archive = new Lake();
    lake.catalog.renameTable(lake.identifier("t_cow"), archive.identifier("old"));

    source.deleteByKey(1).sync(MIRROR, "--retain", "0s");
    lake.drop("t_cow", "t");

    assertThat(Contents.rows(archive.load("old"))).hasSize(5);
  }
}
