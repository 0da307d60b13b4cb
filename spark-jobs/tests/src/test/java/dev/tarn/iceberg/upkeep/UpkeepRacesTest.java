package dev.tarn.iceberg.upkeep;

import static dev.tarn.contract.conversion.Deletes.REWRITE;
import static dev.tarn.contract.conversion.Deletes.VECTORS;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DEFERRED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DONE;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.iceberg.testing.Upkeep;
import dev.tarn.samples.TableWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upkeep beside writers, other compactors and a failing catalog. Each race is forced. */
class UpkeepRacesTest {

  private final Lake lake = new Lake(TestCatalog.REST);

  /** Two files of ten rows, which are not merged, and a delete by key from each. */
  private Source twoFiles(Deletes deletes) {
    Source source =
        lake.create(
            "t",
            "format-version",
            deletes == VECTORS ? "3" : "2",
            "write.target-file-size-bytes",
            "100");
    new TableWriter(source.append(0, 10).append(10, 20).table())
        .deleteByKey("id", List.of(1L, 11L));
    return source;
  }

  /** Iceberg's own rewrite drops the first two of these deletes, as older than every data file. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deletesByKeyThatGetInFirstApplyToTheCopies(boolean bySync) {
    Source source = twoFiles(REWRITE);
    Runnable writer =
        () -> {
          source.table().updateProperties().set("commit.manifest.min-count-to-merge", "2").commit();
          source.deleteByKey(2).deleteByKey(12).upsert(3, "new");
        };

    if (bySync) {
      assertThat(
              source
                  .syncAround(Method.REGISTER, SyncStep.CHECKED, writer, "--compact_source")
                  .sourceCompacted())
          .isTrue();
    } else {
      assertThat(new Upkeep(source, REWRITE).runOvertaken(1, writer))
          .extracting("status", "filesRewritten", "deleteFilesAfter")
          .containsExactly(DONE, 2L, 3L);
    }

    assertIds(source, 20, 1, 2, 11, 12);
    assertThat(Contents.idsAndNames(source.table())).containsEntry(3L, "new");
  }

  @ParameterizedTest
  @EnumSource
  void aCompactorThatBeganBeforeADeleteCannotBringItsRowBack(Deletes deletes) {
    Source source =
        lake.create("t", "format-version", deletes == VECTORS ? "3" : "2").append(0, 10);
    RewriteFiles stale = compactionOf(source, 0);
    new Upkeep(source.deleteByKey(1), deletes).run();

    assertThatThrownBy(stale::commit).isInstanceOf(ValidationException.class);
    assertIds(source, 10, 1);
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteStaysUntilItIsAppliedToAnotherCompactorsOlderFile(Deletes deletes) {
    Source source =
        lake.create(
                "t",
                "format-version",
                deletes == VECTORS ? "3" : "2",
                "write.target-file-size-bytes",
                "100")
            .append(0, 10)
            .append(10, 20);
    RewriteFiles stale = compactionOf(source, 0);
    new TableWriter(source.table()).deleteByKey("id", List.of(1L, 11L));

    UpkeepResult result = new Upkeep(source, deletes).runOvertaken(1, stale::commit);

    assertThat(result)
        .extracting("status", "commits", "deleteFilesAfter")
        .containsExactly(DONE, 2, deletes == REWRITE ? 0L : 2L);
    source
        .table()
        .snapshots()
        .forEach(
            snapshot -> {
              if (snapshot.summary().containsKey(SourceTables.UPKEEP_MARK)) {
                assertThat(Contents.rowsAt(source.table(), snapshot.snapshotId())).hasSize(18);
              }
            });
    assertIds(source, 20, 1, 11);
  }

  @ParameterizedTest
  @CsvSource({"REWRITE, 2, 2", "REWRITE, 3, 2", "POSITIONS, 2, 1", "VECTORS, 3, 1"})
  void aWritersDeleteByPositionCostsAtMostItsFile(Deletes deletes, String format, int commits) {
    Source source = twoFiles(deletes);
    source.table().updateProperties().set("format-version", format).commit();
    source.deleteByPosition(4);

    UpkeepResult result =
        new Upkeep(source, deletes).runOvertaken(1, () -> source.deleteByPosition(2));

    assertThat(result)
        .extracting("status", "commits", "filesRewritten")
        .containsExactly(DONE, commits, deletes == REWRITE ? 2L : 0L);
    assertIds(source, 20, 1, 2, 4, 11);
  }

  @Test
  void aFileThatIsAlwaysContestedWaitsAndTheOthersAreMerged() {
    Source source = lake.create("t").append(0, 10).append(10, 20).append(20, 30).deleteByKey(21);
    AtomicInteger next = new AtomicInteger();
    AtomicBoolean writing = new AtomicBoolean();
    // Each pass loads the table once to commit, and once more after it.
    AtomicInteger loads = new AtomicInteger();
    Gate gate =
        (request, server) -> {
          if (request.method().equals("GET") && !writing.getAndSet(true)) {
            if (loads.incrementAndGet() % 2 == 0) {
              source.deleteByPosition(next.getAndIncrement());
            }
            writing.set(false);
          }
          return server.get();
        };

    UpkeepResult result = lake.behind(gate, new Upkeep(source, REWRITE)::run);

    assertThat(result).extracting("status", "filesAfter").containsExactly(DEFERRED, 2L);
    assertIds(
        source,
        30,
        LongStream.concat(LongStream.range(0, next.get()), LongStream.of(21)).toArray());
  }

  /** Flink commits such a file when one checkpoint changes a key twice. */
  @Test
  void aPositionDeleteOfOtherFilesInThePartitionIsNoConflict() {
    Source source = twoFiles(REWRITE);
    source.table().updateProperties().set("write.delete.granularity", "partition").commit();

    UpkeepResult result =
        new Upkeep(source, REWRITE)
            .runOvertaken(
                1,
                () -> {
                  source.append(20, 23).append(23, 26);
                  lake.sql("DELETE FROM $.t WHERE id IN (20, 23)");
                });

    assertThat(result)
        .extracting("status", "commits", "deleteFilesAfter")
        .containsExactly(DONE, 1, 1L);
    assertIds(source, 26, 1, 11, 20, 23);
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackKeepsTheRowsThatItRestored(Deletes deletes) {
    Source source = twoFiles(deletes);
    long before = source.table().currentSnapshot().parentId();

    new Upkeep(source, deletes)
        .runOvertaken(
            1,
            () -> {
              source.table().manageSnapshots().rollbackTo(before).commit();
              source.deleteByKey(5);
            });

    assertIds(source, 20, 5);
  }

  @Test
  void aFileThatIsAddedAgainIsNotTakenForTheOneThatWasRead() {
    Source source = twoFiles(REWRITE);
    DataFile file = Contents.mayHold(source.table(), 1).get(0).file();

    new Upkeep(source, REWRITE)
        .runOvertaken(
            1,
            () -> {
              source.table().newDelete().deleteFile(file).commit();
              source.table().newAppend().appendFile(file).commit();
            });

    assertIds(source, 20, 11);
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITE", "POSITIONS"})
  void rowsKeepTheIdsThatAnUpgradeGaveThemMeanwhile(Deletes deletes) {
    Source source = twoFiles(deletes);
    List<String> upgraded = new ArrayList<>();

    UpkeepResult result =
        new Upkeep(source, deletes)
            .runOvertaken(
                1,
                () -> {
                  source.table().updateProperties().set("format-version", "3").commit();
                  upgraded.addAll(rowsWithLineage(source.append(20, 21)));
                });

    assertThat(result.status()).isEqualTo(DONE);
    assertThat(rowsWithLineage(source)).isEqualTo(upgraded);
    assertThat(SpecReader.deleteFiles(source.table()))
        .allMatch(file -> file.format() == FileFormat.PUFFIN);
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITE", "VECTORS"})
  void aNewColumnAndSpecAreKept(Deletes deletes) {
    Source source = twoFiles(deletes);

    UpkeepResult result =
        new Upkeep(source, deletes)
            .runOvertaken(
                1,
                () -> {
                  source
                      .table()
                      .updateSchema()
                      .addColumn("extra", Types.IntegerType.get())
                      .commit();
                  source.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
                  source.append(20, 24).deleteByKey(2);
                });

    assertThat(result).extracting("status", "commits").containsExactly(DONE, 1);
    assertThat(source.table().spec().isPartitioned()).isTrue();
    assertThat(source.table().schema().findField("extra")).isNotNull();
    assertIds(source, 24, 1, 2, 11);
  }

  @Test
  void aTableThatIsCreatedAgainGetsNothingOfTheOldOne() {
    Source source = twoFiles(REWRITE);

    UpkeepResult result =
        new Upkeep(source, REWRITE)
            .runOvertaken(
                1,
                () -> {
                  lake.catalog.dropTable(lake.identifier("t"), false);
                  lake.create("t").append(0, 2);
                });

    assertThat(result.errorCode()).isIn("CONFLICT", "UNAVAILABLE");
    assertThat(Contents.ids(source.table())).containsExactly(0L, 1L);
  }

  @ParameterizedTest
  @EnumSource
  void aRunThatItsSuccessorOvertookLeavesNothingBehind(Deletes deletes) {
    Source source = twoFiles(deletes);
    Upkeep upkeep = new Upkeep(source, deletes);

    UpkeepResult zombie =
        upkeep.runOvertaken(1, () -> assertThat(upkeep.run().status()).isEqualTo(DONE));

    assertThat(zombie.errorCode()).isNull();
    assertThat(SpecReader.deleteFiles(source.table()))
        .filteredOn(file -> file.format() == FileFormat.PUFFIN)
        .hasSize(deletes == VECTORS ? 2 : 0);
    assertIds(source, 20, 1, 11);
  }

  @Test
  void startsAgainIfTheSnapshotThatItReadExpires() {
    Source source = twoFiles(REWRITE);

    long read = source.table().currentSnapshot().snapshotId();

    UpkeepResult result =
        new Upkeep(source, REWRITE)
            .runOvertaken(
                1,
                () ->
                    source
                        .deleteByKey(2)
                        .deleteByKey(3)
                        .table()
                        .expireSnapshots()
                        .expireSnapshotId(read)
                        .commit());

    assertThat(result).extracting("status", "deleteFilesAfter").containsExactly(DONE, 0L);
    assertIds(source, 20, 1, 2, 3, 11);
  }

  @ParameterizedTest
  @CsvSource({
    "REWRITE, true, 500",
    "VECTORS, false, 500",
    "VECTORS, true, 409",
    "REWRITE, false, 409"
  })
  void deletesNoFileOfACommitThatMayLandWhateverTheCatalogAnswers(
      Deletes deletes, boolean atOnce, int status) {
    Source source = twoFiles(deletes);
    List<Supplier<Gate.Reply>> sent = new CopyOnWriteArrayList<>();
    Gate gate =
        (request, server) -> {
          if (!request.isCommit() || !sent.isEmpty()) {
            return server.get();
          }
          sent.add(server);
          return Gate.Reply.error(
              status, "Fault", atOnce ? "Was " + server.get().status() : "Not yet");
        };

    UpkeepResult result = lake.behind(gate, new Upkeep(source, deletes)::run);
    boolean isUnknown = !atOnce && status == 500;
    if (isUnknown) {
      assertThat(sent.get(0).get().status()).isEqualTo(200);
    }

    assertThat(result.errorCode()).isEqualTo(isUnknown ? "UNAVAILABLE" : null);
    assertThat(new Upkeep(source, deletes).run().status()).isEqualTo(UP_TO_DATE);
    assertIds(source, 20, 1, 11);
  }

  @Test
  void partsThatLandedOutliveAFailureAndOneRunIsOneCommitUnlessItIsLong() {
    Source source =
        new Source(lake.committingOften(), twoFiles(REWRITE).append(20, 30).deleteByKey(21).name());
    AtomicInteger commits = new AtomicInteger();
    Gate gate =
        (request, server) ->
            request.isCommit() && commits.incrementAndGet() > 1
                ? Gate.Reply.error(403, "ForbiddenException", "No")
                : server.get();

    assertThat(lake.behind(gate, new Upkeep(source, REWRITE)::run).errorCode())
        .isEqualTo("ACCESS_DENIED");
    assertIds(source, 30, 1, 11, 21);

    assertThat(new Upkeep(new Source(lake, "t"), REWRITE).run())
        .extracting("filesRewritten", "commits", "deleteFilesAfter")
        .containsExactly(2L, 1, 0L);
    assertIds(source, 30, 1, 11, 21);
  }

  @Test
  void aPartThatWasRolledBackDoesNotCountAsDone() {
    Source often =
        new Source(
            lake.committingOften(),
            twoFiles(VECTORS).append(20, 22).append(22, 24).deleteByKey(20).deleteByKey(22).name());
    long read = often.table().currentSnapshot().snapshotId();

    UpkeepResult result =
        new Upkeep(often, VECTORS)
            .runOvertaken(2, () -> often.table().manageSnapshots().rollbackTo(read).commit());

    assertThat(result).extracting("status", "deleteFilesAfter").containsExactly(DONE, 2L);
    assertIds(often, 24, 1, 11, 20, 22);
  }

  /** The row delta is the one that Flink's committer makes, with no validation. */
  @ParameterizedTest
  @EnumSource
  void anUpsertThatWasPreparedBeforeUpkeepLandsAfterIt(Deletes deletes) {
    Source source = twoFiles(deletes);
    Table stale = source.table();

    new Upkeep(source, deletes).run();
    TableWriter writer = new TableWriter(stale);
    writer.upsert("id", List.of(writer.row(2L, "new")));

    assertIds(source, 20, 1, 11);
    assertThat(Contents.idsAndNames(source.table())).containsEntry(2L, "new");
  }

  /** Another program's rewrite of the file that holds this id, ready to commit. */
  private static RewriteFiles compactionOf(Source source, long id) {
    Table table = source.table();
    DataFile file = Contents.mayHold(table, id).get(0).file();
    TableWriter writer = new TableWriter(table);
    DataFile copy =
        writer
            .write(
                Contents.ofFile(table, file).stream()
                    .map(row -> writer.row(row.get(0), "v" + row.get(0)))
                    .toList())
            .get(0);
    Snapshot read = table.currentSnapshot();
    return table
        .newRewrite()
        .validateFromSnapshot(read.snapshotId())
        .dataSequenceNumber(read.sequenceNumber())
        .deleteFile(file)
        .addFile(copy);
  }

  /**
   * The table has the ids below the end but for these, and no file of upkeep's that it does not
   * list.
   */
  private static void assertIds(Source source, long end, long... gone) {
    Table table = source.table();
    assertThat(Contents.ids(table))
        .isEqualTo(
            LongStream.range(0, end)
                .filter(id -> LongStream.of(gone).noneMatch(other -> other == id))
                .boxed()
                .toList());
    Contents.assertWhole(table);
    assertThat(Contents.unlisted(table)).noneMatch(file -> file.toString().contains("tarn-upkeep"));
  }

  private static List<String> rowsWithLineage(Source source) {
    return SpecReader.liveRows(source.table()).stream()
        .map(row -> Contents.text(row.values()))
        .sorted()
        .toList();
  }
}
