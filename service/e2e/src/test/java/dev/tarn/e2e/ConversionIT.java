package dev.tarn.e2e;

import static dev.tarn.e2e.Lake.request;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.DropRequest;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.PairOption;
import dev.tarn.client.model.PastSync;
import dev.tarn.client.model.SyncInput;
import dev.tarn.client.model.SyncStatus;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** From HTTP through the embedded Postgres and a launched driver to the tables. */
class ConversionIT {
  private final TarnProcess tarn = SharedTarn.TARN;
  private final Lake lake = SharedTarn.LAKE;

  @ParameterizedTest
  @EnumSource
  void aTableIsConvertedWithoutCopyingCleanFilesAndThenIsUpToDate(Lake.Delete kind)
      throws Exception {
    String name = kind.name().toLowerCase(Locale.ROOT);
    Table source = lake.create("kinds", name, kind);
    List<String> clean = Lake.dataFiles(source, task -> task.deletes().isEmpty());

    ConversionResult first =
        tarn.success(submit(request("kinds", name).method(Method.REGISTER))).get(0);

    lake.assertConverted("kinds", name);
    Table cow = lake.load("kinds", name + "_cow");
    assertThat(Lake.rows(cow)).hasSize(Lake.LIVE_ROWS);
    assertThat(clean).hasSize(2);
    assertThat(Lake.dataFiles(cow, task -> true)).hasSize(3).containsAll(clean);
    assertThat(first)
        .extracting(
            ConversionResult::getStatus,
            ConversionResult::getFilesReused,
            ConversionResult::getFilesRewritten,
            ConversionResult::getSourceSnapshotId)
        .containsExactly(
            SyncStatus.SYNCED, 2L, 1L, String.valueOf(source.currentSnapshot().snapshotId()));

    List<String> before = List.of(metadata("kinds", name), metadata("kinds", name + "_cow"));
    assertThat(tarn.success(submit(request("kinds", name))).get(0).getStatus())
        .isEqualTo(SyncStatus.UP_TO_DATE);
    assertThat(List.of(metadata("kinds", name), metadata("kinds", name + "_cow")))
        .isEqualTo(before);
  }

  @Test
  void aWarmDriverSeesLaterWrites() throws Exception {
    Table source = lake.create("later", "t", Lake.Delete.EQUALITY);
    Job first = submit(request("later", "t"));
    tarn.success(first);

    source.refresh();
    new TableWriter(source).deleteByKey("id", List.of(25L));
    Job second = submit(request("later", "t"));

    assertThat(tarn.success(second).get(0).getRowCount()).isEqualTo(Lake.LIVE_ROWS - 1);
    lake.assertConverted("later", "t");
    assertThat(tarn.processOf(second)).isEqualTo(tarn.processOf(first));
  }

  @Test
  void whatIsMissingFailsAloneAndARerunTakesItUp() throws Exception {
    lake.create("partly", "good", Lake.Delete.POSITION);
    ConversionRequest request =
        new ConversionRequest()
            .syncs(new ArrayList<>(request("partly", "good", "late").getSyncs()))
            .addSyncsItem(new SyncInput().catalog("nowhere").schema("partly").morTable("t"))
            .addSyncsItem(new SyncInput().catalog("lake").schema("nothing"));

    Job job = tarn.awaitEnd(submit(request));

    assertThat(job.getState()).isEqualTo(JobState.FAILED);
    assertThat(job.getAttempts()).hasSize(1);
    assertThat(job.getProgress().getCounts()).isEqualTo(Map.of("SYNCED", 1, "FAILED", 3));
    assertThat(tarn.results(job))
        .filteredOn(result -> result.getStatus() == SyncStatus.FAILED)
        .allSatisfy(
            result ->
                assertThat(result.getMessage())
                    .startsWith("Cannot ")
                    .doesNotContain("Exception", "\tat "))
        .extracting(ConversionResult::getErrorCode)
        .containsExactlyInAnyOrder("CATALOG_NOT_FOUND", "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND");
    lake.assertConverted("partly", "good");

    lake.create("partly", "late", Lake.Delete.POSITION);
    Job rerun = tarn.awaitEnd(tarn.api.jobs().rerunJob(job.getId(), null));
    assertThat(rerun.getProgress().getCounts()).isEqualTo(Map.of("SYNCED", 1, "FAILED", 2));
    lake.assertConverted("partly", "late");
  }

