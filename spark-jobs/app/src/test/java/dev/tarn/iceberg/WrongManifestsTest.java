package dev.tarn.iceberg;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.ForeignWriter.Lie;
import dev.tarn.samples.TableWriter;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.junit.jupiter.api.Test;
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
