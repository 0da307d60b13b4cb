package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.ForeignWriter;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.Source.DeleteKind;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.QuickLocalFileSystem;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A sync reads only what is new, and stays right when the source's history is not a line. */
class SavedStateTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({"REGISTER, VECTORS", "REGISTER, POSITIONS", "REGISTER, REWRITE", "MIRROR, VECTORS"})
  void onlyNewManifestsNewDeletesAndTheFilesThatTheyMayHitAreRead(Method method, Deletes deletes) {
    Source source = lake.create("t").append(0, 10).append(10, 20).append(20, 30);
    source.upsert(1, "a").deleteByPosition(2).deleteByKey(11).sync(method, "--deletes=" + deletes);
    source.upsert(12, "b").sync(method);
    Set<String> old = Contents.reachable(source.table());
    String mayBeHit =
        SpecReader.liveRows(source.table()).stream()
            .filter(row -> row.values().get(0).equals(5L))
            .findFirst()
            .orElseThrow()
            .file()
            .location();
    // REGISTER compares the last snapshot's manifest list with the new one, to move its pin.
    List<String> expected =
        method == REGISTER
            ? List.of(mayBeHit, source.table().currentSnapshot().manifestListLocation())
            : List.of(mayBeHit);
    source.upsert(5, "c");

    Set<String> opened = QuickLocalFileSystem.openedDuring(() -> source.trySync(method));

    assertThat(opened)
        .map(file -> "file:" + file)
        .filteredOn(old::contains)
        .containsExactlyInAnyOrderElementsOf(expected);
    source.assertCowMatches();
  }

  @Test
  void aKeyThatNoEarlierDeleteHadGetsItsBoundsToo() {
    Source source = lake.create("t");
    source.table().updateSchema().addColumn("code", Types.LongType.get()).commit();
    TableWriter writer = new TableWriter(source.table());
    writer.append(List.of(writer.row(1L, "a", 10L), writer.row(2L, "a", 11L)));
    writer.append(List.of(writer.row(1L, "b", 20L)));
    source.sync();
    List<String> files = Contents.locations(source.table());
    writer.deleteByKey("code", List.of(11L));

    Set<String> opened = QuickLocalFileSystem.openedDuring(() -> source.trySync(REGISTER));

    assertThat(opened).map(file -> "file:" + file).filteredOn(files::contains).hasSize(1);
    assertThat(Contents.rows(source.cow())).containsExactly("1|a|10", "1|b|20");
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackBringsRowsBackAlthoughSequenceNumbersRise(Deletes deletes) {
    Source source = lake.create("t").append(0, 20).deleteByKey(1);
    long before = source.table().currentSnapshot().snapshotId();
    source.sync("--deletes=" + deletes);
    source.deleteByKey(2).sync();

    source.table().manageSnapshots().rollbackTo(before).commit();
    source.deleteByKey(3).sync();

    assertThat(Contents.ids(source.cow())).contains(2L).doesNotContain(1L, 3L);
  }

  @ParameterizedTest
  @EnumSource
  void aCherryPickedFileIsNewerThanTheDeletesThatHitItBefore(Deletes deletes) {
    Source source = lake.create("t").append(0, 10);
    long before = source.table().currentSnapshot().snapshotId();
    long append = source.append(10, 20).table().currentSnapshot().snapshotId();
    source.deleteByKey(11).sync(MIRROR, "--deletes=" + deletes);
    DeleteFile delete = SpecReader.deleteFiles(source.table()).get(0);

    source.table().manageSnapshots().rollbackTo(before).commit();
    new ForeignWriter(source.table()).commit(delete);
    source.table().manageSnapshots().cherrypick(append).commit();
    assertThat(source.sync(MIRROR).rowCount()).isEqualTo(20);

    assertThat(source.deleteByKey(12).sync(MIRROR).rowCount()).isEqualTo(19);
  }

  @ParameterizedTest
  @EnumSource
  void aCompactionThatKeepsAnOldSequenceNumberIsHitByDeletesThatWereReadBefore(Deletes deletes) {
    Source source = lake.create("t").append(0, 10);
    Table table = source.table();
    Snapshot read = table.currentSnapshot();
    DataFile replaced = SpecReader.dataFiles(table).get(0);
    source.deleteByKey(1).sync("--deletes=" + deletes);

    TableWriter writer = new TableWriter(table);
    table
        .newRewrite()
        .validateFromSnapshot(read.snapshotId())
        .dataSequenceNumber(read.sequenceNumber())
        .deleteFile(replaced)
        .addFile(
            writer
                .write(
                    LongStream.range(0, 10)
                        .mapToObj(id -> writer.row(9 - id, "v" + (9 - id)))
                        .toList())
                .get(0))
        .commit();
    source.expire();

    assertThat(source.sync().rowCount()).isEqualTo(9);
  }

  @ParameterizedTest
  @CsvSource({"REGISTER, VECTORS, gone", "MIRROR, POSITIONS, cut", "MIRROR, REWRITE, changed"})
  void aLedgerThatIsLostOrDamagedOnlyCostsWork(Method method, Deletes deletes, String fate)
      throws IOException {
    Source source = lake.create("t").append(0, 20).deleteByKey(1);
    source.sync(method, "--deletes=" + deletes);
    String location = source.cow().currentSnapshot().summary().get("tarn.ledger");
    byte[] bytes = Files.readAllBytes(Path.of(URI.create(location)));
    source.cow().io().deleteFile(location);
    if (!fate.equals("gone")) {
      bytes[bytes.length / 2] ^= (byte) (fate.equals("changed") ? 1 : 0);
      Files.write(
          Path.of(URI.create(location)),
          Arrays.copyOf(bytes, bytes.length - (fate.equals("cut") ? 9 : 0)));
    }

    assertThat(source.inNewDriver().deleteByKey(2).sync(method).rowCount()).isEqualTo(18);
  }

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "MIRROR"})
  void aSyncWritesOnlyItsChangesAndAWarmDriverReadsNoneOfThemAgain(Method method) {
    Source source = partitions(50);
    source.sync(method, "--deletes=VECTORS", "--retain_count=1");
    String whole = ledgerOf(source).get(0);
    List<String> manifests =
        source.cow().currentSnapshot().dataManifests(source.cow().io()).stream()
            .map(ManifestFile::path)
            .toList();
    source.upsert(1, "a").sync(method);

    for (long id : List.of(11L, 21L, 31L)) {
      source.upsert(id, "b");
      Set<String> opened = QuickLocalFileSystem.openedDuring(() -> source.trySync(method));

      assertThat(opened)
          .map(file -> "file:" + file)
          .doesNotContainAnyElementsOf(manifests)
          .noneMatch(file -> file.contains("ledger"));
      assertThat(ledgerOf(source)).startsWith(whole).hasSizeBetween(2, 3);
      assertThat(ledgersOnDisk(source)).containsExactlyInAnyOrderElementsOf(ledgerOf(source));
    }

    assertThat(source.inNewDriver().upsert(41, "c").sync(method).filesRewritten())
        .isEqualTo(method == MIRROR ? 1 : 0);
    assertThat(ledgerOf(source)).startsWith(whole);
  }

  @Test
  void aWarmDriverWritesTheLedgerAgainThatOrphanRemovalTook() {
    Source source = partitions(30);
    source.sync(MIRROR);
    source.cow().io().deleteFile(ledgerOf(source).get(0));
    source.append(300, 301).sync(MIRROR);

    assertThat(source.inNewDriver().append(301, 302).sync(MIRROR).filesReused()).isEqualTo(31);
  }

  @Test
  void noLedgerFileKeepsTheEntryOfAFileThatTheSourceDropped() {
    Source source = partitions(30);
    source.sync(MIRROR);
    source.append(300, 301).sync(MIRROR);
    List<String> before = ledgerOf(source);
    assertThat(before).hasSize(2);

    source.table().newDelete().deleteFromRowFilter(Expressions.lessThan("id", 10)).commit();
    source.sync(MIRROR);

    assertThat(ledgersOnDisk(source)).hasSize(1).doesNotContainAnyElementsOf(before);
  }

  @Test
  void aVectorOfTheSourceThatIsReplacedIsReadAgainWithTheKeysBesideIt() {
    Source source =
        lake.create("t", "format-version", DeleteKind.VECTOR.formatVersion).append(0, 20);
    source.deleteByPosition(1).deleteByKey(2).sync("--deletes=VECTORS");

    assertThat(source.deleteByPosition(3).sync().rowCount()).isEqualTo(17);
  }

  /** One file of ten rows in each. */
  private Source partitions(int count) {
    Source source = lake.create("t");
    source.table().updateSpec().addField(Expressions.truncate("id", 10)).commit();
    return source.append(0, 10L * count);
  }

  private static List<String> ledgerOf(Source source) {
    return Contents.ledgerOf(source.cow().currentSnapshot());
  }

  private static List<String> ledgersOnDisk(Source source) {
    return Contents.onDisk(source.cow()).stream()
        .map(file -> "file:" + file)
        .filter(file -> file.contains("ledger"))
        .toList();
  }
}
