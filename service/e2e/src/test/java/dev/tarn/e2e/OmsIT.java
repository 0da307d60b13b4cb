package dev.tarn.e2e;

import static dev.tarn.e2e.SharedTarn.CONF;
import static dev.tarn.e2e.SharedTarn.DATA;
import static dev.tarn.e2e.SharedTarn.TARN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.OmsApi;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.OmsCommit;
import dev.tarn.client.model.OmsRequest;
import dev.tarn.client.model.OmsSourceInput;
import dev.tarn.client.model.OmsStoreRequest;
import dev.tarn.client.model.OmsTableState;
import dev.tarn.client.model.OmsUpkeepRequest;
import dev.tarn.client.model.UpkeepStatus;
import dev.tarn.samples.DeltaLogWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A store's jobs, from HTTP or spark-submit through launched drivers to the lake and the read
 * routes.
 */
class OmsIT {
  private static final String DELTA_OMS = "com.databricks.labs.deltaoms.";
  private static final OmsApi OMS = TARN.api.oms();

  private static Path declare(String store, String... sources) throws ApiException {
    OMS.putStore(
        store,
        new OmsStoreRequest()
            .baseLocation(DATA.resolve("stores").toString())
            .sources(
                Stream.of(sources)
                    .map(source -> new OmsSourceInput().path(DATA + "/" + source))
                    .toList()),
        null,
        null);
    return DATA.resolve("stores").resolve(store);
  }

  private static List<String> versions(String store) throws ApiException {
    return OMS.listStoreTables(store, null, null, null, null, null, null, null).getItems().stream()
        .map(table -> table.getTable() + " " + table.getVersion() + " " + table.getTotalBytes())
        .sorted()
        .toList();
  }

  @Test
  void aRefreshGoesOnPastWhatIsMissingOrBrokenAndPicksItUpLater() throws Exception {
    DeltaTables.append(DATA.resolve("refresh/good"), 3);
    Path commit =
        DeltaTables.append(DATA.resolve("refresh/broken"), 2)
            .resolve("_delta_log/00000000000000000001.json");
    String whole = Files.readString(commit);
    Files.writeString(commit, whole.substring(0, 30));
    declare("refresh", "refresh/**", "refresh/late");

    Job job = TARN.awaitEnd(OMS.refreshStore("refresh", null, new OmsRequest().conf(CONF)));

    assertThat(job.getState()).isEqualTo(JobState.FAILED);
    assertThat(job.getAttempts()).hasSize(1);
    assertThat(TARN.api.results(job).toString())
        .contains("SOURCE_NOT_FOUND", "refresh/late", "UNREADABLE_COMMIT", commit.toString());
    assertThat(versions("refresh")).containsExactly("broken 0 100", "good 2 300");

    Files.writeString(commit, whole);
    DeltaTables.append(DATA.resolve("refresh/late"), 1);
    TARN.awaitSuccess(TARN.api.jobs().rerunJob(job.getId(), null));

    assertThat(versions("refresh")).containsExactly("broken 1 200", "good 2 300", "late 0 100");
    OmsTableState mended =
        OMS.listStoreTables("refresh", null, "broken", null, null, null, null, null)
            .getItems()
            .get(0);
    assertThat(mended.getError()).isNull();
    assertThat(OMS.listTableCommits("refresh", mended.getPuid(), null, null, null, null).getItems())
        .extracting(OmsCommit::getVersion, OmsCommit::getUser)
        .containsExactly(tuple(1L, "etl"), tuple(0L, "etl"));

    // Postgres catches up from the lake.
    OMS.deleteStore("refresh", null);
    declare("refresh");
    TARN.awaitSuccess(OMS.processStore("refresh", null, new OmsRequest().conf(CONF)));
    assertThat(versions("refresh")).containsExactly("broken 1 200", "good 2 300", "late 0 100");
  }

  @Test
  void aDryRunOfUpkeepRanksTheFindingsWithinMaxBytes() throws Exception {
    Map.of("bad", 6, "worst", 9, "well", 2)
        .forEach((table, commits) -> DeltaTables.append(DATA.resolve("plan/db/" + table), commits));
    declare("plan", "plan/**");
    TARN.awaitSuccess(OMS.refreshStore("plan", null, new OmsRequest().conf(CONF)));

    Job job =
        OMS.submitStoreUpkeep(
            "plan", null, new OmsUpkeepRequest().maxBytes(1000L).dryRun(true).conf(CONF));
    TARN.awaitSuccess(job);

    assertThat(TARN.api.results(job))
        .extracting("table", "rank", "status", "filesBefore", "filesAfter", "bytesRewritten")
        .containsExactly(
            tuple("db.worst", 1, UpkeepStatus.PLANNED, 9L, 1L, 900L),
            tuple("db.bad", 2, UpkeepStatus.DEFERRED, 6L, 6L, 0L));
  }

  @Test
  @Tag("full")
  void theFourDeltaOmsClassesRunThroughTheWatsonxRoute() throws Exception {
    DeltaTables.append(DATA.resolve("classes/t"), 2);
    String[] flags = {
      "--dbName=classes", "--baseLocation=" + declare("classes", "classes/t").getParent()
    };

    for (String step :
        List.of(
            "init.InitializeOMS",
            "init.ConfigurePaths",
            "ingest.StreamPopulateOMS",
            "process.OMSProcessRawActions")) {
      assertThat(versions("classes")).doesNotContain("t 1 200");
      SharedTarn.watsonx(DELTA_OMS + step, flags);
    }
    assertThat(versions("classes")).containsExactly("t 1 200");

    SharedTarn.watsonx(DELTA_OMS + "init.InitializeOMS", flags);
    assertThat(versions("classes")).isEmpty();
  }

