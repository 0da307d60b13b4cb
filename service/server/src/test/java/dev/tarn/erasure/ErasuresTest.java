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
import dev.tarn.launch.PlayedReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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

  /** Each verdict is table=STATUS; a name that ends in _cow is the CoW table of the rest. */
  private PlayedReport erasing(ErasureBody request, String... verdicts) {
    PlayedReport report = PlayedDriver.running(post(ROUTE, request).text("/id"), 1).report(1);
    for (String verdict : verdicts) {
      String[] parts = verdict.split("=", -1);
      Map<String, Object> result =
          new HashMap<>(
              Map.of(
                  "catalog",
                  "lake",
                  "schema",
                  schema,
                  "table",
                  parts[0],
                  "status",
                  parts[1],
                  "durationMs",
                  1));
      result.put("blockers", List.of(Map.of("kind", "TAG", "name", "eod", "reason", "Drop it.")));
      if (parts[0].endsWith("_cow")) {
        result.put("source", "lake." + schema + "." + parts[0].replace("_cow", ""));
      }
      if (parts.length > 2) {
        result.put("errorCode", parts[2]);
      }
      report.result("erasure", result);
    }
    return report.mustBeAccepted();
  }

  @Test
  void aTableIsListedAsBlockedUntilALaterErasureGetsThroughOrFindsItGone() {
    String viewer = newToken("viewer", "lake." + schema);
    Supplier<TestService.Answer> blocked = () -> call("GET", ROUTE + "/blocked", viewer, "");
    Supplier<List<String>> names =
        () ->
            blocked.get().items("table").stream()
                .map(name -> name.replace("lake." + schema + ".", ""))
                .toList();

    erasing(all, "a=BLOCKED", "a_cow=BLOCKED", "b=BLOCKED", "c=BLOCKED", "d=BLOCKED", "e=ERASED")
        .failure();
    assertThat(names.get()).containsExactly("a", "a_cow", "b", "c", "d");
    assertThat(
            call("GET", ROUTE + "/blocked", newToken("viewer", "lake." + newName()), "")
                .items("table"))
        .isEmpty();
    // The job was an admin's, and may name tables that the viewer cannot see.
    assertThat(get(ROUTE + "/blocked").raw().body()).contains("Drop it.");
    assertThat(blocked.get().raw().body()).doesNotContain("Drop it.");

    String since = blocked.get().text("/items/1/since");
    erasing(all.with("dryRun", true), "a=PLANNED", "e=BLOCKED").success();
    erasing(all, "a=BLOCKED", "a_cow=BLOCKED", "b=ERASED", "c=FAILED=TABLE_NOT_FOUND").failure();
    erasing(all, "a=ERASED", "a_cow=FAILED=CONFLICT").failure();
    assertThat(names.get()).containsExactly("a_cow", "d");
    assertThat(blocked.get().text("/items/0/since")).isEqualTo(since);

    erasing(all.with("table", "a"), "a=ERASED").success();
    assertThat(names.get()).containsExactly("d");
    erasing(all, "a=ERASED").successAndExit();
    assertThat(names.get()).isEmpty();
  }

  @Test
  void failuresComeFirstAmongTheResults() {
    erasing(all, "a=SKIPPED", "b=ERASED", "c=BLOCKED", "d=FAILED", "e=ERASED").failure();
    String job = get("/api/v1/jobs?schema=" + schema).text("/items/0/id");

    assertThat(get("/api/v1/jobs/" + job + "/results?sort=status,-name").items("table"))
        .containsExactly("d", "c", "e", "b", "a");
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
