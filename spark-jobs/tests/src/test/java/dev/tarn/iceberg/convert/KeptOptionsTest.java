package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SKIPPED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static dev.tarn.iceberg.testing.Batch.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.conversion.ConversionFlags;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Batch;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pair keeps its options until a request names others. */
class KeptOptionsTest {
  private static final String[] OPTIONS = {
    "method", "deletes", "rewriteAbove", "retain", "retainCount", "mergeSmallFiles"
  };

  private final Lake lake = new Lake();
  private final Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);

  @Test
  void withNoOptionsANewPairIsAMirrorAndTheSourceIsOnlyRead() {
    List<Path> files = Contents.onDisk(source.table());

    assertThat(source.syncPlainly())
        .extracting(OPTIONS)
        .containsExactly(MIRROR, Deletes.REWRITE, 0.3, null, null, false);
    assertThat(Contents.onDisk(source.table())).isEqualTo(files);
  }

  @Test
  void aPlainSyncKeepsEveryOptionAndEachGoesBackToItsDefaultAlone() {
    source.sync(
        REGISTER,
        "--deletes=POSITIONS",
        "--rewrite_above=0.9",
        "--retain=7d",
        "--retain_count=9",
        "--merge_small_files");

    assertThat(source.append(10, 11).syncPlainly())
        .extracting(OPTIONS)
        .containsExactly(REGISTER, Deletes.POSITIONS, 0.9, "7d", 9, true);
    assertThat(Contents.files(source.cow())).hasSize(1);
    assertThat(source.syncPlainly("--retain_count=default", "--merge_small_files=false").status())
        .isEqualTo(UP_TO_DATE);
    assertThat(source.syncPlainly())
        .extracting(OPTIONS)
        .containsExactly(REGISTER, Deletes.POSITIONS, 0.9, "7d", null, false);
    source.syncPlainly("--reset=method,deletes,rewriteAbove,retain");
    assertThat(source.syncPlainly())
        .extracting(OPTIONS)
        .containsExactly(MIRROR, Deletes.REWRITE, 0.3, null, null, false);
  }

  @Test
  void aPlainSyncKeepsTheHistoryThatWasAskedForAndARetainOfZeroIsOneRuns() throws IOException {
    source.syncPlainly("--retain=7d");
    source.deleteByKey(2).syncPlainly();
    source.ageCow(Duration.ofDays(3));

    assertThat(source.syncPlainly().status()).isEqualTo(UP_TO_DATE);
    assertThat(source.cow().snapshots()).hasSize(2);

    assertThat(source.syncPlainly("--retain=0s").retain()).isEqualTo("7d");
    assertThat(source.cow().snapshots()).hasSize(1);
    source.deleteByKey(3).syncPlainly();
    assertThat(source.cow().snapshots()).hasSize(2);
  }

  @Test
  void aStalledSyncNeitherUndoesNorIgnoresAnOptionThatWasChangedMeanwhile() throws IOException {
    source.syncPlainly("--retain_count=0");
    source.deleteByKey(2);

    source.syncAround(
        null,
        SyncStep.CHECKED,
        () -> source.cow().updateProperties().set("tarn.retain-count", "5").commit());

    assertThat(source.cow().snapshots()).hasSize(2);
    assertThat(source.syncPlainly().retainCount()).isEqualTo(5);
  }

  @Test
  void aDryRunKeepsNone() {
    source.syncPlainly();

    source.trySync(null, "--retain=7d", "--dry_run");

    assertThat(source.syncPlainly().retain()).isNull();
  }

  @Test
  void aPropertyThatCannotBeReadDeletesNothingUntilTheOptionIsGiven() {
    source.syncPlainly();
    source.deleteByKey(2).syncPlainly();
    source.cow().updateProperties().set("tarn.retain", "0").commit();

    assertThat(source.trySync(null).message()).contains("tarn.retain", "Give retain");
    assertThat(source.syncPlainly("--retain=2h").retain()).isEqualTo("2h");
    assertThat(source.cow().snapshots()).hasSize(2);
  }

  @Test
  void theKeyOfCdcStaysAndFollowsARenamedColumn() {
    source.sync(CDC, "--primary_key=name");
    source.table().updateSchema().renameColumn("name", "label, new").commit();

    assertThat(source.deleteByKey(2).syncPlainly())
        .extracting("method", "primaryKey", "rowsDeleted", "message")
        .containsExactly(CDC, List.of("label, new"), 1L, null);
    assertThat(source.syncPlainly("--reset=primaryKey").message()).contains("the key changed");
  }

  @Test
  void oneSchemaJobServesMixedPairs(@TempDir Path folder) throws IOException {
    source.sync(REGISTER);
    lake.create("by_key").append(0, 3).sync(CDC);
    lake.create("own").append(0, 3);
    lake.create("fresh").append(0, 3);
    Path batch =
        Batch.write(
            folder,
            entry(lake),
            entry(lake).morTable("own").method(REGISTER).retain("1h").deletes(Deletes.VECTORS));

    Lake.Outcome outcome = lake.convert(Batch.spec(batch, "--retain=7d", "--deletes=POSITIONS"));

    assertThat(outcome.failure()).isNull();
    assertThat(outcome.results())
        .filteredOn(result -> result.status() != SKIPPED)
        .extracting("morTable", "method", "deletes", "retain")
        .containsExactlyInAnyOrder(
            tuple("t", REGISTER, Deletes.POSITIONS, "7d"),
            tuple("by_key", CDC, null, "7d"),
            tuple("own", REGISTER, Deletes.VECTORS, "1h"),
            tuple("fresh", MIRROR, Deletes.POSITIONS, "7d"));
  }

  @Test
  void theClassRegisterCowTableAndCompactSourceChooseOnlyForANewPair() {
    source.syncPlainly();
    Source fresh = lake.create("fresh").append(0, 3);

    assertThat(
            lake.convert(
                    parse(REGISTER, "--catalog=" + lake.catalogName, "--schema=" + lake.schema))
                .results())
        .extracting("morTable", "method")
        .contains(tuple("t", MIRROR), tuple("fresh", REGISTER));
    assertThat(source.trySync(null, "--compact_source").errorCode()).isEqualTo("BAD_OPTIONS");
    assertThat(fresh.trySync(null, "--compact_source", "--cow_table=other").method())
        .isEqualTo(REGISTER);
    assertThat(
            fresh
                .trySync(
                    null,
                    "--compact_source",
                    "--cow_catalog=" + new Lake(TestCatalog.REST).catalogName)
                .errorCode())
        .isEqualTo("BAD_OPTIONS");
  }

  private static ConversionSpec parse(Method ofClass, String... flags) {
    return ConversionFlags.parse(ofClass, List.of(flags), AllowedRoots.ANY, new Faults());
  }
}
