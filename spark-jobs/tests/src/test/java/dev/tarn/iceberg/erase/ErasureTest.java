package dev.tarn.iceberg.erase;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.erasure.ErasureResult.ErasureStatus.ERASED;
import static dev.tarn.contract.erasure.ErasureResult.ErasureStatus.PLANNED;
import static dev.tarn.iceberg.erase.People.ALICE;
import static dev.tarn.iceberg.erase.People.assertGone;
import static dev.tarn.iceberg.erase.People.withAlice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Erasure.Report;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.StoredBytes;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.ImmutableGenericPartitionStatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each place where a removed value can hide. The test of each first finds the value there. */
class ErasureTest {
  private final Lake lake = new Lake(TestCatalog.SMALL_JDBC);

  @ParameterizedTest
  @CsvSource({
    "REGISTER, REWRITE, EQUALITY, parquet",
    "REGISTER, POSITIONS, POSITION, orc",
    "MIRROR, VECTORS, VECTOR, parquet",
    "MIRROR, REWRITE, EQUALITY, avro",
    "CDC, REWRITE, POSITION, parquet"
  })
  void leavesADeletedRowInNoByteAndThePairAsItWas(
      Method method, Deletes deletes, Source.DeleteKind kind, String format) {
    Source source =
        withAlice(
                lake.create(
                    "t", "format-version", kind.formatVersion, "write.format.default", format))
            .append(5, 9);
    source.sync(
        method,
        "--deletes=" + deletes,
        "--retain=7d",
        method == CDC ? "--parallelism=1" : "--rewrite_above=0.9");
    ConversionResult before = source.delete(kind, 3).syncPlainly();
    List<String> rows = Contents.rows(source.table());
    assertThat(StoredBytes.holding(ALICE, source.table()))
        .anyMatch(file -> file.getParent().endsWith("data"));
    assertThat(StoredBytes.holding(ALICE, source.cow())).isNotEmpty();

    Report report = new Erasure(source).run();

    assertGone(source.table(), source.cow());
    assertThat(Contents.rows(source.table())).isEqualTo(rows);
    assertThat(report.of("t"))
        .extracting("filesRewritten", "sparedUntil", "source")
        .containsExactly(1L, null, null);
    assertThat(report.of("t").unseen()).anyMatch(place -> place.contains("bucket versions"));
    assertThat(report.of("t_cow").source()).isEqualTo(lake.name("t").toString());
    assertThat(report.outcome().reporter().expectedTotal()).isEqualTo(2);
    assertThat(report.outcome().reporter().fed(ConversionResult.class))
        .last()
        .extracting("metadataLocation")
        .isEqualTo(Contents.metadataFile(source.cow()));
    assertThat(source.table().snapshots())
        .allMatch(snapshot -> snapshot.summary().containsKey("tarn.upkeep"));

    List<Path> files = filesOf(source);
    new Erasure(source).run();
    assertThat(filesOf(source)).isEqualTo(files);

    assertThat(source.append(10, 11).syncPlainly())
        .extracting("method", "deletes", "retain", "rewriteAbove", "filesRewritten", "message")
        .containsExactly(
            method,
            before.deletes(),
            "7d",
            before.rewriteAbove(),
            method == MIRROR ? 1L : 0L,
            null);
  }

  @Test
  void aDryRunSaysWhatWouldGoAndChangesNothing() {
    Source source = withAlice(lake.create("t")).append(5, 9);
    source.sync();
    source.deleteByKey(3);
    List<Path> files = filesOf(source);

    Report plan = new Erasure(source).plan();

    assertThat(filesOf(source)).isEqualTo(files);
    assertThat(plan.results()).extracting("status").containsExactly(PLANNED, PLANNED);
    assertThat(plan.of("t"))
        .extracting("filesRewritten", "snapshotsExpired")
        .containsExactly(1L, 3);
    assertThat(plan.of("t").filesDeleted()).isPositive();
    assertThat(plan.outcome().reporter().fed(ConversionResult.class)).isEmpty();
  }

  @Test
  void aLaterErasureDeletesAFileThatOnlyTarnsManifestsNamed() {
    Source source = lake.create("t");
    TableWriter writer = new TableWriter(source.table());
    source
        .table()
        .newAppend()
        .appendFile(writer.write(List.of(writer.row(1L, "v1"), writer.row(2L, "v2"))).get(0))
        .appendFile(writer.write(List.of(writer.row(3L, ALICE), writer.row(4L, "v4"))).get(0))
        .commit();
    new Erasure(source.deleteByPosition(1)).run();

    new Erasure(source.deleteByPosition(3)).run();

    assertGone(source.table());
  }

  @Test
  void aTableThatHasLostNothingKeepsItsHistoryAndStatistics() throws IOException {
    Source source = withAlice(lake.create("t")).append(5, 9);
    addStatistics(source.table());
    source.sync(MIRROR);
    List<Path> files = filesOf(source.append(9, 10));

    new Erasure(source).run();

    assertThat(filesOf(source)).isEqualTo(files);
  }