  @Test
  void watsonxPayloadsRunInAllFourModes() throws Exception {
    Stream.of("one", "two", "three", "four")
        .forEach(name -> lake.create("wx", name, Lake.Delete.POSITION));
    lake.create("wx_batch", "five", Lake.Delete.VECTOR);
    Path output = tarn.home.resolve("data/results");
    Path batch =
        Files.write(
            tarn.home.resolve("data/batch.json"),
            "{\r\n \"Syncs\": [{\"catalog\": \"lake\", \"schema\": \" wx_batch\", \"MorTable\": \"five \",},],\r\n}"
                .getBytes(UTF_16));

    assertThat(
            watsonx(
                "RegisterCowTable",
                "--catalog",
                "lake",
                "--database",
                "wx",
                "--mor-table",
                "one",
                "--cow-table",
                "one_cow"))
        .containsExactly("one SYNCED");
    assertThat(
            watsonx(
                "RegisterCowTable",
                "--catalog",
                "lake",
                "--schema",
                "wx",
                "--mor_table",
                "two,three",
                "--parallelism",
                "2",
                "--output_path",
                output.toString()))
        .containsExactly("three SYNCED", "two SYNCED");
    assertThat(watsonx("RegisterCowTable", "--catalog", "lake", "--schema", "wx"))
        .contains("four SYNCED", "one UP_TO_DATE", "one_cow SKIPPED")
        .hasSize(7);
    assertThat(
            watsonx(
                "RegisterCowTable",
                "--sync_json",
                batch.toString(),
                "--output_path",
                output.toString()))
        .containsExactly("five SYNCED");

    Stream.of("one", "two", "three", "four").forEach(name -> lake.assertConverted("wx", name));
    lake.assertConverted("wx_batch", "five");
    assertThat(column(output, "cow_table"))
        .containsExactlyInAnyOrder("two_cow", "three_cow", "five_cow");
  }

  @Test
  void theCdcMethodRunsNativelyAndByItsClassName() throws Exception {
    Table source = lake.create("cdc", "t", Lake.Delete.EQUALITY);
    assertThat(
            watsonx(
                "CDCSync",
                "--catalog",
                "lake",
                "--database",
                "cdc",
                "--mor-table",
                "t",
                "--cow-table",
                "t_cow",
                "--primary-key",
                "id"))
        .containsExactly("t SYNCED");

    TableWriter writer = new TableWriter(source);
    writer.upsert("id", List.of(writer.row(5L, "changed"), writer.row(99L, "new")));
    ConversionRequest request = request("cdc", "t").method(Method.CDC);
    request.getSyncs().get(0).addPrimaryKeyItem("id");
    Job job = submit(request);

    assertThat(tarn.success(job).get(0).getRowsUpserted()).isEqualTo(2);
    assertThat(tarn.now(job).getWarnings()).singleElement().asString().contains("deprecated");
    lake.assertConverted("cdc", "t");
  }

  @Test
  void aBrokenBatchFileFailsTheJobWithItsLineAndColumn() throws Exception {
    Path batch =
        Files.writeString(
            tarn.home.resolve("data/broken.json"), "{\"syncs\": [\n  {\"catalog\" \"lake\"}]}");

    Job job = tarn.awaitEnd(submit(new ConversionRequest().syncJson(batch.toString())));

    assertThat(job.getState()).isEqualTo(JobState.FAILED);
    assertThat(job.getError().getMessage()).contains("broken.json", "line 2, column 14");
  }

  @Test
  void aSchemaJobFailsAPairWithItsOwnNameOnceItsSourceIsGone() throws Exception {
    lake.create("lost", "events", Lake.Delete.POSITION);
    SyncInput entry = new SyncInput().catalog("lake").schema("lost");
    tarn.success(
        submit(
            new ConversionRequest().addSyncsItem(entry.morTable("events").cowTable("events_bi"))));
    lake.drop("lost", "events");

    Job job =
        tarn.awaitEnd(
            submit(new ConversionRequest().addSyncsItem(entry.morTable(null).cowTable(null))));

    ConvertedTable pair = pairsOf("lost").get(0);
    assertThat(pair.getHealth()).hasToString("FAILING");
    assertThat(pair.getLastJobId()).isEqualTo(job.getId());
    assertThat(tarn.results(job))
        .filteredOn(result -> result.getStatus() == SyncStatus.FAILED)
        .extracting(ConversionResult::getCowTable, ConversionResult::getErrorCode)
        .containsExactly(tuple("events_bi", "TABLE_NOT_FOUND"));
    tarn.call("DELETE", "/api/v1/conversions/tables/" + pair.getId(), "");
  }

  private List<ConvertedTable> pairsOf(String schema) throws Exception {
    return tarn.api
        .conversions()
        .listConvertedTables(null, "lake", schema, null, null, null, null, null, null, null)
        .getItems();
  }

