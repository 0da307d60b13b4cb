package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.DropRequest;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.SyncInput;
import dev.tarn.client.model.SyncStatus;
import dev.tarn.samples.TableWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MIRROR from the catalog "lake" into "serving", by each way of asking for it. */
class MirrorIT {
  private static final String KEY = "--conf=spark.hadoop.wxd.apikey=Basic " + SharedTarn.API_KEY;

  private final TarnProcess tarn = SharedTarn.TARN;
  private final Lake lake = SharedTarn.LAKE;
  private final Lake serving = SharedTarn.SERVING;

  @Test
  void aMirrorIsSyncedListedAndDroppedThroughTheApi() throws Exception {
    Table source = source("mirror_api");
    ConversionRequest request =
        new ConversionRequest()
            .addSyncsItem(
                new SyncInput()
                    .catalog("lake")
                    .schema("mirror_api")
                    .morTable("t")
                    .cowCatalog("serving"))
            .method(Method.MIRROR)
            .verify(true)
            .conf(SharedTarn.CONF);

    assertThat(tarn.success(tarn.submit(request)))
        .extracting(
            ConversionResult::getCatalog,
            ConversionResult::getCowCatalog,
            ConversionResult::getStatus)
        .containsExactly(tuple("lake", "serving", SyncStatus.SYNCED));
    assertMirrored("mirror_api", Lake.LIVE_ROWS);

    new TableWriter(source).deleteByKey("id", List.of(25L));
    assertThat(tarn.success(tarn.submit(request)).get(0).getFilesReused()).isEqualTo(2);
    assertMirrored("mirror_api", Lake.LIVE_ROWS - 1);
    assertThat(pairs("mirror_api"))
        .extracting(
            ConvertedTable::getCatalog, ConvertedTable::getCowCatalog, ConvertedTable::getMethod)
        .containsExactly(tuple("lake", "serving", Method.MIRROR));

    DropRequest drop =
        new DropRequest()
            .catalog("lake")
            .schema("mirror_api")
            .morTable("t")
            .cowCatalog("serving")
            .conf(SharedTarn.CONF);
    assertThat(tarn.success(tarn.api.conversions().dropConversion(drop, null)))
        .extracting(
            ConversionResult::getCatalog,
            ConversionResult::getCowCatalog,
            ConversionResult::getStatus)
        .containsExactly(tuple("lake", "serving", SyncStatus.DROPPED));
    assertThat(serving.exists("mirror_api", "t_cow")).isFalse();
    assertThat(pairs("mirror_api")).isEmpty();
    assertThat(Lake.rows(lake.load("mirror_api", "t"))).hasSize(Lake.LIVE_ROWS - 1);
  }

  @Test
  void theCommandLineMirrorsASchema() throws Exception {
    source("mirror_cli");

    String convert =
        command("convert", "lake.mirror_cli", "--method=mirror", "--cow-catalog=serving", KEY);

    assertThat(convert).containsPattern("lake.mirror_cli.t +serving.mirror_cli.t_cow +SYNCED +27");
    assertMirrored("mirror_cli", Lake.LIVE_ROWS);
  }

  @Test
  @Tag("full")
  void aBranchIsFollowedWithItsTagsAndAColumnStaysOutOfATableThatIsMadeAgain() throws Exception {
    Table source = source("mirror_shown");
    long first = source.currentSnapshot().snapshotId();
    Lake.append(source, 30);
    long second = source.currentSnapshot().snapshotId();
    source.manageSnapshots().createBranch("staging", first).createTag("eod_1", first).commit();
    String table = "lake.mirror_shown.t";

    String followed =
        command(
            "follow",
            table,
            "--cow-catalog=serving",
            "--exclude-columns=note",
            "--branch=staging",
            "--tags=eod_*",
            "--min-interval=0s",
            KEY);
    try {
      assertThat(followed).contains("without note; branch staging; tags eod_*");
      assertThat(Lake.rows(serving.load("mirror_shown", "t_cow"))).hasSize(Lake.LIVE_ROWS);

      source.manageSnapshots().replaceBranch("staging", second).commit();
      await()
          .until(
              () -> pairs("mirror_shown").get(0).getSourceSnapshotId(),
              String.valueOf(second)::equals);
      assertShowsStagingWithoutNote();
    } finally {
      command("schedules", "delete", "follow-" + table);
    }

    serving.drop("mirror_shown", "t_cow");
    command("convert", table, "--cow-catalog=serving", KEY);
    assertShowsStagingWithoutNote();
  }

