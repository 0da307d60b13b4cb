package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.SKIPPED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Lake.Outcome;
import dev.tarn.iceberg.testing.Source;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.ManageSnapshots;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DropJobTest {
  private final Lake lake = new Lake();
  private final Source source = lake.create("t").append(0, 5).append(5, 10).deleteByPosition(1);

  @Test
  void leavesTheSourceAsItWasEvenWithGcEnabled() {
    List<Path> files = filesOfSource();
    source.sync();
    source.deleteByKey(2).sync();
    source.cow().updateProperties().set("gc.enabled", "true").commit();
    List<String> rows = Contents.rows(source.table());

    Outcome outcome = lake.drop("t_cow");

    assertThat(outcome.reporter().expectedTotal()).isEqualTo(1);
    assertThat(outcome.of("t"))
        .extracting("status", "method", "cowTable")
        .containsExactly(DROPPED, REGISTER, "t_cow");
    assertThat(Contents.rows(source.table())).isEqualTo(rows);
    assertThat(source.table().snapshots()).hasSize(4);
    // The equality delete added its file, a manifest and a manifest list.
    assertThat(filesOfSource()).containsAll(files).hasSize(files.size() + 3);
  }

  @Test
  void freesThePinsOfATableThatIsAlreadyGone() {
    source.sync();
    lake.catalog.dropTable(lake.identifier("t_cow"), false);

    assertThat(lake.drop("t_cow").failure()).isNull();
    assertThat(source.pins()).hasSize(1);
    assertThat(lake.drop("t_cow", "t").of("t").status()).isEqualTo(DROPPED);
    assertThat(source.pins()).isEmpty();
    assertThat(lake.drop("t_cow", "t").of("t").status()).isEqualTo(SKIPPED);
  }

  @Test
  void aNameThatNobodyKnowsFailsUnlessSomethingOfItIsLeft() {
    source.sync();
    lake.catalog.dropTable(lake.identifier("t_cow"), false);
    DropSpec unknown = new DropSpec(lake.name("t_cow"), lake.name("t"), false, false);
    TableName elsewhere = new TableName(lake.catalogName, Namespace.parse("mistyped"), "t_cow");

    assertThat(lake.drop(unknown).of("t").status()).isEqualTo(DROPPED);
    Outcome again = lake.drop(unknown);

    assertThat(again.failure()).isNotNull();
    assertThat(again.of("t").errorCode()).isEqualTo("TABLE_NOT_FOUND");
    assertThat(again.of("t").message())
        .startsWith(
            "Cannot drop %s: there is no such Iceberg table or pair".formatted(lake.name("t_cow")));
    assertThat(lake.drop(new DropSpec(elsewhere, lake.name("t"), true, false)).of("t").errorCode())
        .isEqualTo("SCHEMA_NOT_FOUND");
  }

  @ParameterizedTest
  @EnumSource
  void warnsThatASyncOfTheSchemaBringsTheTableBackUnlessItIsExcluded(Method method) {
    lake.convert(method);

    assertThat(lake.drop("t_cow").of("t").message())
        .isEqualTo(
            "A sync of the whole schema %s.%s makes the table again, unless its entry names t in exclude."
                .formatted(lake.catalogName, lake.schema));
    assertThat(lake.convert(method, "--exclude", "t").of("t").status()).isEqualTo(SKIPPED);
    assertThat(lake.convert(method).of("t").status()).isEqualTo(SYNCED);
  }

  @ParameterizedTest
  @EnumSource(names = {"MIRROR", "CDC"})
  void aFirstSyncWhoseFilesItDeletesStartsAgain(Method method) {
    Runnable drop =
        () -> {
          assertThat(lake.drop("t_cow", "t").of("t").status()).isEqualTo(DROPPED);
          assertThat(Contents.onDisk(source.table().location() + "_cow")).isEmpty();
        };

    assertThat(source.syncAround(method, SyncStep.SECURED, drop).status()).isEqualTo(SYNCED);

    source.assertCowMatches();
  }

  @Test
  void dropsATableWhoseSourceIsGone() {
    source.sync();
    lake.catalog.dropTable(lake.identifier("t"), true);

    assertThat(lake.drop("t_cow").of("t").status()).isEqualTo(DROPPED);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void dropsATableWhoseManifestListIsLostAndThenSyncsAgain(Method method) {
    source.sync(method);
    source.cow().io().deleteFile(source.cow().currentSnapshot().manifestListLocation());

    assertThat(lake.drop("t_cow").of("t").status()).isEqualTo(DROPPED);
    assertThat(source.pins()).isEmpty();
    source.sync(method);
  }

  @Test
  void freesThePinsOfARenamedTable() {
    source.sync();
    lake.catalog.renameTable(lake.identifier("t_cow"), lake.identifier("renamed"));

    lake.drop("renamed");

    assertThat(source.pins()).isEmpty();
  }

  @Test
  void aRenamedTableOutlivesTheSyncAndTheDropOfItsOldName() {
    source.sync();
    List<String> rows = Contents.rows(source.cow());
    lake.catalog.renameTable(lake.identifier("t_cow"), lake.identifier("renamed"));

    source.deleteByKey(3).sync("--retain_count=0");
    lake.drop("t_cow", "t");
    source.compact();
    source.expire();

    assertThat(Contents.rows(lake.load("renamed"))).isEqualTo(rows);
    assertThat(source.pins()).hasSize(1);
  }

  @Test
  void freesThePinsOfARenamedSource() {
    source.sync();
    lake.catalog.renameTable(lake.identifier("t"), lake.identifier("old"));

    lake.drop("t_cow");

    assertThat(new Source(lake, "old").pins()).isEmpty();
  }

  @Test
  void saysDroppedIfItDeletedOnlyLeftoversThatItsResultHasNoRoomFor() {
    source.sync();
    lake.catalog.renameTable(lake.identifier("t_cow"), lake.identifier("renamed"));
    List<String> pin = List.of(source.pins().get(0).split("-", -1));
    String name = pin.get(1);
    String renamedTable = pin.get(3);
    long head = source.table().currentSnapshot().snapshotId();
    ManageSnapshots tags = source.table().manageSnapshots();
    for (int run = 0; run < 20; run++) {
      tags.createTag("tarn-%s-0-%s-%08d-source".formatted(name, renamedTable, run), head);
    }
    String ofGoneTable = "tarn-%s-9-ffffffffffff-00000000-source".formatted(name);
    tags.createTag(ofGoneTable, head).commit();

    ConversionResult result = lake.dropLeftovers("t");

    assertThat(result.status()).isEqualTo(DROPPED);
    assertThat(result.leftovers()).hasSize(20);
    assertThat(source.pins()).hasSize(21).doesNotContain(ofGoneTable);
  }

  @Test
  void sparesSourceFilesThatSomebodyAddedToAMirror() {
    source.sync(CDC);
    source.cow().newAppend().appendFile(Contents.files(source.table()).get(0).file()).commit();

    lake.drop("t_cow");

    assertThat(Contents.rows(source.table())).hasSize(9);
  }

  @Test
  void refusesATableThatTarnDidNotMake() {
    Outcome outcome = lake.drop("t");

    assertThat(outcome.failure())
        .hasMessageContaining("Cannot drop " + lake.name("t") + ": it was not made by Tarn.");
    assertThat(outcome.failure().error().retryable()).isFalse();
    assertThat(Contents.rows(source.table())).hasSize(9);
  }

  private List<Path> filesOfSource() {
    return Contents.onDisk(source.table()).stream()
        .filter(file -> !file.toString().endsWith(".metadata.json"))
        .toList();
  }
}