  @Test
  void aPairIsListedUntilItIsDroppedAndADryRunLeavesNoTrace() throws Exception {
    lake.create("pairs", "t", Lake.Delete.POSITION);
    assertThat(tarn.success(submit(request("pairs", "t").dryRun(true))).get(0).getStatus())
        .isEqualTo(SyncStatus.PLANNED);
    assertThat(pairsOf("pairs")).isEmpty();

    ConversionResult synced =
        tarn.success(
                submit(request("pairs", "t").method(Method.REGISTER).retain("7d").retainCount(3)))
            .get(0);
    tarn.success(submit(request("pairs", "t").addResetItem(PairOption.RETAIN_COUNT)));
    assertThat(pairsOf("pairs"))
        .singleElement()
        .satisfies(
            pair -> {
              assertThat(pair.getSourceSnapshotId()).isEqualTo(synced.getSourceSnapshotId());
              assertThat(pair.getOldestPinAt()).isNotNull();
              assertThat(pair)
                  .extracting("method", "retain", "retainCount")
                  .containsExactly(Method.REGISTER, "7d", null);
              assertThat(tarn.api.conversions().listPastSyncs(pair.getId(), null, null).getItems())
                  .extracting(PastSync::getStatus)
                  .containsExactly(SyncStatus.UP_TO_DATE, SyncStatus.SYNCED);
            });
    DropRequest request =
        new DropRequest().catalog("lake").schema("pairs").cowTable("t_cow").conf(SharedTarn.CONF);
    Job drop = tarn.api.conversions().dropConversion(request, null);

    assertThat(tarn.success(drop).get(0).getStatus()).isEqualTo(SyncStatus.DROPPED);
    assertThat(lake.exists("pairs", "t_cow")).isFalse();
    assertThat(lake.load("pairs", "t").refs()).containsOnlyKeys("main");
    assertThat(Lake.rows(lake.load("pairs", "t"))).hasSize(Lake.LIVE_ROWS);
    assertThat(pairsOf("pairs")).isEmpty();
    Job mistyped =
        tarn.awaitEnd(tarn.api.conversions().dropConversion(request.cowTable("t_cwo"), null));
    assertThat(mistyped.getError().getMessage())
        .contains("Cannot drop lake.pairs.t_cwo: there is no such Iceberg table or pair");
  }

  @Test
  void plainSparkSubmitRunsTheSameJobs() throws Exception {
    lake.create("plain", "t", Lake.Delete.VECTOR);

    assertThat(
            sparkSubmit(
                1,
                "RegisterCowTable",
                "--catalog",
                "lake",
                "--database",
                "plain",
                "--mor_table",
                "t,absent"))
        .contains("\"SYNCED\"", "TABLE_NOT_FOUND");
    assertThat(
            sparkSubmit(
                0,
                "CDCSync",
                "--catalog=lake",
                "--schema=plain",
                "--mor-table=t",
                "--cow-table=mirror",
                "--primary-key=id"))
        .contains("\"SYNCED\"");
    assertThat(sparkSubmit(2, "RegisterCowTable", "--catalogue", "lake"))
        .contains("did you mean --catalog?");

    lake.assertConverted("plain", "t");
    lake.assertConverted("plain", "t", "mirror");
  }

  private Job submit(ConversionRequest request) throws Exception {
    return tarn.submit(request.conf(SharedTarn.CONF));
  }

  /** Returns each table with its status. */
  private List<String> watsonx(String mainClass, String... arguments) throws Exception {
    return tarn.results(SharedTarn.watsonx("com.ibm.iceberg.apps." + mainClass, arguments)).stream()
        .map(result -> result.getMorTable() + " " + result.getStatus())
        .sorted()
        .toList();
  }

  private static String sparkSubmit(int status, String mainClass, String... arguments)
      throws Exception {
    Command ended = Command.run(Map.of(), SharedTarn.sparkSubmit(mainClass, arguments));
    return ended.expect(status) + ended.err();
  }

  private String metadata(String schema, String table) {
    return ((HasTableOperations) lake.load(schema, table))
        .operations()
        .current()
        .metadataFileLocation();
  }

  private static List<String> column(Path folder, String name) throws IOException {
    List<String> values = new ArrayList<>();
    try (ParquetReader<Group> reader =
        ParquetReader.builder(
                new GroupReadSupport(), new org.apache.hadoop.fs.Path(folder.toString()))
            .build()) {
      for (Group row = reader.read(); row != null; row = reader.read()) {
        values.add(row.getString(name, 0));
      }
    }
    return values;
  }
}