  @ParameterizedTest
  @CsvSource({"SMALL_JDBC, MIRROR, 1", "SMALL_REST, REGISTER, 2", "HADOOP, CDC, 3"})
  void aPartitionValueLeavesPathsManifestsStatisticsAndOldMetadataFiles(
      TestCatalog kind, Method method, String format) throws IOException {
    Source source =
        new Lake(kind)
            .create(
                "t",
                "format-version",
                format,
                "write.summary.partition-limit",
                "10",
                "write.metadata.previous-versions-max",
                "2");
    source.table().updateSpec().addField("name").commit();
    withAlice(source).append(5, 6).append(6, 7).sync(method);
    source.table().newDelete().deleteFromRowFilter(Expressions.equal("name", ALICE)).commit();
    addStatistics(source.table());
    assertThat(
            StoredBytes.holding(ALICE, source.table()).stream()
                .map(file -> file.getFileName().toString()))
        .contains("name=" + ALICE, "sketch.stats", "partitions.stats")
        .anyMatch(name -> name.startsWith("snap-"))
        .anyMatch(name -> name.endsWith("-m0.avro"))
        .anyMatch(name -> name.endsWith(".metadata.json"));
    Table longLived = source.table();

    new Erasure(source).run();

    assertGone(source.table(), source.cow());
    assertThat(source.table().statisticsFiles()).isEmpty();
    longLived.newAppend().commit();
    assertThat(source.table().currentSnapshot().snapshotId())
        .isEqualTo(longLived.currentSnapshot().snapshotId());
    source.syncPlainly();
  }

  @ParameterizedTest
  @CsvSource({"parquet, CDC", "orc, MIRROR", "avro, REGISTER"})
  void droppedColumnsAndNestedFieldsLeaveEveryFile(String format, Method method) {
    Source source = lake.create("t", "write.format.default", format);
    Types.StructType contact =
        Types.StructType.of(
            Types.NestedField.optional(1, "email", Types.StringType.get()),
            Types.NestedField.optional(2, "city", Types.StringType.get()));
    source
        .table()
        .updateSchema()
        .addColumn("nick", Types.StringType.get())
        .addColumn("contact", contact)
        .commit();
    TableWriter writer = new TableWriter(source.table());
    Record nested =
        GenericRecord.create(source.table().schema().findType("contact").asStructType())
            .copy("email", ALICE + "@b", "city", "Oslo");
    writer.append(
        List.of(writer.row(4L, "v4", ALICE, nested), writer.row(5L, "v5", ALICE + "x", nested)));
    writer.deleteByKey("nick", List.of(ALICE + "x"));
    writer.append(List.of(writer.row(6L, "v6", ALICE, nested)));
    source.sync(method);
    source.table().updateSchema().deleteColumn("nick").deleteColumn("contact.email").commit();
    assertThat(StoredBytes.holding(ALICE + "@b", source.table()))
        .anyMatch(file -> file.getParent().endsWith("data"));

    assertThat(new Erasure(source).plan().of("t").columns())
        .containsExactly("contact.email", "nick");
    assertThat(new Erasure(source).run().of("t").columns())
        .containsExactly("contact.email", "nick");

    assertGone(source.table(), source.cow());
    assertThat(Contents.rows(source.cow()))
        .containsExactly("4|v4|Record(Oslo)", "6|v6|Record(Oslo)");
    assertThat(new Erasure(source).run().results())
        .allMatch(result -> result.filesRewritten() == 0);
    assertThat(source.syncPlainly().status()).isEqualTo(SyncStatus.UP_TO_DATE);
  }

  @Test
  void findsWhatTheOwnersCompactionAndExpiryLeft() {
    Source source =
        withAlice(lake.create("t", "write.metadata.previous-versions-max", "1")).append(5, 9);
    source.deleteByPosition(3).compact();
    source
        .append(9, 10)
        .table()
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .cleanExpiredFiles(false)
        .commit();
    source.append(10, 11).append(11, 12);
    assertThat(StoredBytes.holding(ALICE, source.table()))
        .anyMatch(file -> file.toString().endsWith(".parquet"));

    new Erasure(source).run();

    assertGone(source.table());
  }

  @ParameterizedTest
  @CsvSource({"REGISTER, true", "MIRROR, false"})
  void reachesTheCopiesOfRunsThatDied(Method method, boolean compactSource) {
    Source source = withAlice(lake.create("t").append(5, 9));
    source.deleteByKey(4).crashAfter(method, SyncStep.REWRITTEN);
    source.sync(method);
    TableWriter writer = new TableWriter(source.table());
    writer.append(List.of(writer.row(10L, ALICE), writer.row(11L, "v4"), writer.row(12L, "v12")));
    source
        .deleteByKey(12)
        .crashAfter(method, SyncStep.REWRITTEN, "--compact_source=" + compactSource);
    source.deleteByKey(3).deleteByKey(10);
    Table dirty = compactSource ? source.table() : source.cow();
    assertThat(Contents.unlisted(dirty)).containsAnyElementsOf(StoredBytes.holding(ALICE, dirty));

    new Erasure(source).run();

    assertGone(source.table(), source.cow());
    source.assertCowMatches();
  }

