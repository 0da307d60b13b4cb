package dev.tarn.erasure;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ErasureBody.erasure;
import static dev.tarn.ScheduleBody.following;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.ErasureBody;
import dev.tarn.TestService;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.conversion.PlayedResult;
import dev.tarn.launch.PlayedDriver;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ErasuresTest {
  private static final String ROUTE = "/api/v1/erasures";

  private final String schema = newName();
  private final ErasureBody all = erasure(schema).engine("idle");

  private PlayedDriver converting(String table) {
    return PlayedDriver.running(submit(conversion(schema).table(table).engine("idle")), 1);
  }

  private JsonNode syncOf(String table) {
    return JsonMapper.shared()
        .readTree(
            PlayedResult.detailed(schema, table, SyncStatus.SYNCED)
                .with("sourceSnapshotId", "7")
                .build()
                .body());
  }

  @Test
  void onlyAnAdminErasesOrSchedulesThatAndNeverOnCommit() {
    String operator = newToken("operator");
    String route = "/api/v1/schedules/" + schema;

    assertThat(call("POST", ROUTE, operator, all.with("dryRun", true)).status()).isEqualTo(403);
    assertThat(call("PUT", route, operator, schedule("@yearly").runs(all)).status()).isEqualTo(403);
    assertThat(call("PUT", route, ADMIN, following(all)).wrongFields()).containsExactly("trigger");
    assertThat(
            post(ROUTE, all.with("table", "").with("keep", "soon").without("catalog"))
                .wrongFields())
        .containsExactlyInAnyOrder("catalog", "table", "keep");

    assertThat(
            call("PUT", route, ADMIN, schedule("@yearly").runs(all.with("keep", "7d")))
                .text("/erasure/keep"))
        .isEqualTo("7d");
    PlayedDriver.running(TestService.tick(schema), 1).report(1).failure();
    assertThat(get(route).text("/health")).isEqualTo("FAILING");
    call("DELETE", route, ADMIN, "");
  }

  @Test
  void itWaitsForTheSyncsOfItsPairsIsToldOfThemAndKeepsThemTrue() {
    converting("a").report(1).results(schema, "a=SYNCED").successAndExit();
    converting("other").report(1).results(schema, "other=SYNCED").successAndExit();
    PlayedDriver sync = converting("a");
    String id = post(ROUTE, all.with("table", "A")).text("/id");
    converting("other").report(1).results(schema, "other=SYNCED").successAndExit();
    assertThat(job(id).text("/state")).isEqualTo("QUEUED");
    sync.report(1).results(schema, "a=SYNCED").successAndExit();

    PlayedDriver driver = PlayedDriver.running(id, 1);
    JsonNode spec = JsonMapper.shared().readTree(driver.next().text("/assignment/spec"));
    assertThat(spec.path("knownPairs").findValuesAsString("table")).containsExactly("a", "a_cow");
    driver
        .report(1)
        .feed(syncOf("a"))
        .feed(syncOf("forgotten"))
        .result(
            "erasure",
            Map.of(
                "catalog",
                "lake",
                "schema",
                schema,
                "table",
                "a_cow",
                "source",
                "a",
                "status",
                "ERASED",
                "durationMs",
                1))
        .mustBeAccepted()
        .send();

    TestService.Answer pairs = get("/api/v1/conversions/tables?schema=" + schema);
    assertThat(pairs.items("morTable")).containsExactly("a", "other");
    assertThat(pairs.text("/items/0/sourceSnapshotId")).isEqualTo("7");
    // The pair is free again while the erasure goes on.
    converting("a").report(1).results(schema, "a=SYNCED").successAndExit();
    driver.report(2).failure();
    String again = post("/api/v1/jobs/" + id + "/rerun", "").text("/id");
    PlayedDriver.running(again, 1).report(1).failure();
  }
}
