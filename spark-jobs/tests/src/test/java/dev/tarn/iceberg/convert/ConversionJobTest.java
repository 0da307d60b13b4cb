package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.FAILED;
import static dev.tarn.contract.conversion.SyncStatus.SKIPPED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static dev.tarn.iceberg.testing.Batch.entry;
import static dev.tarn.testing.QuickLocalFileSystem.unreachable;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.ConversionUpdate.NewPair;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.driver.JobContext;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.testing.Batch;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Lake.Outcome;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.samples.DemoTables;
import dev.tarn.samples.Ports;
import dev.tarn.testing.RecordingReporter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ConversionJobTest {
  private final Lake lake = new Lake();
  @TempDir private Path folder;

  @Test
  void convertsTheDemoSchemaAndCopiesOnlyFilesThatLoseRows() {
    DemoTables.create(SharedSpark.get(), lake.catalogName, lake.schema.toString());

    Outcome outcome = lake.convert(REGISTER, "--verify");

    assertThat(outcome.failure()).isNull();
    assertThat(outcome.reporter().expectedTotal()).isEqualTo(4);
    assertThat(outcome.results())
        .extracting("morTable", "status", "rowCount", "filesReused", "filesRewritten")
        .containsExactlyInAnyOrder(
            tuple("orders", SYNCED, 585L, 4L, 2L),
            tuple("customers", SYNCED, 197L, 2L, 1L),
            tuple("events", SYNCED, 290L, 2L, 1L),
            tuple("regions", SKIPPED, null, null, null));
    for (String table : List.of("orders", "customers", "events")) {
      new Source(lake, table).assertCowMatches();
      new Source(lake, table).assertCowMatchesInSpark("*");
    }
    new Source(lake, "events")
        .assertCowMatchesInSpark("id, _row_id, _last_updated_sequence_number");

    Outcome again = lake.convert(REGISTER);
    assertThat(again.of("orders").status()).isEqualTo(UP_TO_DATE);
    assertThat(again.of("orders_cow").message()).isEqualTo("It is a CoW table that Tarn made.");

    DemoTables.create(SharedSpark.get(), lake.catalogName, lake.schema.toString());
    assertThat(lake.catalog.listTables(lake.identifier("any").namespace())).hasSize(4);
  }

  @Test
  void schemaModeSaysWhyItPassesOverATable() {
    String[] copyOnWrite = {
      "write.delete.mode", "copy-on-write",
      "write.update.mode", "copy-on-write",
      "write.merge.mode", "copy-on-write"
    };
    lake.create("tmp_1");
    lake.create("plain", copyOnWrite);
    Source empty = lake.create("wanted", copyOnWrite);
    lake.create("holds_deletes", copyOnWrite).append(0, 3).deleteByKey(1);
    lake.create("converted_before", copyOnWrite).append(0, 3).sync();
    lake.create("upserts", copyOnWrite)
        .table()
        .updateProperties()
        .set("write.upsert.enabled", "true")
        .commit();
    lake.sql("CREATE VIEW $.recent AS SELECT 1 AS one");

    Outcome outcome =
        lake.convert(REGISTER, "--exclude", "TMP_*", "--include", "WANT*,tmp_1,recent,*_cow");

    assertThat(outcome.of("tmp_1").message()).isEqualTo("It is excluded by 'TMP_*'.");
    assertThat(outcome.of("plain").message())
        .startsWith("It is not merge-on-read")
        .endsWith("name it in include.");
    assertThat(outcome.of("wanted").status()).isEqualTo(SYNCED);
    empty.assertCowMatches();
    assertThat(outcome.of("converted_before_cow").status()).isEqualTo(SKIPPED);
    assertThat(outcome.of("recent").message()).isEqualTo("It is a view.");
    assertThat(outcome.of("holds_deletes").status()).isEqualTo(SYNCED);
    assertThat(outcome.of("upserts").status()).isEqualTo(SYNCED);
    assertThat(outcome.of("converted_before").status()).isEqualTo(UP_TO_DATE);
  }

  @Test
  void aSchemasTablesAreJudgedOnItsBranch() {
    for (String name : List.of("deletes_on_main", "deletes_on_branch")) {
      Source table =
          lake.create(
                  name,
                  "write.delete.mode",
                  "copy-on-write",
                  "write.update.mode",
                  "copy-on-write",
                  "write.merge.mode",
                  "copy-on-write")
              .append(0, 3);
      long clean = table.table().currentSnapshot().snapshotId();
      table.deleteByKey(1);
      if (name.endsWith("main")) {
        table.table().manageSnapshots().createBranch("staging", clean).commit();
      } else {
        table.table().manageSnapshots().createBranch("staging").commit();
        table.table().manageSnapshots().rollbackTo(clean).commit();
      }
    }
    lake.create("no_branch").append(0, 3);

    Outcome outcome = lake.convert(Method.MIRROR, "--branch=staging", "--include=no_*");

    assertThat(outcome.of("deletes_on_main").message()).startsWith("It is not merge-on-read");
    assertThat(outcome.of("no_branch").message()).isEqualTo("It has no branch 'staging'.");
    assertThat(Contents.ids(lake.load("deletes_on_branch_cow"))).containsExactlyInAnyOrder(0L, 2L);
    assertThat(outcome.failure()).isNull();
  }

  @Test
  void aColumnThatNoTableOfASchemasEntryHasPublishesNothing() {
    lake.create("a").append(0, 3);
    lake.create("b").table().updateSchema().addColumn("ssn", Types.StringType.get()).commit();

    lake.create("tmp").table().updateSchema().addColumn("snn", Types.StringType.get()).commit();
    ConversionSpec mistyped = lake.spec(null, "--exclude_columns=name,snn", "--exclude=tmp");

    for (ConversionSpec spec : List.of(mistyped, narrowed(mistyped, "a"))) {
      assertThat(lake.convert(spec).results())
          .filteredOn(result -> result.status() != SKIPPED)
          .isNotEmpty()
          .allMatch(
              result ->
                  "BAD_OPTIONS".equals(result.errorCode())
                      && result
                          .message()
                          .endsWith("has the column 'snn', which excludeColumns names."));
    }
    assertThat(lake.catalog.listTables(lake.identifier("any").namespace())).hasSize(3);

    ConversionSpec right = narrowed(lake.spec(null, "--exclude_columns=ssn"), "a");
    assertThat(lake.convert(right).of("a").status()).isEqualTo(SYNCED);
    lake.catalog.dropTable(lake.identifier("b"));
    assertThat(lake.convert(right).of("a").status()).isEqualTo(UP_TO_DATE);
  }

  /** As following does it. */
  private static ConversionSpec narrowed(ConversionSpec whole, String table) {
    return whole.narrowedTo(List.of(whole.syncs().get(0).forTable(table)), null);
  }

  @Test
  void aSchemaJobFailsEachKnownPairThatItCanNoLongerSync() {
    lake.create("kept");
    lake.sql("CREATE VIEW $.viewed AS SELECT 1 AS one");
    ConversionSpec spec =
        lake.spec(null, "--exclude", "tmp_*", "--dry_run")
            .withKnownPairs(
                List.of(
                    known("events", "events_bi"),
                    known("orders", "orders_cow"),
                    known("viewed", "viewed_cow"),
                    known("kept", "kept_bi"),
                    known("tmp_1", "tmp_1_cow")));

    Outcome outcome = lake.convert(spec);

    assertThat(outcome.results())
        .extracting("cowTable", "status", "errorCode")
        .containsExactlyInAnyOrder(
            tuple("events_bi", FAILED, "TABLE_NOT_FOUND"),
            tuple("orders_cow", FAILED, "TABLE_NOT_FOUND"),
            tuple("viewed_cow", FAILED, "SOURCE_SKIPPED"),
            tuple("kept_cow", SyncStatus.PLANNED, null));
    assertThat(outcome.reporter().expectedTotal()).isEqualTo(4);
    assertThat(outcome.failure()).hasMessageContaining("3 of 4 tables failed");
    assertThat(outcome.reporter().fed(NewPair.class)).isEmpty();
  }

  @Test
  void aSchemaThatIsGoneFailsEachOfItsKnownPairs() {
    ((SupportsNamespaces) lake.catalog).dropNamespace(lake.identifier("any").namespace());

    Outcome outcome =
        lake.convert(
            lake.spec(null)
                .withKnownPairs(
                    List.of(known("events", "events_bi"), known("orders", "orders_cow"))));

    assertThat(outcome.results())
        .extracting("cowTable")
        .containsExactly(null, "events_bi", "orders_cow");
    assertThat(outcome.results()).extracting("errorCode").containsOnly("SCHEMA_NOT_FOUND");
  }

  @Test
  void theServiceHasANewPairBeforeItsSourceIsPinnedOrItsTablePublished() {
    lake.create("old").append(0, 3);
    lake.create("fresh").append(0, 3);
    List<String> atFlush = new CopyOnWriteArrayList<>();
    RecordingReporter reporter =
        new RecordingReporter() {
          @Override
          public void flush() {
            atFlush.add(
                "fed %s, refs %s, exists %s"
                    .formatted(
                        fed(NewPair.class).size(),
                        lake.load("fresh").refs().keySet(),
                        lake.catalog.tableExists(lake.identifier("fresh_cow"))));
          }
        };

    ConversionJob.run(
        new JobContext("job-1", SharedSpark.get(), AllowedRoots.ANY, reporter),
        lake.spec(REGISTER).withKnownPairs(List.of(known("old", "old_cow"))));

    assertThat(atFlush).containsExactly("fed 1, refs [main], exists false");
    assertThat(reporter.fed(NewPair.class))
        .containsExactly(new NewPair(known("fresh", "fresh_cow")));
    assertThat(reporter.results(ConversionResult.class))
        .extracting("status")
        .containsExactly(SYNCED, SYNCED);
  }

  private KnownPair known(String source, String cowTable) {
    return new KnownPair(lake.name(source), lake.name(cowTable));
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void anExcludeWithADozenStarsAnswersForALongName() {
    String name = "a".repeat(120);
    lake.create(name);
    lake.create(name + "b");

    Outcome outcome = lake.convert(REGISTER, "--exclude", "*a".repeat(11) + "*b", "--dry_run");

    assertThat(outcome.of(name).status()).isEqualTo(SyncStatus.PLANNED);
    assertThat(outcome.of(name + "b").status()).isEqualTo(SKIPPED);
  }

  @Test
  void aMissingCatalogSchemaOrTableFailsOnlyItsEntry() throws IOException {
    Source good = lake.create("good").append(0, 3);
    String batch =
        """
        {"syncs": [
          {"catalog": "nowhere", "schema": "$s", "morTable": "a"},
          {"catalog": "spark_catalog", "schema": "$s", "morTable": "b"},
          {"catalog": "$c", "schema": "absent", "morTable": "c"},
          {"catalog": "$c", "schema": "absent_too"},
          {"catalog": "$c", "schema": "$s", "morTable": "d"},
          {"catalog": "$c", "schema": "$s", "morTable": "good", "cowSchema": "absent"},
          {"Catalog": "$c", "schema": "$s", "morTable": " good "},
        ]}
        """;
    Path output = folder.resolve("results");

    Outcome outcome = runText(batch, "--output_path=" + output);

    good.assertCowMatches();
    assertThat(outcome.results())
        .extracting("morTable", "errorCode")
        .containsExactlyInAnyOrder(
            tuple("a", "CATALOG_NOT_FOUND"),
            tuple("b", "CATALOG_NOT_FOUND"),
            tuple("c", "SCHEMA_NOT_FOUND"),
            tuple(null, "SCHEMA_NOT_FOUND"),
            tuple("d", "TABLE_NOT_FOUND"),
            tuple("good", "SCHEMA_NOT_FOUND"),
            tuple("good", null));
    assertThat(outcome.of("d").message())
        .isEqualTo("Cannot sync %1$s: there is no Iceberg table %1$s.".formatted(lake.name("d")));
    assertThat(outcome.failure().error().code()).isEqualTo("TABLES_FAILED");
    assertThat(outcome.failure().error().retryable()).isFalse();
    assertThat(outcome.failure()).hasMessageStartingWith("6 of 7 tables failed. Cannot list");
    assertThat(SharedSpark.get().read().parquet(output.toString()).count()).isEqualTo(7);
  }

  @Test
  void aTablesFailureDoesNotRepeatAJobThatACommitCaused() {
    lake.create("a").append(0, 3);
    String files = ".*/" + lake.schema + "/a/data/.*";
    ConversionSpec spec = lake.spec(Method.MIRROR, "--mor_table", "a");
    ConversionSpec following =
        spec.narrowedTo(spec.syncs(), new ConversionSpec.Following(Duration.ofMinutes(1)));

    Outcome asked = unreachable(files, () -> lake.convert(spec));
    Outcome caused = unreachable(files, () -> lake.convert(following));

    assertThat(asked.failure().error().retryable()).isTrue();
    assertThat(caused.failure().error().retryable()).isFalse();
  }

  @Test
  void eachRunAddsAParquetFileOfItsResults() {
    lake.create("a").append(0, 3).deleteByPosition(1);
    lake.create("b").append(0, 5);
    String[] flags = {
      "--mor_table", "a,b", "--parallelism", "2", "--output_path", folder.toString()
    };

    ConversionResult first = lake.convert(REGISTER, flags).of("a");
    lake.convert(REGISTER, flags);

    Dataset<Row> results = SharedSpark.get().read().parquet(folder.toString());
    assertThat(results.inputFiles()).hasSize(2);
    assertThat(results.count()).isEqualTo(4);
    Row row = results.where("mor_table = 'a' AND status = 'SYNCED'").first();
    assertThat(row.<String>getAs("job_id")).isEqualTo("job-1");
    assertThat(row.<Long>getAs("row_count")).isEqualTo(2);
    assertThat(row.<String>getAs("source_snapshot_id")).isEqualTo(first.sourceSnapshotId());
    assertThat(row.getTimestamp(row.fieldIndex("started_at")).toInstant())
        .isEqualTo(first.startedAt());
  }

  @Test
  void theColumnsOfEarlierResultFilesKeepTheirPlaces() {
    lake.create("a");

    lake.convert(REGISTER, "--output_path", folder.toString());

    assertThat(String.join(" ", SharedSpark.get().read().parquet(folder.toString()).columns()))
        .isEqualTo(
            "job_id catalog schema mor_table cow_schema cow_table method status source_snapshot_id"
                + " cow_snapshot_id metadata_location files_reused files_rewritten bytes_written extra_bytes"
                + " delete_files_applied source_compacted row_count rows_upserted rows_deleted oldest_pin_at"
                + " started_at duration_ms error_code message cow_catalog deletes retained_bytes"
                + " rewrite_above retain retain_count merge_small_files primary_key leftovers"
                + " source_version lag_seconds columns exclude_columns branch tags");
  }

  @Test
  void anOutputPathThatCannotBeWrittenFailsTheJobAfterTheSyncs() throws IOException {
    Source source = lake.create("a").append(0, 3);
    Path file = Files.createFile(folder.resolve("file"));

    Outcome outcome = lake.convert(REGISTER, "--output_path", file.toString());

    source.assertCowMatches();
    assertThat(outcome.failure()).hasMessageStartingWith("Cannot write the results to " + file);
  }

  @Test
  void aBrokenOrMissingBatchFileFailsTheJobForGood() throws IOException {
    Outcome broken = runText("{\"syncs\": [\n  {\"catalog\" \"lake\"}]}");
    Outcome missing = Lake.run(Batch.spec(folder.resolve("none.json")));

    assertThat(broken.failure()).hasMessageContainingAll("batch.json", "line 2", "column");
    assertThat(missing.failure()).hasMessageContainingAll("none.json", "no such file");
    assertThat(broken.failure().error().retryable()).isFalse();
    assertThat(missing.failure().error().retryable()).isFalse();
  }

  @Test
  void collisionsThatOnlyTheExpandedSchemaShowsAreRefused() throws IOException {
    lake.create("a");
    lake.create("a_cow");
    lake.create("b");
    lake.create("c");

    Outcome outcome =
        runBatch(entry(lake).exclude("c"), entry(lake).morTable("c").cowTable("b_cow"));

    assertThat(outcome.results())
        .filteredOn("status", FAILED)
        .extracting("morTable", "errorCode")
        .containsExactlyInAnyOrder(tuple("a", "TARGET_COLLISION"), tuple("b", "TARGET_COLLISION"));
    assertThat(lake.load("b_cow").properties()).containsEntry("tarn.source-table", "c");
    assertThat(outcome.reporter().expectedTotal()).isEqualTo(outcome.results().size());
  }

  @Test
  void aCatalogThatDoesNotAnswerFailsTheJobForARetry() throws IOException {
    int closedPort = Ports.claim();
    String setting = "spark.sql.catalog.down";
    SharedSpark.get().conf().set(setting, "org.apache.iceberg.spark.SparkCatalog");
    SharedSpark.get().conf().set(setting + ".type", "jdbc");
    SharedSpark.get().conf().set(setting + ".warehouse", folder.toString());
    SharedSpark.get()
        .conf()
        .set(setting + ".uri", "jdbc:postgresql://127.0.0.1:" + closedPort + "/x");

    Outcome outcome = runBatch(entry(lake).catalog("down").morTable("t"));

    assertThat(outcome.of("t").errorCode()).isEqualTo("UNAVAILABLE");
    assertThat(outcome.failure().error().retryable()).isTrue();
  }

  @Test
  void aBatchFileNamesAnotherCatalogOnlyForMirror() throws IOException {
    Outcome outcome = runBatch(entry(lake).cowCatalog("other").method(CDC));

    assertThat(outcome.failure()).hasMessageContainingAll("syncs[0].cowCatalog", "MIRROR");
  }

  @Test
  void aCatalogsSettingsMayReferToEachOtherAndToSystemProperties() {
    String setting = "spark.sql.catalog.referring";
    SharedSpark.get().conf().set(setting, "org.apache.iceberg.spark.SparkCatalog");
    SharedSpark.get().conf().set(setting + ".type", "hadoop");
    SharedSpark.get().conf().set(setting + ".root", folder.toString());
    SharedSpark.get().conf().set(setting + ".warehouse", "${root}${system:file.separator}lake");
    new HadoopTables().create(Lake.COLUMNS, folder + "/lake/s/t");

    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      assertThat(catalogs.get("referring").tables(Namespace.parse("s"))).containsExactly("t");
    }
  }

  @Test
  void cdcJobsWarnThatTheMethodIsDeprecated() {
    Source source = lake.create("a").append(0, 3).deleteByKey(1);

    Outcome outcome = lake.convert(CDC);

    source.assertCowMatches();
    assertThat(outcome.reporter().warnings()).singleElement().asString().contains("deprecated");
    assertThat(lake.convert(CDC).reporter().warnings()).isEmpty();
  }

  private Outcome runBatch(Batch.Entry... entries) throws IOException {
    return Lake.run(Batch.spec(Batch.write(folder, entries)));
  }

  /** For a batch file as a user may type it. */
  private Outcome runText(String json, String... flags) throws IOException {
    Path file = folder.resolve("batch.json");
    Files.writeString(
        file, json.replace("$c", lake.catalogName).replace("$s", lake.schema.toString()), UTF_16);
    return Lake.run(Batch.spec(file, flags));
  }
}
