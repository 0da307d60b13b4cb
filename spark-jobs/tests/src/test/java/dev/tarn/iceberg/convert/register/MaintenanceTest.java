package dev.tarn.iceberg.convert.register;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No routine maintenance of either table harms the other. */
class MaintenanceTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCowTableOutlivesCompactionExpiryAndOrphanRemovalOfTheSource(boolean compactSource) {
    Source source = dirty("history.expire.max-ref-age-ms", "1");
    source.sync("--compact_source=" + compactSource);
    List<String> synced = Contents.rows(source.cow());

    source.deleteByPosition(7).compact();
    source.expire();
    source.removeOrphans();

    assertThat(Contents.rows(source.cow())).isEqualTo(synced);
    assertThat(source.sync().rowCount()).isEqualTo(7);
  }

  @Test
  void aPositionDeleteThatSpansFilesLeavesNoDeleteFile() {
    Source source = lake.create("t", "write.delete.granularity", "partition");
    source.append(0, 5).append(5, 10).append(10, 15);
    lake.sql("DELETE FROM $.t WHERE id IN (1, 6)");
    assertThat(Contents.files(source.table())).allMatch(file -> !file.deletes().isEmpty());

    assertThat(source.sync("--compact_source").filesRewritten()).isEqualTo(2);

    assertThat(lake.sql("SELECT * FROM $.t_cow.delete_files")).isEmpty();
    assertThat(lake.sql("SELECT * FROM $.t.delete_files")).isEmpty();
  }

  @Test
  void theCowTableOutlivesTheSourcesMetadataCleanUp() {
    Source source =
        dirty(
            "write.metadata.delete-after-commit.enabled", "true",
            "write.metadata.previous-versions-max", "1");
    source.sync();
    List<String> synced = Contents.rows(source.cow());

    source.append(10, 11).append(11, 12).append(12, 13);
    source.table().rewriteManifests().clusterBy(file -> 0).commit();
    source.expire();

    assertThat(Contents.rows(source.cow())).isEqualTo(synced);
    assertThat(lake.drop("t_cow").failure()).isNull();
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aPurgeOfTheCowTableSparesTheSourceAndTheNextSyncMakesItAgain(Method method) {
    Source source = dirty();
    source.sync(method);
    List<String> rows = Contents.rows(source.table());

    lake.catalog.dropTable(lake.identifier("t_cow"), true);

    assertThat(Contents.rows(source.table())).isEqualTo(rows);
    assertThat(source.sync(method).status()).isEqualTo(SYNCED);
    assertThat(lake.dropLeftovers("t").leftovers()).isEmpty();
    assertThat(source.pins()).hasSize(method == REGISTER ? 1 : 0);
    assertThat(Contents.unlisted(source.cow()))
        .noneMatch(file -> file.toString().endsWith(".parquet"));
  }

  @Test
  void icebergRefusesToExpireCleanOrPurgeTheSharedFiles() {
    Source source = dirty();
    source.sync();

    assertThatThrownBy(() -> new Source(lake, "t_cow").expire())
        .hasMessageContaining("GC is disabled");
    assertThatThrownBy(() -> new Source(lake, "t_cow").removeOrphans())
        .hasMessageContaining("GC is disabled");
    assertThatThrownBy(() -> lake.sql("DROP TABLE $.t_cow PURGE"))
        .hasMessageContaining("GC is disabled");
    source.assertCowMatches();
  }

  @Test
  void aMirrorTakesItsOwnCompactionExpiryAndOrphanRemoval() {
    Source source = dirty();
    source.sync(CDC);
    Source mirror = new Source(lake, "t_cow");

    mirror.compact();
    assertThat(source.sync(CDC).status()).isEqualTo(UP_TO_DATE);
    assertThat(source.deleteByKey(3).sync(CDC).message()).isNull();
    mirror.expire();
    mirror.removeOrphans();

    source.assertCowMatches();
    assertThat(source.deleteByKey(4).sync(CDC).rowsDeleted()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void theNextSyncUndoesStrayWritesToTheCowTable(Method method) {
    Source source = dirty();
    source.sync(method);
    List<String> rows = Contents.rows(source.table());

    lake.sql("DELETE FROM $.t_cow WHERE id = 8");
    new Source(lake, "t_cow").append(50, 52).deleteByKey(9);
    source.cow().updateSchema().addColumn("stray", Types.IntegerType.get()).commit();
    assertThat(source.sync(method, "--retain_count=0").status()).isEqualTo(SYNCED);

    assertThat(Contents.onDisk(source.cow()))
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSize(method == REGISTER ? 1 : Contents.files(source.cow()).size());

    source.cow().updateSpec().addField("name").commit();
    source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    source.sync(method);

    assertThat(lake.sql("SELECT _partition FROM $.t_cow")).hasSameSizeAs(rows);
    assertThat(Contents.rows(source.table())).isEqualTo(rows);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void historySurvivesTheRemovalOfTheSourcesUnusedSpecsUntilANameClashes(Method method) {
    Source source = lake.create("t");
    source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    source.append(0, 4).sync(method);
    source.table().updateSpec().removeField(Expressions.bucket("id", 2)).commit();
    source.compact();
    source.sync(method);
    source.pins().forEach(pin -> source.table().manageSnapshots().removeTag(pin).commit());
    source.append(4, 5).sync(method);
    source.table().rewriteManifests().clusterBy(file -> 0).commit();
    source.sync(method);
    source
        .table()
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .cleanExpiredMetadata(true)
        .commit();
    assertThat(source.table().specs()).hasSize(1);

    assertThat(source.sync(method).status()).isEqualTo(UP_TO_DATE);
    assertThat(source.cow().snapshots()).hasSize(4);

    source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    source.append(5, 7).sync(method);
    assertThat(lake.sql("SELECT _partition FROM $.t_cow")).hasSize(7);
  }

  @Test
  void everySyncAssertsTheProtectivePropertiesAgain(@TempDir Path elsewhere) {
    Source source =
        dirty(
            "write.data.path", elsewhere + "/data",
            "write.metadata.path", elsewhere + "/metadata",
            "write.parquet.compression-codec", "gzip");
    source.sync();
    source
        .cow()
        .updateProperties()
        .set("gc.enabled", "true")
        .set("write.delete.mode", "merge-on-read")
        .set("owner.team", "bi")
        .commit();

    assertThat(source.sync().filesRewritten()).isZero();

    assertThat(source.cow().properties())
        .containsEntry("gc.enabled", "false")
        .containsEntry("write.delete.mode", "copy-on-write")
        .containsEntry("write.parquet.compression-codec", "gzip")
        .containsEntry("owner.team", "bi")
        .doesNotContainKeys("write.data.path", "write.metadata.path");
    assertThat(source.cow().uuid()).isNotEqualTo(source.table().uuid());
  }

  @Test
  void theNextSyncRepairsACowTableWhosePinWasRemoved() {
    Source source = dirty();
    source.sync();

    source.pins().forEach(pin -> source.table().manageSnapshots().removeTag(pin).commit());
    source.expire();

    assertThat(source.sync().status()).isEqualTo(SYNCED);
  }

  @Test
  void aLostLedgerOnlyCostsARewrite() {
    Source source = dirty();
    source.sync();
    source.cow().io().deleteFile(source.cow().currentSnapshot().summary().get("tarn.ledger"));
    source.inNewDriver();

    assertThat(source.append(10, 11).sync().filesRewritten()).isEqualTo(1);
  }

  @Test
  void aTagOnTheCowTableKeepsItsSnapshotReadable() {
    Source source = dirty();
    long tagged = Long.parseLong(source.sync().cowSnapshotId());
    List<String> rows = Contents.rows(source.cow());
    source.cow().manageSnapshots().createTag("audit", tagged).commit();

    source.deleteByKey(3).compact();
    source.sync("--retain", "0s");
    source.expire();

    assertThat(Contents.rowsAt(source.cow(), tagged)).isEqualTo(rows);
  }

  @Test
  void aKeptSnapshotThatLostItsOwnPinKeepsAnotherThatHoldsItsFiles() {
    Source source = dirty();
    source.append(11, 12).sync();
    // The next pin does not hold all that the first snapshot lists, so both stay.
    source
        .table()
        .newDelete()
        .deleteFile(Contents.mayHold(source.table(), 11).get(0).file())
        .commit();
    long tagged = Long.parseLong(source.append(10, 11).deleteByKey(10).sync().cowSnapshotId());
    source.cow().manageSnapshots().createTag("audit", tagged).commit();
    source
        .table()
        .manageSnapshots()
        .removeTag(source.cow().currentSnapshot().summary().get("tarn.pins"))
        .commit();

    source.compact();
    source.sync("--retain", "0s");
    source.expire();

    assertThat(Contents.rowsAt(source.cow(), tagged)).hasSize(8);
  }

  @Test
  void aTableThatWasSyncedAfterAMoveOutlivesTheReuseOfItsOldName() {
    Source source = dirty();
    source.sync();
    Lake other = new Lake();
    lake.catalog.renameTable(lake.identifier("t_cow"), other.identifier("t_cow"));
    source.trySync(REGISTER, "--cow_schema", other.schema.toString());

    source.deleteByKey(3).compact();
    source.sync("--retain", "0s");
    lake.drop("t_cow", "t");
    source.expire();

    assertThat(Contents.rows(other.load("t_cow"))).hasSize(8);
  }

  @Test
  void aRetainOfZeroIsRefusedWhileThePinWouldKeepDeletedRows() {
    Source source = dirty();
    String untouched = Contents.metadataFile(source.table());
    assertThat(source.trySync(REGISTER, "--retain=0s").message()).contains("tarn erase");
    assertThat(Contents.metadataFile(source.table())).isEqualTo(untouched);
    source.sync();
    assertThat(source.trySync(REGISTER, "--retain=0s").errorCode()).isEqualTo("BAD_OPTIONS");

    source.deleteByKey(3).sync("--retain=0s", "--compact_source");
    source.append(10, 11).sync("--retain=0s");

    assertThat(source.cow().snapshots()).hasSize(1);
  }

  @Test
  void twoCowTablesOfOneSourceKeepTheirOwnPins() {
    Source source = dirty();
    source.sync();
    List<String> rows = Contents.rows(source.cow());

    source.deleteByKey(3).trySync(REGISTER, "--cow_table", "T_cow", "--retain_count=0");
    lake.drop("T_cow");
    source.expire();

    assertThat(Contents.rows(source.cow())).isEqualTo(rows);
  }

  /** One file that has lost two rows, and one clean file. */
  private Source dirty(String... properties) {
    return lake.create("t", properties)
        .append(0, 5)
        .append(5, 10)
        .deleteByPosition(1)
        .deleteByKey(2);
  }
}
