package dev.tarn.upkeep;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ScheduleBody.following;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.UpkeepBody.upkeep;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.UpkeepBody;
import dev.tarn.launch.PlayedDriver;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class UpkeepRequestTest {
  private static final String ROUTE = "/api/v1/upkeep";

  private final String schema = newName();

  @Test
  void withNoOptionsItRewritesAndExpiresNothing() {
    String id = post(ROUTE, upkeep(schema).engine("idle")).text("/id");
    PlayedDriver driver = PlayedDriver.running(id, 1);

    JsonNode spec = JsonMapper.shared().readTree(driver.next().text("/assignment/spec"));
    assertThat(spec.path("deletes").asString()).isEqualTo("REWRITE");
    assertThat(spec.hasNonNull("expireAfter")).isFalse();
    assertThat(spec.hasNonNull("maxBytes")).isFalse();
    assertThat(job(id).text("/worksOn/0")).isEqualTo("lake." + schema + ".*");
    driver.report(1).failure();
  }

  @Test
  void everyFaultIsNamedAtOnce() {
    assertThat(
            post(
                    ROUTE,
                    """
                    {'tables': [{'catalog': 'lake', 'schema': 's', 'table': 't', 'exclude': ['x']}, {'schema': 'a..b', 'tabel': 't'}],
                     'deletes': 'PURGE', 'rewriteAbove': 2, 'expireAfter': '7', 'maxBytes': 0}
                    """)
                .wrongFields())
        .containsExactlyInAnyOrder(
            "tables[0].exclude",
            "tables[1].catalog",
            "tables[1].schema",
            "tables[1].tabel",
            "deletes",
            "rewriteAbove",
            "expireAfter",
            "maxBytes");
    assertThat(post(ROUTE, "{'tables': []}").wrongFields()).containsExactly("tables");
    assertThat(post(ROUTE, "{'tables': [null]}").wrongFields()).isNotEmpty();
    assertThat(
            post(ROUTE, "{'tables': [{'catalog': 'lake', 'schema': 's', 'table': ''}]}")
                .wrongFields())
        .containsExactly("tables[0].table");
    assertThat(
            post("/api/v1/schedules", following(upkeep(schema).with("dryRun", true)).name(schema))
                .wrongFields())
        .containsExactly("upkeep.dryRun");
  }

  @Test
  void onlyAnAdminExpiresByAnyRoute() {
    String operator = newToken("operator");
    UpkeepBody expiring = upkeep(schema).with("expireAfter", "7d");
    String route = "/api/v1/schedules/" + schema;
    String admins = post(ROUTE, expiring).text("/id");
    post("/api/v1/jobs/" + admins + "/cancel", "");

    assertThat(
            List.of(
                call("POST", ROUTE, operator, expiring),
                call("PUT", route, operator, schedule("@yearly").runs(expiring)),
                call("POST", "/api/v1/jobs/" + admins + "/rerun", operator, "")))
        .allSatisfy(answer -> assertThat(answer.text("/detail")).contains("needs the role admin"));
    assertThat(call("POST", ROUTE, operator, upkeep(schema)).status()).isEqualTo(202);
  }

  @Test
  void twoRunsOnATableTakeTurnsButNoConversionWaits() {
    PlayedDriver first =
        PlayedDriver.running(post(ROUTE, upkeep(schema).engine("idle")).text("/id"), 1);
    String second =
        post(
                ROUTE,
                upkeep(schema)
                    .engine("idle")
                    .with(
                        "tables",
                        List.of(Map.of("catalog", "lake", "schema", schema, "table", "t"))))
            .text("/id");

    PlayedDriver.running(submit(conversion(schema).engine("idle")), 1).report(1).failure();
    assertThat(job(second).text("/state")).isEqualTo("QUEUED");
    first.report(1).failure();
    PlayedDriver.running(second, 1).report(1).failure();
  }
}
