package dev.tarn.iceberg.deletes;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.ForeignWriter;
import dev.tarn.iceberg.testing.ForeignWriter.Lie;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file's footer wins over its manifest entry. */
class WrongManifestsTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @EnumSource
  void everyMethodGoesByTheFileAndNamesIt(Lie lie) {
    for (Method method : Method.values()) {
      Source source = lake.create("t_" + method);
      String byKey = append(source, lie, 0, 6);
      String byPosition = append(source, lie, 10, 16);
      String clean = append(source, lie, 20, 22);
      source.deleteByKey(1).deleteByPosition(11);

      Lake.Outcome outcome = lake.convert(method, "--mor_table", source.name(), "--verify");

      assertThat(Contents.ids(source.cow()))
          .containsExactly(0L, 2L, 3L, 4L, 5L, 10L, 12L, 13L, 14L, 15L, 20L, 21L);
      assertThat(outcome.of(source.name()).rowCount()).isEqualTo(12);
      assertThat(outcome.of(source.name()).message())
          .contains("The manifest entry of file:", "2 more entries are wrong");
      assertThat(String.join("\n", outcome.reporter().warnings()))
          .contains(byKey, byPosition, clean);
      // Spark counts by the manifests, and skips files by their bounds.
      assertThat(
              lake.sql("SELECT count(*) FROM $.%s_cow".formatted(source.name())).get(0).getLong(0))
          .isEqualTo(12);
      assertThat(lake.sql("SELECT * FROM $.%s_cow WHERE id = 21".formatted(source.name())))
          .hasSize(1);

      source.deleteByKey(20).trySync(method);
      assertThat(Contents.ids(source.cow())).hasSize(11).doesNotContain(20L);
    }
  }

  @ParameterizedTest
  @CsvSource({"parquet, 2", "orc, 2", "avro, 2", "parquet, 3", "parquet, 1"})
  void filesThatClaimNoRowsAreMergedIntoTheSourceWithAllOfThem(String format, String version) {
    Source source = lake.create("t", "write.format.default", format, "format-version", version);
    append(source, Lie.NO_ROWS, 0, 6);
    append(source, Lie.NO_ROWS, 6, 12);

    assertThat(source.sync("--merge_small_files", "--compact_source").sourceCompacted()).isTrue();

    assertThat(Contents.ids(source.table())).hasSize(12).isEqualTo(Contents.ids(source.cow()));
    assertThat(source.table().currentSnapshot().operation()).isEqualTo("replace");
    assertThat(source.sync().status()).isEqualTo(UP_TO_DATE);
  }

  @ParameterizedTest
  @EnumSource
  void anEqualityDeleteAppliesWhateverItsEntrySays(Lie lie) {
    Source source = lake.create("t").append(0, 4);
    ForeignWriter foreign = new ForeignWriter(source.table());
    DeleteFile delete =
        foreign.equalityDelete(
            List.of(new TableWriter(source.table()).row(1L)), foreign.unpartitioned(), null, "id");
    foreign.commit(foreign.misreported(lie, delete));

    assertThat(source.trySync(REGISTER, "--verify").message()).contains(delete.location());
    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L, 3L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void aPositionDeleteOrVectorAppliesThoughItClaimsNoRows(String version) {
    Source source = lake.create("t", "format-version", version).append(0, 4);
    long appended = source.table().currentSnapshot().snapshotId();
    DeleteFile delete = Contents.files(source.deleteByPosition(1).table()).get(0).deletes().get(0);
    source.table().manageSnapshots().rollbackTo(appended).commit();
    ForeignWriter foreign = new ForeignWriter(source.table());
    source
        .table()
        .newRowDelta()
        .validateFromSnapshot(appended)
        .addDeletes(foreign.misreported(Lie.NO_ROWS, delete))
        .commit();

    assertThat(source.trySync(REGISTER, "--verify").message()).contains(delete.location());
    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L, 3L);
  }

  /** The second value is what Iceberg would make of bytes, but here it is text. */
  @ParameterizedTest
  @ValueSource(strings = {"north", "[B@1f"})
  void filesThatClaimNoRowsCountInAPartitionOfText(String name) {
    Source source = lake.create("t");
    source.table().updateSpec().addField("name").commit();
    long empty = appendNothing(source);
    lake.sql("INSERT INTO $.t SELECT id, '%s' FROM range(0, 3, 1, 1)".formatted(name));
    lake.sql("DELETE FROM $.t WHERE id = 1");
    FileScanTask files = Contents.files(source.table()).get(0);
    source.table().manageSnapshots().rollbackTo(empty).commit();
    source
        .table()
        .newRowDelta()
        .validateFromSnapshot(empty)
        .addRows(DataFiles.builder(files.spec()).copy(files.file()).withRecordCount(0).build())
        .addDeletes(
            FileMetadata.deleteFileBuilder(files.spec())
                .copy(files.deletes().get(0))
                .withRecordCount(0)
                .build())
        .commit();

    source.trySync(REGISTER);

    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L);
  }

  private static long appendNothing(Source source) {
    source.table().newAppend().commit();
    return source.table().currentSnapshot().snapshotId();
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "avro"})
  void wrongBoundsRuleOutNoDeleteInOtherFormats(String format) {
    Source source = lake.create("t", "write.format.default", format);
    append(source, Lie.NARROW_BOUNDS, 0, 3);

    source.deleteByKey(1).trySync(REGISTER);

    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L);
  }

  @Test
  void theBoundsOfAFileWithNoFieldIdsRuleOutNoDelete(@TempDir Path folder) throws IOException {
    SharedSpark.get()
        .sql("SELECT id, 'v' AS name FROM range(0, 3, 1, 1)")
        .write()
        .parquet(folder + "/files");
    Path file =
        Contents.onDisk(folder + "/files").stream()
            .filter(path -> path.toString().endsWith(".parquet"))
            .findFirst()
            .orElseThrow();
    Source source =
        lake.create(
            "t",
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(Lake.COLUMNS)));
    Map<Integer, ByteBuffer> elsewhere =
        Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), 99L));
    source
        .table()
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("file:" + file)
                .withFileSizeInBytes(Files.size(file))
                .withMetrics(new Metrics(3L, null, null, Map.of(1, 0L), null, elsewhere, elsewhere))
                .build())
        .commit();

    source.deleteByKey(1).trySync(REGISTER);

    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L);
  }

  @Test
  void aPositionDeleteWhoseBoundsNameOneFileReachesTheOthersThatItLists() {
    Source source =
        lake.create("t", "write.delete.granularity", "partition").append(0, 3).append(3, 6);
    long appended = source.table().currentSnapshot().snapshotId();
    lake.sql("DELETE FROM $.t WHERE id IN (1, 4)");
    DeleteFile delete = SpecReader.deleteFiles(source.table()).get(0);
    source.table().manageSnapshots().rollbackTo(appended).commit();
    Map<Integer, ByteBuffer> one =
        Map.of(
            MetadataColumns.DELETE_FILE_PATH.fieldId(),
            Conversions.toByteBuffer(
                Types.StringType.get(), Contents.locations(source.table()).get(0)));
    new ForeignWriter(source.table())
        .commit(
            FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .copy(delete)
                .withMetrics(new Metrics(2L, null, null, null, null, one, one))
                .build());

    assertThat(source.trySync(REGISTER, "--verify").message()).contains(delete.location());
    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L, 3L, 5L);
  }

  @Test
  void aPositionPastTheEndOfItsFileRemovesNothing() {
    Source source = lake.create("t").append(0, 3);
    new TableWriter(source.table()).deleteAt(Contents.files(source.table()).get(0), 1, 3, 1L << 40);

    assertThat(source.trySync(REGISTER, "--verify").rowCount()).isEqualTo(2);
  }

  private static String append(Source source, Lie lie, long from, long to) {
    TableWriter writer = new TableWriter(source.table());
    return new ForeignWriter(source.table())
        .append(lie, LongStream.range(from, to).mapToObj(id -> writer.row(id, "v" + id)).toList())
        .get(0);
  }
}
