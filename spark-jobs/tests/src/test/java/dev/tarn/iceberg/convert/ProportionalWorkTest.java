package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.Source.DeleteKind;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.QuickLocalFileSystem;
import dev.tarn.testing.SharedSpark;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.actions.SparkActions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Work follows what changed, and what Tarn keeps does not grow. */
@Tag("full")
class ProportionalWorkTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({
    "POSITION, false", "EQUALITY, false", "VECTOR, false",
    "POSITION, true", "EQUALITY, true", "VECTOR, true"
  })
  void aDeleteInOneOfAHundredFilesRewritesThatFileAlone(DeleteKind kind, boolean compactSource) {
    Source source = hundredFiles(kind);
    String flag = "--compact_source=" + compactSource;
    assertThat(source.delete(kind, 105).delete(kind, 106).sync(flag).filesRewritten()).isEqualTo(2);

    // One file that was clean, then one that was rewritten before.
    for (long id : List.of(142L, 205L)) {
      List<String> before = Contents.locations(source.cow());
      ConversionResult result = source.delete(kind, id).sync(flag);

      assertThat(result).extracting("filesRewritten", "filesReused").containsExactly(1L, 99L);
      assertThat(Contents.locations(source.cow()))
          .hasSize(100)
          .filteredOn(before::contains)
          .hasSize(99);
    }
  }

  @Test
  void afterAPositionDeleteCdcReadsOnlyThatFileOfTheSource() {
    Source source = hundredFiles(DeleteKind.POSITION);
    source.deleteByPosition(105).sync(CDC);
    source.deleteByPosition(142);
    List<String> files =
        Contents.locations(source.table()).stream()
            .map(file -> file.substring("file:".length()))
            .toList();

    Set<String> opened = QuickLocalFileSystem.openedDuring(() -> source.trySync(CDC));

    assertThat(opened).filteredOn(files::contains).hasSize(1);
    source.assertCowMatches();
  }

  @ParameterizedTest
  @EnumSource(DeleteKind.class)
  void cdcRewritesOnlyTheMirrorFileThatHoldsTheKey(DeleteKind kind) {
    Source source = lake.create("t", "format-version", kind.formatVersion);
    source.table().updateSpec().addField(Expressions.truncate("id", 3)).commit();
    source.append(0, 15).sync(CDC);

    assertThat(source.delete(kind, 4).sync(CDC))
        .extracting("filesRewritten", "filesReused", "rowsDeleted", "rowsUpserted")
        .containsExactly(1L, 4L, 1L, 0L);
  }

  @Test
  void cdcOpensOnlyTheMirrorFilesWhoseBoundsAdmitAChangedKey() {
    Source source = lake.create("t");
    source.table().updateSpec().addField(Expressions.truncate("id", 3)).commit();
    source.append(0, 15).sync(CDC);
    List<String> files =
        Contents.locations(source.cow()).stream()
            .map(file -> file.substring("file:".length()))
            .toList();
    source.upsert(3, "first of its file").upsert(11, "last of its file");

    Set<String> opened = QuickLocalFileSystem.openedDuring(() -> source.trySync(CDC));

    assertThat(opened).filteredOn(files::contains).hasSize(2);
    source.assertCowMatches();
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void anUnchangedTableStartsNoSparkJob(Method method) {
    Source source = lake.create("t").append(0, 3).deleteByKey(1);
    source.sync(method);
    int jobs = SharedSpark.get().sparkContext().dagScheduler().numTotalJobs();

    assertThat(source.sync(method).status()).isEqualTo(UP_TO_DATE);
    if (method == REGISTER) {
      assertThat(source.append(3, 4).sync().filesReused()).isEqualTo(2);
    }

    assertThat(SharedSpark.get().sparkContext().dagScheduler().numTotalJobs()).isEqualTo(jobs);
  }

  @Test
  void aSchemasUnchangedTablesAreLoadedOnceAndAChangedOneAsItIsNow() {
    Lake rest = new Lake(TestCatalog.REST);
    rest.create("idle").append(0, 3).deleteByKey(1).sync();
    Source busy = rest.create("busy").append(0, 3);
    busy.sync();
    busy.deleteByKey(0);
    List<String> loaded = new CopyOnWriteArrayList<>();
    AtomicBoolean seen = new AtomicBoolean();
    Gate gate =
        (request, server) -> {
          Gate.Reply reply = server.get();
          String table = request.uri().replaceAll(".*/tables/|\\?.*", "");
          loaded.add(table);
          if (table.equals("busy") && !seen.getAndSet(true)) {
            busy.deleteByKey(1);
          }
          return reply;
        };

    Lake.Outcome outcome = rest.behind(gate, () -> rest.convert(REGISTER));

    assertThat(outcome.of("idle").status()).isEqualTo(UP_TO_DATE);
    assertThat(loaded).containsOnlyOnce("idle", "idle_cow");
    assertThat(Contents.ids(busy.cow())).containsExactly(2L);
  }

  @Test
  @Tag("slow")
  void pinsSnapshotsManifestsAndFilesStayBoundedOverTwoHundredSyncs() {
    Source source =
        lake.create("t", "commit.manifest.min-count-to-merge", "4")
            .append(0, 50)
            .deleteByPosition(0);

    for (int sync = 1; sync <= 200; sync++) {
      if (sync % 10 == 0) {
        source.deleteByPosition(sync / 10);
      } else {
        source.append(100 + sync, 101 + sync);
      }
      assertThat(source.trySync(REGISTER, "--retain_count=0"))
          .extracting("status", "message")
          .containsExactly(SYNCED, null);
    }

    source.assertCowMatches();
    Table table = source.table();
    Table cow = source.cow();
    assertThat(source.pins()).hasSize(1);

    assertThat(table.snapshots()).hasSize(202);
    assertThat(Contents.onDisk(table))
        .filteredOn(file -> file.toString().contains("/snap-"))
        .hasSize(202);
    // 181 data files and 21 delete files.
    assertThat(Contents.onDisk(table))
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSize(202);
    assertThat(
            SparkActions.get(SharedSpark.get())
                .deleteOrphanFiles(table)
                .olderThan(Long.MAX_VALUE)
                .execute()
                .orphanFileLocations())
        .allMatch(file -> file.endsWith(".metadata.json"));
    assertThat(cow.snapshots()).hasSize(1);
    assertThat(Contents.onDisk(cow))
        .filteredOn(file -> !file.toString().endsWith(".metadata.json"))
        .hasSizeLessThan(13 + 2); // Beside the metadata, one copy and one note.
    assertThat(Contents.onDisk(cow)).hasSizeLessThan(16 + 2);
  }

  @Test
  void aMirrorKeepsOnlyTheFilesThatItLists() {
    Source source = lake.create("t").append(0, 5);

    for (int sync = 0; sync < 4; sync++) {
      source.upsert(1, "round " + sync).sync(CDC, "--retain", "0s");
    }

    assertThat(source.cow().snapshots()).hasSize(1);
    assertThat(Contents.onDisk(source.cow()))
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSameSizeAs(Contents.files(source.cow()));
  }

  /** File n has the ids n, n + 100, n + 200 and n + 300, so bounds rule out no file for a key. */
  private Source hundredFiles(DeleteKind kind) {
    Source source = lake.create("t", "format-version", kind.formatVersion);
    Table table = source.table();
    TableWriter writer = new TableWriter(table);
    AppendFiles append = table.newAppend();
    for (long file = 0; file < 100; file++) {
      List<Record> rows =
          LongStream.of(file, file + 100, file + 200, file + 300)
              .mapToObj(id -> writer.row(id, "v" + id))
              .toList();
      writer.write(rows).forEach(append::appendFile);
    }
    append.commit();
    return source;
  }

  @Test
  void aCopyMadeForAPositionDeleteIsReusedAfterAnEqualityDeleteThatMissesIt() {
    Source source = new Lake().create("t").append(0, 5).deleteByPosition(1);
    source.sync();

    assertThat(source.deleteByKey(1).sync().filesRewritten()).isZero();
  }
}