  @Test
  void findsRenamedForgottenAndDroppedCowTables() {
    Source source = withAlice(lake.create("t")).append(5, 9);
    Lake other = new Lake(TestCatalog.SMALL_JDBC);
    source.sync(MIRROR);
    lake.catalog.renameTable(lake.identifier("t_cow"), other.identifier("archive"));
    source.sync();
    Table dropped = source.cow();
    lake.catalog.dropTable(lake.identifier("t_cow"), false);
    Lake elsewhere = new Lake(TestCatalog.HADOOP);
    source.trySync(
        MIRROR,
        "--cow_catalog=" + elsewhere.catalogName,
        "--cow_schema=" + elsewhere.schema,
        "--cow_table=far");
    source.deleteByKey(3);
    assertThat(StoredBytes.holding(ALICE, dropped)).isNotEmpty();

    Report report = new Erasure(source).knowing(elsewhere.name("far")).run();

    assertThat(report.results())
        .extracting("table")
        .containsExactlyInAnyOrder("t", "archive", "far");
    assertGone(source.table(), other.load("archive"), elsewhere.load("far"));
    assertThat(StoredBytes.holding(ALICE, dropped)).isEmpty();
    assertThat(source.pins()).isEmpty();
  }

  @Test
  void aWholeSchemaGivesEachTableOneVerdict() {
    Source source = withAlice(lake.create("t")).append(5, 9);
    source.trySync(MIRROR, "--cow_table=a_cow");
    source.deleteByKey(3).sync();
    lake.create("empty");

    Report report =
        new Report(
            lake.erase(
                new ErasureSpec(
                    new TableSelection(lake.catalogName, lake.schema, null, List.of()),
                    Duration.ZERO,
                    false,
                    List.of())));

    assertThat(report.results()).hasSize(4).allMatch(result -> result.status() == ERASED);
    assertThat(report.outcome().reporter().expectedTotal()).isEqualTo(4);
    assertGone(source.table(), source.cow(), lake.load("a_cow"));
  }

  @Test
  void keepSparesNewerHistoryUntilALaterErasure() {
    Source source = withAlice(lake.create("t")).append(5, 9);
    long before = source.table().currentSnapshot().snapshotId();
    source.sync();
    source.table().manageSnapshots().createTag("daily", before).commit();
    source.deleteByKey(3);
    Instant start = Instant.now();

    Report spared = new Erasure(source).keeping(Duration.ofDays(7)).run();

    assertThat(spared.results())
        .allSatisfy(
            result ->
                assertThat(result.sparedUntil())
                    .isBetween(
                        start.plus(Duration.ofDays(7)), Instant.now().plus(Duration.ofDays(7))));
    assertThat(spared.of("t").message()).contains("The tag daily", "then blocks");
    assertThat(Contents.rowsAt(source.table(), before)).contains("3|" + ALICE);
    List<Path> files = filesOf(source);
    new Erasure(source).keeping(Duration.ofDays(7)).run();
    assertThat(filesOf(source)).isEqualTo(files);

    Erasure later = new Erasure(source).keeping(Duration.ofMillis(1));
    assertThat(later.plan().blockersOf("t")).containsExactly("TAG daily");
    source.table().manageSnapshots().removeTag("daily").commit();
    assertThat(later.run().results())
        .allMatch(result -> result.sparedUntil() == null && result.filesRewritten() == 0);
    assertGone(source.table(), source.cow());
  }

  private static List<Path> filesOf(Source source) {
    return Stream.of(source.table(), source.cow())
        .flatMap(table -> Contents.onDisk(table).stream())
        .toList();
  }

  private static void addStatistics(Table table) throws IOException {
    long id = table.currentSnapshot().snapshotId();
    String sketch = table.location() + "/metadata/sketch.stats";
    String partitions = table.location() + "/metadata/partitions.stats";
    for (String location : List.of(sketch, partitions)) {
      try (PuffinWriter writer =
          Puffin.write(table.io().newOutputFile(location))
              .compressBlobs(PuffinCompressionCodec.ZSTD)
              .build()) {
        writer.add(
            new Blob(
                "values", List.of(2), id, 0, ByteBuffer.wrap(ALICE.repeat(9).getBytes(UTF_8))));
      }
    }
    table
        .updateStatistics()
        .setStatistics(new GenericStatisticsFile(id, sketch, 1, 1, List.of()))
        .commit();
    table
        .updatePartitionStatistics()
        .setPartitionStatistics(
            ImmutableGenericPartitionStatisticsFile.builder()
                .snapshotId(id)
                .path(partitions)
                .fileSizeInBytes(1)
                .build())
        .commit();
  }
}
