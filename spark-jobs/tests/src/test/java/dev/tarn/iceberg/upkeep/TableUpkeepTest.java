package dev.tarn.iceberg.upkeep;

import static dev.tarn.contract.conversion.Deletes.POSITIONS;
import static dev.tarn.contract.conversion.Deletes.REWRITE;
import static dev.tarn.contract.conversion.Deletes.VECTORS;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DEFERRED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DONE;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.PLANNED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.UP_TO_DATE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Lists;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.ForeignWriter;
import dev.tarn.iceberg.testing.ForeignWriter.Lie;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.iceberg.testing.Upkeep;
import dev.tarn.iceberg.upkeep.commit.UpkeepFiles;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upkeep of a table that nobody else changes meanwhile. */
class TableUpkeepTest {

  /** No file is small beside this target, so none is merged. */
  private static final String[] NO_MERGES = {"write.target-file-size-bytes", "100"};

  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({
    "2, REWRITE, parquet",
    "3, REWRITE, parquet",
    "2, POSITIONS, parquet",
    "3, VECTORS, parquet",
    "2, VECTORS, orc",
    "3, POSITIONS, parquet",
    "2, REWRITE, avro"
  })
  void appliesEveryKindOfDeleteAndThenHasNothingToDo(int format, Deletes deletes, String files) {
    Source source = lake.create("t", NO_MERGES[0], NO_MERGES[1], "write.format.default", files);
    source.append(0, 20).append(20, 40).append(40, 42).append(50, 51).append(60, 70);
    source.deleteByPosition(1).deleteByPosition(2).deleteByPosition(21);
    source.table().updateProperties().set("format-version", "" + format).commit();
    source.deleteByKey(3).upsert(40, "new").deleteByKey(50).deleteByKey(99);
    List<String> rows = rowsWithLineage(source);
    long head = source.table().currentSnapshot().snapshotId();
    Upkeep upkeep = new Upkeep(source, deletes);

    UpkeepResult plan = upkeep.plan();
    UpkeepResult result = upkeep.run();

    Table table = source.table();
    boolean rewrites = deletes == REWRITE;
    assertThat(rowsWithLineage(source)).isEqualTo(rows);
    assertThat(Contents.ids(table)).hasSameSizeAs(rows);
    assertThat(TableUtil.formatVersion(table)).isEqualTo(format);
    assertThat(List.of(plan.status(), result.status())).containsExactly(PLANNED, DONE);
    assertThat(List.of(plan, result))
        .extracting(
            "rank",
            "filesBefore",
            "filesAfter",
            "deleteFilesBefore",
            "deleteFilesAfter",
            "filesRewritten",
            "commits")
        .containsOnly(tuple(1, 6L, 5L, 7L, rewrites ? 0L : 2L, rewrites ? 4L : 2L, 1));
    assertThat(SpecReader.deleteFiles(table))
        .hasSize(rewrites ? 0 : 2)
        .allMatch(
            file ->
                file.content() == FileContent.POSITION_DELETES
                    && (file.format() == FileFormat.PUFFIN) == (format == 3));
    assertThat(String.valueOf(result.message()).contains("takes no " + deletes))
        .isEqualTo(!rewrites && (deletes == VECTORS) != (format == 3));
    assertThat(SnapshotUtil.ancestorsBetween(table, table.currentSnapshot().snapshotId(), head))
        .allMatch(snapshot -> snapshot.summary().containsKey(SourceTables.UPKEEP_MARK))
        .extracting(Snapshot::operation)
        .isEqualTo(rewrites ? List.of("replace") : List.of("delete", "replace"));
    assertThat(Contents.unlisted(table)).isEmpty();

    assertThat(upkeep.run())
        .extracting("status", "rank", "commits")
        .containsExactly(UP_TO_DATE, null, 0);
    assertThat(Contents.metadataFile(source.table())).isEqualTo(Contents.metadataFile(table));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "3"})
  void mergesSmallFilesPerPartitionWhereTheTableWritesItsData(String format) {
    String folder = "file:" + SharedSpark.folder("elsewhere-" + lake.schema);
    Source source = lake.create("t", "format-version", format, "write.data.path", folder);
    source.table().updateSpec().addField(Expressions.truncate("id", 10)).commit();
    source.append(0, 3).append(3, 6).append(6, 13).append(13, 16).append(20, 21);
    List<String> rows = rowsWithLineage(source);

    assertThat(new Upkeep(source, VECTORS).run())
        .extracting("filesBefore", "filesAfter", "filesRewritten")
        .containsExactly(6L, 3L, 5L);

    assertThat(rowsWithLineage(source)).isEqualTo(rows);
    assertThat(Contents.locations(source.table()))
        .allMatch(file -> file.startsWith(folder + "/id_trunc_10="));
  }

  @Test
  void aStreamOfSmallCommitsHasEachRowRewrittenOnlyAFewTimes() {
    Source source = lake.create("t").append(0, 1000);
    String first = Contents.locations(source.table()).get(0);
    for (long id = 1000; id < 1016; id++) {
      assertThat(new Upkeep(source.append(id, id + 1), REWRITE).run().filesAfter())
          .isLessThanOrEqualTo(4);
    }
    long rewritten =
        Lists.newArrayList(source.table().snapshots()).stream()
            .filter(snapshot -> snapshot.operation().equals("replace"))
            .mapToLong(snapshot -> Long.parseLong(snapshot.summary().get("added-records")))
            .sum();

    assertThat(Contents.locations(source.table())).contains(first);
    assertThat(rewritten).isBetween(16L, 4 * 16L);
  }

  @Test
  void dropsDeleteFilesThatRemoveNothingAndWritesNoFile() {
    Source source =
        lake.create("t", NO_MERGES).append(0, 5).append(5, 10).deleteByPosition(1).deleteByKey(77);
    new TableWriter(source.table()).deleteAt(Contents.mayHold(source.table(), 5).get(0), 500);
    source
        .table()
        .newDelete()
        .deleteFile(Contents.mayHold(source.table(), 0).get(0).file())
        .commit();

    assertThat(new Upkeep(source, POSITIONS).run())
        .extracting("status", "deleteFilesBefore", "deleteFilesAfter", "bytesWritten")
        .containsExactly(DONE, 3L, 0L, 0L);
    assertThat(Contents.ids(source.table())).containsExactly(5L, 6L, 7L, 8L, 9L);
  }

  @Test
  void aPositionDeleteWithAsManyEntriesAsLostRowsDoesNotStandForAKey() {
    Source source = lake.create("t", NO_MERGES).append(0, 10);
    new TableWriter(source.table()).deleteAt(Contents.files(source.table()).get(0), 1, 1);
    new Upkeep(source.deleteByKey(2), POSITIONS).run();

    assertThat(Contents.ids(source.table())).hasSize(8).doesNotContain(1L, 2L);
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITE", "VECTORS"})
  void icebergsExpiryTakesNoVectorThatSharedAFileWithADroppedOne(Deletes deletes) {
    Source source =
        lake.create("t", "format-version", "3", NO_MERGES[0], NO_MERGES[1])
            .append(0, 10)
            .append(10, 20)
            .append(20, 30);
    new Upkeep(source.deleteByKey(1).deleteByKey(11).deleteByKey(21), VECTORS).run();
    Upkeep ofOneFile = new Upkeep(source.deleteByKey(2), deletes);
    if (deletes == REWRITE) {
      ofOneFile = ofOneFile.within(ofOneFile.plan().bytesWritten());
    }

    assertThat(ofOneFile.run().deleteFilesAfter()).isPositive();
    source.append(30, 31).expire();

    assertThat(Contents.ids(source.table())).hasSize(27).doesNotContain(1L, 2L, 11L, 21L);
  }

  @Test
  void opensNoFileOfAPartitionThatHasNotChanged() {
    Source source = lake.create("t", "format-version", "3");
    source.table().updateSpec().addField(Expressions.truncate("id", 10)).commit();
    source.append(0, 20).deleteByPosition(1);
    Table table = source.table();
    FileScanTask idle = Contents.mayHold(table, 1).get(0);
    table.io().deleteFile(idle.file().location());
    table.io().deleteFile(idle.deletes().get(0).location());
    ForeignWriter writer = new ForeignWriter(table);
    writer.commit(
        writer.equalityDelete(
            List.of(new TableWriter(table).row(11L)),
            table.spec(),
            Contents.mayHold(table, 11).get(0).partition(),
            "id"));

    assertThat(new Upkeep(source, VECTORS).run())
        .extracting("status", "deleteFilesAfter")
        .containsExactly(DONE, 2L);
  }

  @ParameterizedTest
  @EnumSource
  void goesByTheFilesWhereTheirEntriesAreWrong(Lie lie) {
    Source source = lake.create("t");
    TableWriter writer = new TableWriter(source.table());
    ForeignWriter foreign = new ForeignWriter(source.table());
    foreign.append(lie, List.of(writer.row(0L), writer.row(1L), writer.row(2L)));
    foreign.append(lie, List.of(writer.row(3L), writer.row(4L)));
    foreign.commit(
        foreign.misreported(
            lie,
            foreign.equalityDelete(List.of(writer.row(1L)), foreign.unpartitioned(), null, "id")));

    assertThat(new Upkeep(source, REWRITE).run())
        .extracting("status", "filesAfter", "deleteFilesAfter")
        .containsExactly(DONE, 1L, 0L);
    assertThat(Contents.ids(source.table())).containsExactly(0L, 2L, 3L, 4L);
    assertThat(source.table().currentSnapshot().operation()).isEqualTo("replace");
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITE", "POSITIONS"})
  void boundedRunsStayWithinMaxBytesAndFinishInTheEnd(Deletes deletes) {
    Source source = lake.create("t", NO_MERGES);
    LongStream.range(0, 6).forEach(file -> source.append(10 * file, 10 * file + 10));
    new TableWriter(source.table()).deleteByKey("id", List.of(1L, 11L, 21L, 31L, 41L, 51L));
    List<String> rows = Contents.rows(source.table());
    long bound = new Upkeep(source, deletes).plan().bytesWritten() / 2;
    Upkeep bounded = new Upkeep(source, deletes).within(bound);

    assertThat(bounded.within(10).run())
        .extracting("status", "commits")
        .containsExactly(DEFERRED, 0);
    List<UpkeepResult> results = new ArrayList<>();
    for (int run = 0; run < 3; run++) {
      results.add(bounded.run());
      assertThat(Contents.rows(source.table())).isEqualTo(rows);
    }

    assertThat(results).extracting(UpkeepResult::status).containsExactly(DEFERRED, DEFERRED, DONE);
    assertThat(results).allMatch(result -> result.bytesWritten() <= bound);
    assertThat(results.get(0).message()).contains("maxBytes");
    assertThat(SpecReader.deleteFiles(source.table()))
        .noneMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
  }

  @Test
  void anUpgradedTableIsRewrittenInPartsWithinTheBytesOfItsPlan() {
    Source source = lake.committingOften().create("t", NO_MERGES);
    LongStream.range(0, 6).forEach(file -> source.append(10 * file, 10 * file + 10));
    new TableWriter(source.table()).deleteByKey("id", List.of(1L, 11L, 21L, 31L, 41L, 51L));
    source.table().updateProperties().set("format-version", "3").commit();
    long bound = 2 * new Upkeep(source, REWRITE).plan().bytesWritten();

    assertThat(new Upkeep(source, REWRITE).within(bound).run())
        .extracting("status", "filesRewritten", "deleteFilesAfter")
        .containsExactly(DONE, 6L, 0L);
  }

  @Test
  void aMergeThatExceedsMaxBytesIsSplitOrWaits() {
    Source source = lake.create("t");
    LongStream.range(0, 8).forEach(file -> source.append(2000 * file, 2000 * (file + 1)));
    Upkeep upkeep = new Upkeep(source, REWRITE);
    long bound = upkeep.plan().bytesWritten();

    assertThat(upkeep.within(10).run())
        .extracting("status", "commits")
        .containsExactly(DEFERRED, 0);
    UpkeepResult result = upkeep.within(bound).run();

    assertThat(result.status()).isEqualTo(DEFERRED);
    assertThat(result.filesAfter()).isBetween(2L, 7L);
    assertThat(result.bytesWritten()).isLessThanOrEqualTo(bound);
  }

  @ParameterizedTest
  @CsvSource({
    "2, REWRITE, 1000",
    "2, POSITIONS, 1000",
    "3, VECTORS, 1000",
    "3, REWRITE, 200",
    "2, POSITIONS, 20"
  })
  void aDryRunWritesNothingAndPredictsTheRun(String format, Deletes deletes, int upserts) {
    Source source =
        lake.create("t", "format-version", format, "write.target-file-size-bytes", "200000");
    TableWriter writer = new TableWriter(source.table());
    Random random = new Random(1);
    Function<LongStream, List<Record>> rows =
        ids ->
            ids.boxed().toList().stream()
                .map(id -> writer.row(id, Long.toHexString(random.nextLong())))
                .toList();
    LongStream.range(0, 3)
        .forEach(
            file ->
                writer.append(rows.apply(LongStream.range(20_000 * file, 20_000 * (file + 1)))));
    for (int commit = 0; commit < 8; commit++) {
      writer.upsert("id", rows.apply(random.longs(0, 60_000).distinct().limit(upserts)));
    }
    List<Path> files = Contents.onDisk(source.table());

    UpkeepResult plan = new Upkeep(source, deletes).plan();
    assertThat(Contents.onDisk(source.table())).isEqualTo(files);
    UpkeepResult result = new Upkeep(source, deletes).run();

    assertThat(plan)
        .usingRecursiveComparison()
        .ignoringFields("status", "durationMs", "bytesWritten", "bytesAfter")
        .isEqualTo(result);
    assertThat(plan.bytesWritten()).isCloseTo(result.bytesWritten(), withinPercentage(20));
    assertThat(plan.bytesAfter()).isCloseTo(result.bytesAfter(), withinPercentage(20));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void aCopyLacksTheColumnsThatWereDropped(String format) throws IOException {
    Source source =
        lake.create(
            "t",
            "write.format.default",
            format,
            "write.%s.compression-codec".formatted(format),
            format.equals("orc") ? "none" : "uncompressed");
    lake.sql("ALTER TABLE $.t ADD COLUMN person struct<kept: string, gone: string>");
    lake.sql("INSERT INTO $.t VALUES (1, 'secret-name', struct('plain', 'secret-field'))");
    source.table().updateSchema().deleteColumn("name").deleteColumn("person.gone").commit();
    List<String> rows = Contents.rows(source.table());
    UpkeepGoal goal = UpkeepGoal.erasing(Set.copyOf(Contents.locations(source.table())));

    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      LakeCatalog catalog = catalogs.get(lake.catalogName);
      LoadedTable table = catalog.load(lake.name("t"));
      assertThat(new TableUpkeep(SharedSpark.get(), catalog, table, goal).run())
          .extracting("filesRewritten", "commits", "deferred")
          .containsExactly(1L, 1, null);
      String copy = Contents.locations(source.table()).get(0);
      assertThat(UpkeepFiles.snapshotRead(copy, table)).isEqualTo(table.headId());
      assertThat(Files.readString(Path.of(URI.create(copy)), ISO_8859_1))
          .contains("plain")
          .doesNotContain("secret");
    }
    assertThat(Contents.rows(source.table())).isEqualTo(rows);
  }

  @Test
  void expiresOnlyWhenAskedAndAlsoWithNoOtherWork() {
    Source source = lake.create("t").append(0, 5).deleteByKey(1);
    Upkeep upkeep = new Upkeep(source, REWRITE);

    assertThat(upkeep.run().snapshotsExpired()).isNull();
    assertThat(upkeep.run(Duration.ofDays(7), false))
        .extracting("status", "snapshotsExpired")
        .containsExactly(UP_TO_DATE, 0);
    assertThat(upkeep.run(Duration.ZERO, true))
        .extracting("status", "snapshotsExpired")
        .containsExactly(PLANNED, 2);
    assertThat(source.table().snapshots()).hasSize(3);
    assertThat(upkeep.run(Duration.ZERO, false))
        .extracting("status", "snapshotsExpired", "rank")
        .containsExactly(DONE, 2, null);

    assertThat(Contents.ids(source.table())).containsExactly(0L, 2L, 3L, 4L);
    assertThat(Contents.unlisted(source.table())).isEmpty();
  }

  @Test
  void leavesBranchesAndASharingCowTableTheirRows() {
    Source source = lake.create("t").append(0, 5).append(5, 10).deleteByKey(1);
    source.sync();
    source.table().manageSnapshots().createBranch("audit").commit();
    long branch = source.table().currentSnapshot().snapshotId();

    assertThat(new Upkeep(source.deleteByKey(6), REWRITE).run().filesAfter()).isEqualTo(1);
    source.expire();

    assertThat(source.table().snapshot("audit").snapshotId()).isEqualTo(branch);
    assertThat(Contents.rowsAt(source.table(), branch))
        .hasSize(9)
        .isEqualTo(Contents.rows(source.cow()));
    source.sync();
  }

  @Test
  void refusesDeletesWhosePartitionColumnWasDroppedButNotSuchDataFiles() {
    for (boolean byKey : List.of(true, false)) {
      Source source = lake.create("t_" + byKey);
      source.table().updateSpec().addField("name").commit();
      Table table = source.append(0, 1).append(0, 2).table();
      ForeignWriter writer = new ForeignWriter(table);
      if (byKey) {
        writer.commit(
            writer.equalityDelete(
                List.of(new TableWriter(table).row(1L)),
                table.spec(),
                Contents.mayHold(table, 1).get(0).partition(),
                "id"));
      }
      source.table().updateSpec().removeField("name").commit();
      source.table().updateSchema().deleteColumn("name").commit();

      UpkeepResult result = new Upkeep(source, REWRITE).run();

      assertThat(result.errorCode()).as("%s", result).isEqualTo(byKey ? "UNSUPPORTED_TABLE" : null);
      if (!byKey) {
        assertThat(result.status()).isEqualTo(DONE);
        assertThat(Contents.ids(source.table())).containsExactly(0L, 0L, 1L);
      }
    }
  }

  private static List<String> rowsWithLineage(Source source) {
    return SpecReader.liveRows(source.table()).stream()
        .map(row -> Contents.text(row.values()))
        .sorted()
        .toList();
  }
}
