package dev.tarn.iceberg.rewrite;

import static dev.tarn.contract.conversion.Deletes.POSITIONS;
import static dev.tarn.contract.conversion.Deletes.REWRITE;
import static dev.tarn.contract.conversion.Deletes.VECTORS;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.PLANNED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.Source.DeleteKind;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** POSITIONS and VECTORS leave data files as they are. */
class DeletesTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource({
    "REGISTER, POSITIONS, POSITION, 2",
    "REGISTER, VECTORS, POSITION, 3",
    "REGISTER, VECTORS, VECTOR, 3",
    "MIRROR, POSITIONS, POSITION, 2",
    "MIRROR, VECTORS, VECTOR, 3"
  })
  void everyKindOfDeleteBecomesOneDeleteFilePerDataFile(
      Method method, Deletes deletes, DeleteKind kind, int format) {
    Source source = lake.create("t", "format-version", kind.formatVersion);
    source.table().updateSpec().addField(Expressions.truncate("id", 20)).commit();
    source.append(0, 60).delete(kind, 1).deleteByKey(2).upsert(3, "new").deleteByKey(21);

    ConversionResult first = source.sync(method, "--deletes=" + deletes, "--verify");
    List<String> files = Contents.locations(source.cow());

    assertThat(first).extracting("deletes", "rowCount").containsExactly(deletes, 57L);
    assertThat(TableUtil.formatVersion(source.cow())).isEqualTo(format);
    assertThat(deleteCounts(source)).containsExactly(1L, 3L);
    assertThat(SpecReader.deleteFiles(source.cow()))
        .allMatch(file -> file.format() == (format == 3 ? FileFormat.PUFFIN : FileFormat.PARQUET))
        .allMatch(file -> file.location().startsWith(source.cow().location() + "/"));
    assertThat(files.equals(Contents.locations(source.table()))).isEqualTo(method == REGISTER);

    ConversionResult next = source.deleteByKey(4).deleteByKey(41).sync(method, "--verify");

    assertThat(next)
        .extracting("deletes", "filesRewritten", "filesReused", "rowCount")
        .containsExactly(deletes, 0L, 4L, 55L);
    assertThat(next.bytesWritten()).isPositive();
    assertThat(Contents.locations(source.cow())).isEqualTo(files);
    assertThat(deleteCounts(source)).containsExactly(1L, 1L, 4L);
    assertThat(source.sync(method))
        .extracting("status", "rowCount")
        .containsExactly(UP_TO_DATE, 55L);
    source.assertCowMatchesInSpark("*");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSITIONS", "VECTORS"})
  void aSyncThatRemovesNoRowKeepsTheDeleteFilesAndIsAnAppend(Deletes deletes) {
    Source source = lake.create("t").append(0, 10).deleteByKey(1);
    source.sync("--deletes=" + deletes);
    String file = SpecReader.deleteFiles(source.cow()).get(0).location();

    assertThat(source.deleteByKey(1).append(10, 12).sync().bytesWritten()).isZero();

    assertThat(SpecReader.deleteFiles(source.cow()))
        .extracting(DeleteFile::location)
        .containsExactly(file);
    assertThat(source.cow().currentSnapshot().operation()).isEqualTo("append");
    assertThat(source.deleteByKey(2).sync().bytesWritten()).isPositive();
    assertThat(source.cow().currentSnapshot().operation()).isEqualTo("overwrite");
  }

  @ParameterizedTest
  @CsvSource({"REGISTER, POSITIONS", "REGISTER, VECTORS", "MIRROR, VECTORS"})
  void aFileIsRewrittenPastTheShareAndItsCopyThenTakesDeletesOfItsOwn(
      Method method, Deletes deletes) {
    Source source = lake.create("t").append(0, 10);
    source.sync(method, "--deletes=" + deletes);

    assertThat(source.deleteByKey(0).deleteByKey(4).deleteByKey(5).sync(method).filesRewritten())
        .isZero();
    assertThat(source.deleteByKey(7).sync(method).filesRewritten()).isEqualTo(1);
    assertThat(deleteCounts(source)).isEmpty();

    assertThat(source.deleteByPosition(6).sync(method, "--verify").filesRewritten()).isZero();
    assertThat(deleteCounts(source)).containsExactly(1L);
    assertThat(source.deleteByKey(9).sync(method).filesRewritten()).isEqualTo(1);
    assertThat(Contents.ids(source.cow())).containsExactly(1L, 2L, 3L, 8L);
  }

  @Test
  void rewriteAboveStaysWithTheTableAndAFileWithNoRowLeftAlwaysGoes() {
    Source source = lake.create("t").append(0, 3).append(3, 5).deleteByKey(0).deleteByKey(1);
    assertThat(source.sync("--deletes=VECTORS", "--rewrite_above=1").filesRewritten()).isZero();
    assertThat(source.deleteByKey(3).sync().filesRewritten()).isZero();

    source.deleteByKey(2).sync();
    assertThat(Contents.files(source.cow())).hasSize(1);

    assertThat(source.sync("--rewrite_above=0"))
        .extracting("status", "filesRewritten")
        .containsExactly(SYNCED, 1L);
  }

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "MIRROR"})
  void theChoiceChangesOnAnUnchangedSourceAndTheFormatNeverGoesDown(Method method) {
    Source source = lake.create("t").append(0, 10).append(10, 20).deleteByKey(1);
    source.sync(method, "--deletes=POSITIONS");
    assertThat(source.trySync(method, "--deletes=VECTORS", "--dry_run").status())
        .isEqualTo(PLANNED);
    assertThat(source.sync(method).deletes()).isEqualTo(POSITIONS);

    assertThat(source.sync(method, "--deletes=VECTORS"))
        .extracting("status", "deletes", "filesRewritten")
        .containsExactly(SYNCED, VECTORS, 0L);
    assertThat(SpecReader.deleteFiles(source.cow()))
        .extracting(DeleteFile::format)
        .containsExactly(FileFormat.PUFFIN);

    assertThat(source.sync(method, "--deletes=REWRITE").filesRewritten()).isEqualTo(1);
    assertThat(source.deleteByKey(11).sync(method).deletes()).isEqualTo(REWRITE);
    assertThat(source.cow().properties()).doesNotContainKey("tarn.deletes");
    assertThat(TableUtil.formatVersion(source.cow())).isEqualTo(3);
    assertThat(TableUtil.formatVersion(source.table())).isEqualTo(2);
    assertRefused(source.trySync(method, "--deletes=POSITIONS"), "t_cow has format 3");
  }

  @Test
  void aRollbackOfTheCowTableToDeleteFilesIsUndone() {
    Source source = lake.create("t").append(0, 10).deleteByKey(1);
    long masked = Long.parseLong(source.sync(MIRROR, "--deletes=POSITIONS").cowSnapshotId());
    source.sync(MIRROR, "--deletes=REWRITE");
    source.cow().manageSnapshots().rollbackTo(masked).commit();

    assertThat(source.sync(MIRROR).status()).isEqualTo(SYNCED);
  }

  @Test
  void whatCannotWorkIsRefusedBeforeAnyWrite() {
    Source source = lake.create("t").append(0, 10).deleteByKey(1);
    source.sync("--deletes=POSITIONS");
    String metadata = Contents.metadataFile(source.deleteByKey(2).table());

    assertRefused(source.trySync(REGISTER, "--compact_source"), "has deletes POSITIONS");
    assertThat(Contents.metadataFile(source.table())).isEqualTo(metadata);

    source.table().updateProperties().set("format-version", "3").commit();
    assertRefused(source.trySync(REGISTER), "it has format 3");
    assertRefused(
        source.trySync(MIRROR, "--cow_table=new", "--deletes=POSITIONS"), "it has format 3");
    assertThat(lake.catalog.tableExists(lake.identifier("new"))).isFalse();
    assertThat(source.sync("--deletes=REWRITE", "--compact_source").sourceCompacted()).isTrue();
  }

  @Test
  void overAFormat2SourceRowsKeepTheCowTablesOwnIds() {
    Source source = lake.create("t").append(0, 10).append(10, 20);
    source.sync("--deletes=VECTORS");
    String query = "SELECT id, _row_id FROM $.t_cow WHERE id BETWEEN 5 AND 9";
    List<Row> ids = lake.sql(query);

    source.table().rewriteManifests().clusterBy(file -> 0).commit();
    LongStream.range(10, 15).forEach(source::deleteByKey);
    source.upsert(1, "new").sync();

    assertThat(lake.sql(query)).isEqualTo(ids);
    assertThat(lake.sql("SELECT DISTINCT _row_id FROM $.t_cow WHERE _row_id IS NOT NULL"))
        .hasSize(15);
  }

  @Test
  void deleteFilesFollowTheirDataFilesWhenAPartitionColumnIsDropped() {
    Source source = lake.create("t");
    source.table().updateSpec().addField(Expressions.truncate("name", 1)).commit();
    source.append(0, 10).deleteByKey(1).sync("--deletes=POSITIONS");
    source.table().updateSpec().removeField(Expressions.truncate("name", 1)).commit();
    source.table().updateSchema().deleteColumn("name").commit();

    source.deleteByKey(2).trySync(REGISTER, "--verify");

    assertThat(Contents.ids(source.cow())).hasSize(8);
    assertThat(SpecReader.deleteFiles(source.cow()).get(0).specId())
        .isEqualTo(SpecReader.dataFiles(source.cow()).get(0).specId());
  }

  @Test
  void noListedFileHoldsAVectorThatNoLongerApplies() throws IOException {
    Source source =
        lake.create("t").append(0, 10).append(10, 20).append(20, 30).deleteByKey(1).deleteByKey(11);
    long before = source.table().currentSnapshot().snapshotId();
    source.deleteByKey(21).sync("--deletes=VECTORS");

    source.table().manageSnapshots().rollbackTo(before).commit();
    source.sync("--retain_count=0");

    String location = SpecReader.deleteFiles(source.cow()).get(0).location();
    try (PuffinReader vectors = Puffin.read(source.cow().io().newInputFile(location)).build()) {
      assertThat(vectors.fileMetadata().blobs()).hasSize(2);
    }

    assertThat(Contents.onDisk(source.cow()))
        .filteredOn(file -> file.toString().endsWith(".puffin"))
        .hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  void aMirrorTakesItsOwnersCompactionAndExpiry(Deletes deletes) {
    Source source = lake.create("t").append(0, 10).append(10, 20).append(20, 30);
    Source mirror = new Source(lake, "t_cow");
    source.deleteByKey(1).deleteByKey(11).deleteByKey(21).sync(MIRROR, "--deletes=" + deletes);
    mirror.compact();
    assertThat(source.trySync(MIRROR))
        .extracting("status", "rowCount")
        .containsExactly(UP_TO_DATE, 27L);
    source.append(40, 41).sync(MIRROR);
    source.deleteByKey(2).sync(MIRROR);
    source.append(41, 42).sync(MIRROR);

    mirror.expire();

    source.assertCowMatches();
  }

  @Test
  void sparkReadsALargeFileWhoseVectorGrows() {
    Source source = lake.create("t").append(0, 200_000);
    Random random = new Random(1);
    for (int round = 0; round < 2; round++) {
      TableWriter writer = new TableWriter(source.table());
      writer.upsert(
          "id",
          random.longs(500, 0, 200_000).distinct().mapToObj(id -> writer.row(id, "new")).toList());
      assertThat(source.trySync(REGISTER, "--deletes=VECTORS").status()).isEqualTo(SYNCED);
      String query = "SELECT count(*), bit_xor(xxhash64(*)) FROM $.";
      assertThat(lake.sql(query + "t_cow")).isEqualTo(lake.sql(query + "t"));
    }
  }

  @Test
  void aRetainOfZeroSaysThatDeletedRowsStay() {
    Source source = lake.create("t").append(0, 10).deleteByKey(3);
    assertThat(source.sync(MIRROR, "--deletes=VECTORS", "--retain=0s").message())
        .contains("tarn erase");
    assertThat(Contents.namesOnDisk(source.cow())).contains("v3");

    assertThat(source.sync(MIRROR, "--deletes=REWRITE", "--retain=0s").message()).isNull();

    assertThat(Contents.namesOnDisk(source.cow())).contains("v4").doesNotContain("v3");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSITIONS", "VECTORS"})
  void deleteFilesOfDeadRunsAreSweptAndADropLeavesNone(Deletes deletes) {
    Source source = lake.create("t").append(0, 10).deleteByKey(1);
    source.sync("--deletes=" + deletes);
    source.deleteByKey(2).crashAfter(REGISTER, SyncStep.REWRITTEN);

    source.sync();
    assertThat(Contents.unlisted(source.cow())).isEmpty();

    String folder = source.cow().location();
    lake.drop("t_cow");
    assertThat(Contents.onDisk(folder)).isEmpty();
    Contents.assertWhole(source.table());
  }

  private static void assertRefused(ConversionResult result, String reason) {
    assertThat(result.errorCode()).isEqualTo("BAD_OPTIONS");
    assertThat(result.message()).contains(reason);
  }

  private static List<Long> deleteCounts(Source source) {
    return SpecReader.deleteFiles(source.cow()).stream()
        .map(DeleteFile::recordCount)
        .sorted()
        .toList();
  }
}