  @Test
  @Tag("slow")
  void aContinuousRefreshShowsItsProgressOutlivesANewDeclarationAndStopsOnCancel()
      throws Exception {
    Path table = DeltaTables.append(DATA.resolve("continuous/t"), 1);
    declare("continuous", "continuous/t");
    Job job =
        OMS.refreshStore("continuous", null, new OmsRequest().triggerInterval("1s").conf(CONF));
    await().until(() -> versions("continuous").equals(List.of("t 0 100")));
    DeltaTables.append(table, 2);
    await().until(() -> versions("continuous").equals(List.of("t 2 300")));

    assertThat(TARN.now(job).getProgress().getCounts())
        .isEqualTo(Map.of("RUNNING", 1, "SUCCEEDED", 2));

    OMS.deleteStore("continuous", null);
    declare("continuous", "continuous/t");
    DeltaTables.append(table, 1);
    await().until(() -> versions("continuous").equals(List.of("t 3 400")));

    ProcessHandle driver = TARN.processOf(job);
    assertThat(TARN.api.jobs().cancelJob(job.getId()).getState()).isEqualTo(JobState.CANCELLED);
    TarnProcess.awaitGone(driver);
  }

  @Test
  @Tag("slow")
  void historyExpiresOrIsForgottenAndTheFiguresStay() throws Exception {
    Path table = DATA.resolve("expiry/t");
    new DeltaLogWriter(table, StructType.fromDDL("id BIGINT").json())
        .commit(
            Instant.now().minus(Duration.ofDays(50)),
            new DeltaLogWriter.Author("early", "c"),
            List.of(new DeltaLogWriter.DataFile("old", 7, 1)),
            List.of());
    DeltaTables.append(table, 1);
    Files.writeString(
        table.resolve("_delta_log/00000000000000000002.json"),
        """
      {"commitInfo": {"operation": "ADD COLUMNS", "userName": "ann"}}
      {"metaData": {"schemaString": "%s", "configuration": {"delta.enableDeletionVectors": "true"}}}
      """
            .formatted(StructType.fromDDL("id BIGINT, day DATE").json().replace("\"", "\\\"")));
    Path store = DATA.resolve("stores/expiry");
    OMS.putStore(
        "expiry",
        new OmsStoreRequest()
            .baseLocation(store.getParent().toString())
            .retention("30d")
            .addSourcesItem(new OmsSourceInput().path(table.toString())),
        null,
        null);
    String insights = "/api/v1/oms/stores/expiry/insights/";

    TARN.awaitSuccess(OMS.refreshStore("expiry", null, new OmsRequest().conf(CONF)));
    String puid =
        OMS.listStoreTables("expiry", null, null, null, null, null, null, null)
            .getItems()
            .get(0)
            .getPuid();
    assertThat(OMS.listTableCommits("expiry", puid, null, null, null, null).getItems())
        .extracting(OmsCommit::getUser)
        .containsExactly("ann", "etl");
    assertThat(TARN.call("GET", insights + "schema-changes", "").body())
        .contains("COLUMN_ADDED", "\"day\"", "\"ann\"");
    assertThat(versions("expiry")).containsExactly("t 2 107");

    TARN.awaitSuccess(OMS.forgetTableHistory("expiry", puid, null));
    assertThat(TARN.call("GET", insights + "schema-changes", "").body()).contains("\"items\":[]");
    assertThat(DeltaTables.query(store, "SELECT count(commitInfo), count(add) FROM {rawactions}"))
        .containsExactly("0 2");

    // Postgres catches up from a lake that holds no history.
    OMS.deleteStore("expiry", null);
    declare("expiry", "expiry/t");
    TARN.awaitSuccess(OMS.refreshStore("expiry", null, new OmsRequest().conf(CONF)));
    assertThat(OMS.listTableCommits("expiry", puid, null, null, null, null).getItems()).isEmpty();
    assertThat(versions("expiry")).containsExactly("t 2 107");
  }

  @Test
  @Tag("slow")
  void aKillAndThenTwoJobsAtOnceInSeparateJvmsStoreEachCommitOnce() throws Exception {
    Stream.of("a", "b").forEach(table -> DeltaTables.append(DATA.resolve("race/" + table), 3));
    Path store = declare("race", "race/**");
    TARN.awaitSuccess(OMS.initializeStore("race", null, new OmsRequest().conf(CONF)));
    List<String> refresh =
        SharedTarn.sparkSubmit(
            "RefreshOMS",
            "--dbName=race",
            "--baseLocation=" + store.getParent(),
            "--triggerMaxFiles=2");

    Process killed =
        new ProcessBuilder(refresh)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    await()
        .until(
            () -> Files.exists(store.resolve("rawactions/_delta_log/00000000000000000001.json")));
    killed.destroyForcibly().waitFor();
    CompletableFuture<Command> first = Command.start(Map.of(), refresh);
    Command second = Command.run(Map.of(), refresh);

    assertThat(first.join().expect(0) + second.expect(0)).contains("\"SUCCEEDED\"");
    assertThat(
            DeltaTables.query(
                store,
                """
        SELECT (SELECT count(commitInfo) || '/' || count(DISTINCT puid, commit_version) FROM {rawactions}),
               (SELECT count(*) FROM {commitinfosnapshots}), (SELECT count(*) FROM {filelifetimes}), (SELECT count(*) FROM {actionsnapshots})
        """))
        .containsExactly("6/6 6 6 12");
  }
}
