package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Changelog;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import java.util.List;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Naming MIRROR turns a pair into a mirror in place. */
class TurningTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({"2, REWRITE", "2, POSITIONS", "3, VECTORS"})
  void itIsReadableAtEveryStepAndLetsGoOfTheSourceWithItsLastSharedSnapshot(
      String format, Deletes deletes) {
    Source source =
        lake.create("t", "format-version", format).append(0, 9).append(9, 18).deleteByKey(1);
    long shared = Long.parseLong(source.sync("--deletes=" + deletes).cowSnapshotId());
    Table before = source.cow();
    List<String> rows = Contents.rows(before);

    ConversionResult turned =
        source.syncInSteps(MIRROR, step -> assertThat(Contents.rows(source.cow())).isEqualTo(rows));

    assertThat(turned)
        .extracting("status", "method", "deletes")
        .containsExactly(SYNCED, MIRROR, deletes);
    assertThat(source.cow().uuid()).isEqualTo(before.uuid());
    assertThat(source.cow().currentSnapshot().operation()).isEqualTo("replace");
    assertThat(Contents.reachable(source.cow(), List.of(source.cow().currentSnapshot())))
        .allMatch(file -> file.startsWith(before.location() + "/"));
    source.assertCowMatchesInSpark(
        format.equals("3") ? "*, _row_id, _last_updated_sequence_number" : "*");

    source.deleteByKey(10).compact();
    assertThat(source.syncPlainly().oldestPinAt()).isNotNull();
    source.expireInSpark();
    assertThat(Contents.rowsAt(source.cow(), shared)).isEqualTo(rows);
    assertThat(source.cow().properties()).containsEntry("gc.enabled", "false");

    assertThat(source.syncPlainly("--retain_count=1").oldestPinAt()).isNull();
    assertThat(source.pins()).isEmpty();
    assertThat(source.cow().properties()).doesNotContainKeys("gc.enabled", "tarn.shares-files");
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void afterwardsNoManifestNamesASourceFileEvenAsDeleted(boolean sourceChanged) {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    source.sync();
    source.deleteByKey(6).append(10, 12).sync();
    if (sourceChanged) {
      source.deleteByKey(11);
    }

    source.sync(MIRROR, "--retain_count=0");

    assertThat(lake.sql("SELECT data_file.file_path FROM $.t_cow.all_entries"))
        .isNotEmpty()
        .allMatch(row -> row.getString(0).startsWith(source.cow().location() + "/"));
    lake.sql("DROP TABLE $.t_cow PURGE");
    Contents.assertWhole(source.table());
  }

  @Test
  void theChangelogAcrossATurnHasOnlyWhatTheSourceChanged() {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    long before = Long.parseLong(source.sync().cowSnapshotId());

    ConversionResult turned = source.deleteByKey(6).append(10, 11).sync(MIRROR, "--verify");

    assertThat(new Changelog(lake, "t_cow", before, Long.parseLong(turned.cowSnapshotId())).rows())
        .containsExactlyInAnyOrder("DELETE 6 v6", "INSERT 10 v10");
    assertThat(turned.filesRewritten()).isEqualTo(3);
  }

  @Test
  void itsOwnersCompactionOfTheMirrorsFilesDoesNotKeepItSharing() {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    source.sync();
    source.sync(MIRROR);
    new Source(lake, "t_cow").compact();

    source.syncPlainly("--retain_count=1");

    assertThat(source.cow().properties()).doesNotContainKey("gc.enabled");
  }

  @Test
  void aTagOnASharedSnapshotKeepsThePinsAndARollbackToItIsTurnedAgain() {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    long shared = Long.parseLong(source.sync().cowSnapshotId());
    source.cow().manageSnapshots().createTag("audit", shared).commit();
    source.sync(MIRROR, "--retain_count=0");
    assertThat(source.pins()).hasSize(1);

    source.cow().manageSnapshots().rollbackTo(shared).removeTag("audit").commit();

    assertThat(source.syncPlainly().status()).isEqualTo(SYNCED);
    assertThat(source.pins()).isEmpty();
  }

  @Test
  void aTableThatSharedNoFileLosesItsPinsAtOnce() {
    Source source = lake.create("t").append(0, 5).deleteByKey(1);
    source.sync();

    assertThat(source.sync(MIRROR).bytesWritten()).isZero();

    assertThat(source.cow().snapshots()).hasSize(2);
    assertThat(source.pins()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITTEN", "PUBLISHED", "TRIMMED"})
  void aTurnThatDiesIsFinishedByTheNextSync(SyncStep step) {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    source.sync();

    source.crashAfter(MIRROR, step, "--retain_count=0");
    source.assertCowMatches();
    source.sync(MIRROR, "--retain_count=0");

    assertThat(source.pins()).isEmpty();
    assertThat(source.cow().properties()).doesNotContainKey("gc.enabled");
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void aCdcTableTurnsTooAndAMirrorTurnsIntoNothingElse() {
    Source source = lake.create("t").append(0, 5).deleteByKey(1);
    source.sync(CDC, "--primary_key=name");

    assertThat(source.sync(MIRROR))
        .extracting("status", "primaryKey")
        .containsExactly(SYNCED, null);
    assertThat(source.trySync(REGISTER).message())
        .contains("is the MIRROR table of", "only to MIRROR");
  }
}
