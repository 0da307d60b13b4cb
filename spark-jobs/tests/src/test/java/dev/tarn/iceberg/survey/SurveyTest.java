package dev.tarn.iceberg.survey;

import static dev.tarn.contract.conversion.Deletes.POSITIONS;
import static dev.tarn.contract.conversion.Deletes.REWRITE;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.survey.SurveyResult.SurveyStatus.FAILED;
import static dev.tarn.contract.survey.SurveyResult.SurveyStatus.SKIPPED;
import static dev.tarn.contract.survey.SurveyResult.SurveyStatus.SURVEYED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.input.Sizes;
import dev.tarn.contract.survey.SurveyResult;
import dev.tarn.contract.survey.SurveyResult.DeleteFiles;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Lake.Outcome;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SurveyTest {
  private static final int FILES = 6;
  private static final int ROWS = 2000;
  private static final int TOLERANCE_PERCENT = 15;

  private final Lake lake = new Lake();
  private final Random random = new Random(1);

  enum Writes {
    APPENDS,
    SPARSE_POSITIONS,
    DENSE_POSITIONS,
    RECENT_UPSERTS,
    RANDOM_UPSERTS,
    HEAVY_UPSERTS
  }

  @ParameterizedTest
  @CsvSource({
    "JDBC, 2, APPENDS, REWRITE, nothing to rewrite",
    "JDBC, 2, SPARSE_POSITIONS, REWRITE, only 1 of 6 data files",
    "JDBC, 3, SPARSE_POSITIONS, REWRITE, only 1 of 6 data files",
    "JDBC, 2, DENSE_POSITIONS, REWRITE, may need no conversion",
    "JDBC, 2, RECENT_UPSERTS, REWRITE, REWRITE is cheap",
    "JDBC, 2, RANDOM_UPSERTS, POSITIONS, must support position deletes",
    "JDBC, 3, RANDOM_UPSERTS, VECTORS, Format 3 takes no POSITIONS",
    "JDBC, 2, HEAVY_UPSERTS, POSITIONS, 6 of 7 data files",
    "REST, 2, SPARSE_POSITIONS, REWRITE, REGISTER would save about",
    "HADOOP, 2, SPARSE_POSITIONS, REWRITE, REGISTER would save about",
    "VENDING, 2, SPARSE_POSITIONS, REWRITE, credentials",
    "VENDING, 3, RANDOM_UPSERTS, VECTORS, credentials"
  })
  void itsAdviceSyncsAndWritesAboutTheBytesThatItSaid(
      TestCatalog catalog, String format, Writes writes, Deletes deletes, String why) {
    Source source = new Lake(catalog).create("t", "format-version", format);
    write(source, writes);

    SurveyResult survey = survey(source);
    ConversionResult sync = source.sync(survey.method(), "--deletes", survey.deletes().name());

    assertThat(survey.method()).isEqualTo(MIRROR);
    assertThat(survey.deletes()).isEqualTo(deletes);
    assertThat(survey.reason()).contains(why);
    assertThat(survey.firstSyncBytes())
        .isCloseTo(sync.bytesWritten(), withinPercentage(TOLERANCE_PERCENT));
  }

  @Test
  void itsEstimateFollowsAListOfColumns() {
    Source source = lake.create("t");
    write(source, Writes.DENSE_POSITIONS);
    Function<String, SurveyResult> without =
        name ->
            lake.survey(
                    new SurveySpec(lake.catalogName, lake.schema, "t", List.of(), List.of(name)))
                .reporter()
                .results(SurveyResult.class)
                .get(0);

    SurveyResult survey = without.apply("name");

    assertThat(survey.firstSyncBytes())
        .isLessThan(survey(source).firstSyncBytes())
        .isCloseTo(
            source.trySync(MIRROR, "--exclude_columns=name").bytesWritten(),
            withinPercentage(TOLERANCE_PERCENT));
    assertThat(survey.reason()).contains("REGISTER is no choice");
    assertThat(without.apply("nmae").errorCode()).isEqualTo("BAD_OPTIONS");
  }

  @Test
  void saysWhatRegisterWouldSave() {
    Source source = lake.create("t");
    write(source, Writes.APPENDS);
    long saved =
        source.sync(MIRROR).bytesWritten()
            - source.trySync(REGISTER, "--cow_table=shared").bytesWritten();

    assertThat(survey(source).reason())
        .contains("REGISTER would save about " + Sizes.format(saved));
  }

  @Test
  void countsEachKindOfDeleteWithNoDataOrDeleteFileThereAndWritesNothing() throws IOException {
    Lake rest = new Lake(TestCatalog.REST);
    Source source = rest.create("t").append(0, 5).append(5, 10).append(10, 15).deleteByPosition(1);
    source.table().updateProperties().set("format-version", "3").commit();
    // The last file has the deleted key, but is newer than its delete.
    source.deleteByPosition(6).deleteByKey(7).deleteByKey(21).append(20, 25);
    long bytes = 0;
    for (Path file : Contents.onDisk(source.table().location() + "/data")) {
      bytes += Files.size(file);
      Files.delete(file);
    }
    List<Path> before = Contents.onDisk(source.table().location() + "/..");
    List<String> requests = new CopyOnWriteArrayList<>();
    Gate watching =
        (request, server) -> {
          requests.add(request.method());
          return server.get();
        };

    SurveyResult survey = rest.behind(watching, () -> survey(source));

    assertThat(survey.deleteFiles()).isEqualTo(new DeleteFiles(1, 2, 1));
    assertThat(survey)
        .extracting("formatVersion", "dataFiles", "filesTouched", "shareTouched")
        .containsExactly(3, 4L, 2L, 0.5);
    assertThat(survey.dataBytes()).isBetween(1L, bytes);
    assertThat(requests).containsOnly("GET");
    assertThat(Contents.onDisk(source.table().location() + "/..")).isEqualTo(before);
  }

  @Test
  void givesEachTableOfASchemaAResultAndGoesOnAfterAFailure() {
    lake.create("orders").append(0, 3).deleteByKey(1).sync();
    lake.create("empty");
    lake.create("future", "format-version", "4");
    lake.catalog.createTable(lake.identifier("plain"), Lake.COLUMNS);
    new Source(lake, "plain").append(0, 3);
    lake.sql("CREATE VIEW $.recent AS SELECT 1 AS one");

    Outcome outcome = lake.survey(new SurveySpec(lake.catalogName, lake.schema, null));

    assertThat(outcome.reporter().results(SurveyResult.class))
        .extracting("table", "status", "dataFiles", "method", "deletes", "errorCode")
        .containsExactlyInAnyOrder(
            tuple("orders", SURVEYED, 1L, MIRROR, POSITIONS, null),
            tuple("orders_cow", SKIPPED, null, null, null, null),
            tuple("empty", SURVEYED, 0L, MIRROR, REWRITE, null),
            tuple("future", FAILED, null, null, null, "UNSUPPORTED_TABLE"),
            tuple("plain", SURVEYED, 1L, null, null, null),
            tuple("recent", SKIPPED, null, null, null, null));
    assertThat(outcome.reporter().expectedTotal()).isEqualTo(6);
    assertThat(outcome.failure().error().code()).isEqualTo("TABLES_FAILED");
    assertThat(outcome.failure()).hasMessageStartingWith("1 of 6 tables failed. Cannot survey");
    assertThat(outcome.reporter().results(SurveyResult.class))
        .filteredOn(result -> result.upkeep() != null)
        .extracting("table", "upkeep")
        .containsExactly(tuple("orders", POSITIONS));
    assertThat(survey(new Source(lake, "plain").append(3, 6)).reason())
        .endsWith("Upkeep would merge its small files.");
    assertThat(survey(new Source(lake, "plain")).reason()).startsWith("It is not merge-on-read");
    assertThat(survey(new Source(lake, "recent")).reason()).isEqualTo("It is a view.");
  }

  @Test
  void passesOverAListedTableThatDoesNotLoadAsIcebergs() {
    Lake rest = new Lake(TestCatalog.REST);
    rest.create("csv");
    Gate gate =
        (request, server) ->
            request.uri().contains("/tables/csv")
                ? Gate.Reply.error(404, "NoSuchTableException", "Not an Iceberg table")
                : server.get();

    Outcome outcome =
        rest.behind(gate, () -> rest.survey(new SurveySpec(rest.catalogName, rest.schema, null)));

    assertThat(outcome.reporter().results(SurveyResult.class))
        .extracting("status", "reason")
        .containsExactly(tuple(SKIPPED, "It is not an Iceberg table."));
  }

  @Test
  void aTableThatNessieServesNeedsAMirror() {
    SurveyResult survey = survey(lake.create("t", "nessie.catalog.content-id", "1"));

    assertThat(survey.method()).isEqualTo(MIRROR);
    assertThat(survey.reason()).contains("Nessie");
  }

  /** Held against each other one by one, these would take 900 million comparisons. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(120)
  void tellsExactlyWhichOfManyFilesManyDeletesMayTouch(boolean everyDeleteTouchesAll) {
    int count = 30_000;
    Source source = lake.create("t");
    Table table = source.table();
    AppendFiles append = table.newFastAppend();
    RowDelta delta = table.newRowDelta();
    for (long i = 0; i < count; i++) {
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath(table.location() + "/data/" + i + ".parquet")
              .withFileSizeInBytes(1000)
              .withMetrics(idsFrom(10 * i, 10 * i + 4))
              .build());
      // One in three falls into a file, and the others between two.
      long key = 10 * i + (i % 3 == 0 ? 2 : 7);
      delta.addDeletes(
          FileMetadata.deleteFileBuilder(table.spec())
              .ofEqualityDeletes(1)
              .withPath(table.location() + "/data/" + i + "-deletes.parquet")
              .withFileSizeInBytes(100)
              .withMetrics(everyDeleteTouchesAll ? idsFrom(0, 10L * count) : idsFrom(key, key))
              .build());
    }
    append.commit();
    delta.commit();

    assertThat(survey(source).filesTouched()).isEqualTo(everyDeleteTouchesAll ? count : count / 3);
  }

  private static Metrics idsFrom(long lowest, long highest) {
    return new Metrics(5L, null, null, Map.of(1, 0L), null, bound(lowest), bound(highest));
  }

  private static Map<Integer, ByteBuffer> bound(long id) {
    return Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id));
  }

  private static SurveyResult survey(Source source) {
    Lake in = source.lake();
    Outcome outcome = in.survey(new SurveySpec(in.catalogName, in.schema, source.name()));
    assertThat(outcome.failure()).isNull();
    return outcome.reporter().results(SurveyResult.class).get(0);
  }

  private void write(Source source, Writes writes) {
    TableWriter writer = new TableWriter(source.table());
    for (long from = 0; from < FILES * ROWS; from += ROWS) {
      writer.append(rows(writer, LongStream.range(from, from + ROWS)));
    }
    switch (writes) {
      case APPENDS -> {}
      case SPARSE_POSITIONS -> source.deleteByPosition(1).deleteByPosition(7);
      case DENSE_POSITIONS ->
          Contents.files(source.table())
              .forEach(file -> writer.deleteAt(file, LongStream.range(0, ROWS / 2).toArray()));
      case RECENT_UPSERTS -> upsert(writer, 3, 100, (FILES - 1) * ROWS);
      case RANDOM_UPSERTS -> upsert(writer, 3, 200, 0);
      case HEAVY_UPSERTS -> upsert(writer, 1, FILES * ROWS / 2, 0);
    }
  }

  private void upsert(TableWriter writer, int commits, int keys, long lowest) {
    for (int i = 0; i < commits; i++) {
      writer.upsert("id", rows(writer, random.longs(lowest, FILES * ROWS).distinct().limit(keys)));
    }
  }

  private List<Record> rows(TableWriter writer, LongStream ids) {
    return ids.boxed().toList().stream()
        .map(id -> writer.row(id, Long.toHexString(random.nextLong())))
        .toList();
  }
}