  private void assertShowsStagingWithoutNote() {
    Table mirror = serving.load("mirror_shown", "t_cow");
    assertThat(mirror.schema().columns()).extracting(Types.NestedField::name).containsExactly("id");
    assertThat(Lake.rows(mirror)).hasSize(Lake.LIVE_ROWS + 10);
    assertThat(
            Lake.all(
                IcebergGenerics.read(mirror)
                    .useSnapshot(mirror.snapshot("eod_1").snapshotId())
                    .build()))
        .hasSize(Lake.LIVE_ROWS);
  }

  @Test
  void aScheduleMirrorsATable() throws Exception {
    source("mirror_cron");
    ObjectMapper json = new ObjectMapper();
    String schedule =
        """
        {"name": "mirror", "cron": "*/2 * * * * *", "conversion": {"method": "MIRROR", "conf": %s,
         "syncs": [{"catalog": "lake", "schema": "mirror_cron", "morTable": "t", "cowCatalog": "serving"}]}}
        """
            .formatted(json.writeValueAsString(SharedTarn.CONF));

    String route =
        "/api/v1/schedules/"
            + json.readTree(tarn.call("POST", "/api/v1/schedules", schedule).body())
                .get("id")
                .asText();
    JsonNode ticked =
        await()
            .until(
                () -> json.readTree(tarn.call("GET", route, "").body()),
                shown -> shown.hasNonNull("lastJobId"));
    tarn.call("DELETE", route, "");

    tarn.awaitSuccess(new Job().id(UUID.fromString(ticked.get("lastJobId").asText())));
    assertMirrored("mirror_cron", Lake.LIVE_ROWS);
  }

  @Test
  @Tag("full")
  void plainSparkSubmitMirrorsATable(@TempDir Path folder) throws Exception {
    source("mirror_plain");
    Path catalogs =
        Files.writeString(
            folder.resolve("catalogs.conf"),
            Files.readString(tarn.home.resolve("lake.conf"))
                + Files.readString(tarn.home.resolve("spark-defaults.conf")));

    List<String> command =
        new ArrayList<>(
            SharedTarn.sparkSubmit(
                catalogs,
                "RegisterCowTable",
                "--method",
                "MIRROR",
                "--catalog=lake",
                "--schema=mirror_plain",
                "--mor_table=t",
                "--cow_catalog=serving"));
    // A program of the user's calls the class.
    int main = command.indexOf("--class") + 1;
    command.add(main + 2, command.set(main, CallingProgram.class.getName()));
    command.addAll(1, List.of("--driver-class-path", "target/test-classes"));

    Command submit = Command.run(Map.of(), command);

    assertThat(submit.expect(0) + submit.err()).contains("\"SYNCED\"", CallingProgram.WENT_ON);
    assertMirrored("mirror_plain", Lake.LIVE_ROWS);
  }

  private String command(String... words) throws Exception {
    List<String> line = new ArrayList<>(List.of(words));
    line.add(0, TarnProcess.INSTALL.resolve("bin/tarn").toString());
    return Command.run(Map.of("TARN_URL", tarn.api.url(), "TARN_TOKEN", TarnProcess.TOKEN), line)
        .expect(0);
  }

  private Table source(String schema) {
    serving.createSchema(schema);
    return lake.create(schema, "t", Lake.Delete.POSITION);
  }

  private void assertMirrored(String schema, int rows) {
    Table source = lake.load(schema, "t");
    Table mirror = serving.load(schema, "t_cow");
    assertThat(Lake.rows(mirror))
        .hasSize(rows)
        .containsExactlyInAnyOrderElementsOf(Lake.rows(source));
    assertThat(Lake.dataFiles(mirror, task -> task.deletes().isEmpty()))
        .hasSize(3)
        .allMatch(file -> file.startsWith(mirror.location() + "/"));
    assertThat(source.refs()).containsOnlyKeys("main");
    assertThat(lake.exists(schema, "t_cow")).isFalse();
  }

  private List<ConvertedTable> pairs(String schema) throws Exception {
    return tarn.api
        .conversions()
        .listConvertedTables(null, null, schema, null, null, null, null, null, null, null)
        .getItems();
  }
}
