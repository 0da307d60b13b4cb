package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.QuickLocalFileSystem;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What Tarn keeps on disk is bounded, and the results say how much it is. */
class StorageTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({"REGISTER, VECTORS", "MIRROR, POSITIONS", "REGISTER, REWRITE", "CDC, REWRITE"})
  void retainCountKeepsThatManySupersededSnapshotsAndOnlyTheirFiles(
      Method method, Deletes deletes) {
    Source source = lake.create("t").append(0, 40);
    Map<Long, List<String>> shown = new LinkedHashMap<>();
    ConversionResult result = null;
    for (int round = 0; round < 9; round++) {
      result =
          source.upsert(round, "new").trySync(method, "--deletes=" + deletes, "--retain_count=2");
      shown.put(Long.valueOf(result.cowSnapshotId()), Contents.rows(source.table()));
    }
    source.expire();

    Table cow = source.cow();
    assertThat(cow.snapshots())
        .extracting(Snapshot::snapshotId)
        .isEqualTo(List.copyOf(shown.keySet()).subList(6, 9));
    cow.snapshots()
        .forEach(
            kept ->
                assertThat(Contents.rowsAt(cow, kept.snapshotId()))
                    .isEqualTo(shown.get(kept.snapshotId())));
    assertThat(Contents.unlisted(cow)).isEmpty();
    assertThat(Contents.onDisk(cow))
        .filteredOn(file -> file.toString().endsWith(".metadata.json"))
        .hasSize(7);
    assertThat(source.pins()).hasSize(method == REGISTER ? 1 : 0);
    assertMeasured(result, source);
  }

  @Test
  void retainCountTrimsAnUnchangedTableAndSparesTags() {
    Source source = lake.create("t").append(0, 10);
    long tagged = Long.parseLong(source.sync().cowSnapshotId());
    source.cow().manageSnapshots().createTag("audit", tagged).commit();
    LongStream.range(0, 3).forEach(id -> source.deleteByKey(id).sync());

    assertThat(source.sync("--retain_count=0").status()).isEqualTo(UP_TO_DATE);

    assertThat(source.cow().snapshots()).hasSize(2);
    assertThat(source.table().snapshots()).hasSize(4);

    assertThat(Contents.rowsAt(source.cow(), tagged)).hasSize(10);
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITE", "VECTORS"})
  void oneTagHoldsAllSnapshotsBetweenTwoCompactions(Deletes deletes) {
    Source source = lake.create("t").append(0, 40);
    for (int compactions = 0; compactions < 3; compactions++) {
      for (int round = 0; round < 3; round++) {
        source.upsert(round, "after " + compactions).trySync(REGISTER, "--deletes=" + deletes);
      }
      assertThat(source.pins()).hasSize(compactions + 1);
      source.compact();
      source.expire();
      Contents.assertWhole(source.cow());
    }
    assertMeasured(source.sync(), source);
    assertMeasured(source.sync(), source);

    assertMeasured(source.sync("--retain_count=2"), source);
    assertThat(source.pins()).hasSize(2);
  }

  /**
   * The first file is listed by the first snapshot alone, and the source drops it two syncs later.
   */
  @Test
  void aFileThatOnlyAnOldSnapshotSharesStaysPinned() {
    Source source = lake.create("t").append(0, 5).append(5, 10);
    source.sync();
    DataFile first = Contents.mayHold(source.table(), 1).get(0).file();
    source.deleteByPosition(1).sync();
    source.append(10, 11).sync();

    source.table().newDelete().deleteFile(first).commit();
    source.sync();
    source.expireInSpark();

    Contents.assertWhole(source.cow());
    assertThat(source.pins()).hasSize(2);
  }

  @Test
  void aTaggedSnapshotKeepsTheLaterTagThatTookOverItsFiles() {
    Source source = lake.create("t").append(0, 20);
    long tagged = Long.parseLong(source.sync("--deletes=VECTORS").cowSnapshotId());
    source.append(20, 21).sync();
    source.cow().manageSnapshots().createTag("audit", tagged).commit();
    for (int round = 0; round < 4; round++) {
      source.upsert(round, "new");
      if (round % 2 == 1) {
        source.compact();
      }
      ConversionResult result = source.sync("--retain_count=0");
      source.expire();
      Contents.assertWhole(source.cow());
      assertMeasured(result, source);
    }
    assertThat(source.pins()).hasSize(2);

    source.cow().manageSnapshots().removeTag("audit").commit();
    source.sync("--retain_count=0");
    assertThat(source.pins()).hasSize(1);
  }

  @Test
  void aSyncOpensAsManyFilesAfterALongHistoryAsAfterAShortOne() {
    Source source = lake.create("t").append(0, 100);
    List<Integer> opened = new ArrayList<>();
    for (int round = 0; round < 30; round++) {
      source.deleteByKey(round);
      String count = "--retain_count=" + (round < 10 ? 3 : 12);
      opened.add(
          QuickLocalFileSystem.openedDuring(
                  () -> source.trySync(REGISTER, "--deletes=VECTORS", count))
              .size());
    }

    assertThat(opened.get(29)).isEqualTo(opened.get(9));
  }

  @ParameterizedTest
  @CsvSource({"REGISTER, REWRITE", "REGISTER, VECTORS", "MIRROR, POSITIONS"})
  void mergeSmallFilesMergesEarlierCopiesWithoutReadingTheirSources(
      Method method, Deletes deletes) {
    Source source = lake.create("t", "format-version", deletes == Deletes.POSITIONS ? "2" : "3");
    source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    for (long round = 0; round < 4; round++) {
      source.append(10 * round, 10 * round + 10).upsert(5 * round, "new");
      source.sync(method, "--deletes=" + deletes, "--merge_small_files");
      assertThat(Contents.files(source.cow())).hasSize(2);
    }
    List<String> old = Contents.locations(source.table());
    source.append(40, 50);

    assertThat(
            QuickLocalFileSystem.openedDuring(() -> source.trySync(method, "--merge_small_files")))
        .noneMatch(file -> old.contains("file:" + file));

    source.deleteByKey(3).deleteByKey(27).deleteByPosition(48).sync(method, "--verify");
    assertThat(Contents.files(source.cow())).hasSize(2);
    source.assertCowMatchesInSpark(
        deletes == Deletes.POSITIONS ? "*" : "*, _row_id, _last_updated_sequence_number");
  }

  @Test
  void aMergedCopyThatIsGoneIsBuiltAgain() {
    Source source = lake.create("t").append(0, 3).append(3, 6);
    source.sync("--merge_small_files");
    source.cow().io().deleteFile(Contents.locations(source.cow()).get(0));

    assertThat(source.deleteByKey(1).sync().rowCount()).isEqualTo(5);
  }

  @Test
  void aLargeCopyIsNotWrittenAgainForEverySmallFile() {
    Source source =
        lake.create(
            "t",
            "write.parquet.compression-codec",
            "uncompressed",
            "write.target-file-size-bytes",
            "9000000");
    TableWriter writer = new TableWriter(source.table());
    writer.append(
        LongStream.range(0, 500).mapToObj(id -> writer.row(id, "x".repeat(10_000) + id)).toList());
    writer.append(
        LongStream.range(1000, 1500)
            .mapToObj(id -> writer.row(id, "x".repeat(10_000) + id))
            .toList());
    source.trySync(MIRROR);
    for (int round = 1; round < 4; round++) {
      assertThat(
              source
                  .append(500 + round, 501 + round)
                  .trySync(MIRROR, "--merge_small_files")
                  .bytesWritten())
          .isLessThan(10_000);
    }
    assertThat(Contents.files(source.cow())).hasSize(3);
  }

  @Test
  void pastTwiceTheTablesSizeAWarningNamesTheOptionsThatHelp() {
    Source source = lake.create("t").append(0, 80_000);
    assertThat(source.deleteByKey(0).trySync(REGISTER).message()).isNull();
    source.deleteByKey(1).trySync(REGISTER);
    source.deleteByKey(2);

    Lake.Outcome outcome = lake.convert(REGISTER, "--mor_table=t");

    assertThat(outcome.of("t").message())
        .contains("more than twice", "deletes VECTORS", "retainCount", "retain.");
    assertThat(outcome.reporter().warnings()).containsExactly(outcome.of("t").message());
    Lake.Outcome unchanged = lake.convert(REGISTER, "--mor_table=t");
    assertThat(unchanged.reporter().warnings()).isEmpty();
    assertThat(unchanged.of("t"))
        .extracting("message", "retainedBytes")
        .containsExactly(null, outcome.of("t").retainedBytes());
    assertThat(source.trySync(REGISTER, "--retain_count=0").message()).isNull();
  }

  /** The CoW table's folder, and what the source's tags hold beyond its current snapshot. */
  private static void assertMeasured(ConversionResult result, Source source) {
    Table table = source.table();
    Set<String> held = new HashSet<>();
    source
        .pins()
        .forEach(pin -> held.addAll(Contents.reachable(table, List.of(table.snapshot(pin)))));
    held.removeAll(Contents.reachable(table, List.of(table.currentSnapshot())));
    long bytes =
        Stream.concat(
                Contents.onDisk(source.cow()).stream(),
                held.stream().map(file -> Path.of(URI.create(file))))
            .mapToLong(file -> file.toFile().length())
            .sum();
    assertThat(result.retainedBytes()).isCloseTo(bytes, withPercentage(5));
  }
}
