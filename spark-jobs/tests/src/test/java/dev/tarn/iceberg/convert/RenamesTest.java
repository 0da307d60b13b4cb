package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Gate.Reply;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.RestCatalogServer;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that lose their names to others keep their files and pins, and strand none. */
class RenamesTest {
  private final Lake lake = new Lake(TestCatalog.REST);
  private final Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "MIRROR"})
  void aTableThatWasMovedToAnotherSchemaOutlivesTheOldSyncAndEveryDropOfItsOldName(Method next) {
    source.sync();
    List<String> rows = Contents.rows(source.cow());
    List<String> pins = source.pins();
    TableIdentifier moved = moveToAnotherSchema("t_cow");

    ConversionResult result = source.deleteByKey(6).sync(next, "--retain_count=0");
    assertThat(result.leftovers()).hasSize(2).last().asString().contains(pins.get(0));
    assertThat(result.message()).contains("in case it was renamed");
    if (next == Method.MIRROR) {
      new Source(lake, "t_cow").removeOrphans();
    }
    assertThat(lake.dropLeftovers("t"))
        .extracting("status", "leftovers")
        .containsExactly(SKIPPED, result.leftovers());
    assertThat(lake.drop("t_cow", "t").of("t").message()).contains("exists under another");
    lake.drop("t_cow", "t");
    source.compact();
    source.expireInSpark();

    assertThat(source.pins()).isEqualTo(pins);
    assertThat(Contents.rows(lake.catalog.loadTable(moved))).isEqualTo(rows);
  }

  @Test
  void onlyADropDeletesWhatATableThatIsGoneLeft() {
    source.sync();
    Table gone = source.cow();
    List<Path> files = Contents.onDisk(gone);
    lake.catalog.dropTable(lake.identifier("t_cow"), false);

    source.sync("--retain_count=0");
    assertThat(Contents.onDisk(gone)).isEqualTo(files);
    assertThat(source.cow().location()).isEqualTo(gone.location() + ".tarn-2");
    assertThat(source.pins()).hasSize(2);

    assertThat(lake.dropLeftovers("t"))
        .extracting("status", "leftovers")
        .containsExactly(DROPPED, List.of());
    assertThat(source.pins()).hasSize(1);
    assertThat(Contents.onDisk(gone)).allMatch(file -> file.toString().endsWith(".metadata.json"));
    assertThat(source.deleteByKey(2).sync().leftovers()).isEmpty();
  }

  @Test
  void aMovedMirrorThatLostItsNoteToOrphanRemovalKeepsItsFilesInAFolderThatIsNamedAgain() {
    source.sync(Method.MIRROR);
    new Source(lake, "t_cow").removeOrphans();
    source.deleteByKey(2).crashAfter(Method.MIRROR, SyncStep.PUBLISHED);
    Table moved = lake.catalog.loadTable(moveToAnotherSchema("t_cow"));

    source.sync(Method.MIRROR, "--cow_location=" + moved.location());

    Contents.assertWhole(moved);
  }

  @Test
  void aRenamedTableThatItsOwnerTookOverIsSparedToo() {
    source.sync();
    lake.catalog.renameTable(lake.identifier("t_cow"), lake.identifier("mine"));
    lake.load("mine").updateProperties().remove("tarn.table-uuid").commit();

    lake.dropLeftovers("t");

    Contents.assertWhole(lake.load("mine"));
    assertThat(source.pins()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {507, 423})
  void aTableThatCannotBeLoadedStopsNeitherASyncNorADropButSparesLeftovers(int status) {
    source.sync();
    lake.catalog.dropTable(lake.identifier("t"), false);
    lake.create("t").append(20, 22);
    lake.create("broken");
    Gate gate =
        (request, server) ->
            request.uri().contains("/broken") ? Reply.error(status, "Fault", "Down") : server.get();

    assertThat(lake.behind(gate, () -> source.sync("--retain_count=0")).message())
        .contains("not among those that the catalog shows");
    assertThat(lake.behind(gate, () -> source.append(22, 23).sync()).message()).isNull();
    lake.catalog.dropTable(lake.identifier("t_cow"), false);
    assertThat(lake.behind(gate, () -> lake.dropLeftovers("t")).message())
        .contains("could not be loaded");
    assertThat(source.pins()).hasSize(1);
  }

  @Test
  void whereTheCatalogHidesATableADropSparesLeftoversUnlessItIsForThem() {
    source.sync();
    lake.catalog.dropTable(lake.identifier("t_cow"), false);
    lake.create("secret");
    Gate gate =
        (request, server) ->
            request.uri().contains("/secret")
                ? Reply.error(403, "ForbiddenException", "No")
                : server.get();

    assertThat(lake.behind(gate, () -> lake.drop("t_cow", "t")).of("t").message())
        .contains("does not show", "onlyLeftovers");
    assertThat(source.pins()).hasSize(1);

    assertThat(lake.behind(gate, () -> lake.dropLeftovers("t")).status()).isEqualTo(DROPPED);
    assertThat(source.pins()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aSourceThatWasMadeAgainIsCalledAnotherTableOnce(Method method) {
    source.sync(method);
    String uuid = source.table().uuid().toString();
    lake.catalog.dropTable(lake.identifier("t"), false);
    lake.create("t").append(20, 22);

    assertThat(source.sync(method).message()).contains("is another table", uuid);
    assertThat(source.append(22, 23).sync(method, "--retain_count=0").message()).isNull();
    assertThat(source.cow().properties()).doesNotContainKey("tarn.former-sources");
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true"})
  void sourcesThatWereSwappedKeepNoPinOfTheOthersTable(boolean drop, boolean partitioned) {
    Source other = lake.create("u");
    if (partitioned) {
      other.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    }
    other.append(20, 25).sync();
    long first = Long.parseLong(source.sync().cowSnapshotId());
    lake.catalog.renameTable(lake.identifier("t"), lake.identifier("between"));
    lake.catalog.renameTable(lake.identifier("u"), lake.identifier("t"));
    lake.catalog.renameTable(lake.identifier("between"), lake.identifier("u"));

    assertThat(List.of(source.sync(), other.sync()))
        .allMatch(result -> result.message().contains("is another table"));
    other.compact();
    other.expire();
    assertThat(Contents.rowsAt(source.cow(), first)).hasSize(9);

    for (Source each : List.of(source, other)) {
      assertThat(
              (drop
                      ? lake.drop(each.name() + "_cow").of(each.name())
                      : each.sync("--retain_count=0"))
                  .errorCode())
          .isNull();
    }
    assertThat(List.of(source.pins(), other.pins()))
        .allMatch(pins -> pins.size() == (drop ? 0 : 1));
  }

  @Test
  void aSourceThatWasMovedAndReplacedLosesItsPinsWithTheSnapshotsThatNeededThem() {
    source.sync();
    TableIdentifier moved = moveToAnotherSchema("t");
    lake.catalog
        .buildTable(lake.identifier("t"), Lake.COLUMNS)
        .withLocation(source.cow().location() + "_not")
        .create();

    source.append(20, 22).sync();
    assertThat(lake.catalog.loadTable(moved).refs()).hasSize(2);
    source.sync("--retain_count=0");

    assertThat(lake.catalog.loadTable(moved).refs()).containsOnlyKeys("main");
  }

  private TableIdentifier moveToAnotherSchema(String table) {
    TableIdentifier moved = TableIdentifier.of(RestCatalogServer.LISTED + lake.schema, table);
    ((SupportsNamespaces) lake.catalog).createNamespace(moved.namespace());
    lake.catalog.renameTable(lake.identifier(table), moved);
    return moved;
  }
}
