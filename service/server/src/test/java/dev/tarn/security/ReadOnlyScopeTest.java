package dev.tarn.security;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ErasureBody.erasure;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.TokenBody.token;
import static dev.tarn.UpkeepBody.upkeep;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Body;
import dev.tarn.ScheduleBody;
import dev.tarn.TestService;
import dev.tarn.UpkeepBody;
import dev.tarn.launch.PlayedDriver;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReadOnlyScopeTest {
  private final String schema = newName();
  private final String own = newName();
  private final String route = "/api/v1/schedules/" + schema;
  private final String admin = newToken("admin", "Read-Only: lake", "lake." + own);

  private TestService.Answer send(String path, Body<?> body) {
    return call("POST", "/api/v1/" + path, admin, body);
  }

  private static List<String> scopes(TestService.Answer answer) {
    return answer.json().path("scopes").valueStream().map(JsonNode::asString).toList();
  }

  @Test
  void itAllowsMirrorsAndNothingThatChangesASource() {
    assertThat(scopes(call("GET", "/api/v1/me", admin, "")))
        .containsExactly("lake." + own, "read-only:lake");
    assertThat(
            List.of(
                send("conversions", conversion(schema)),
                send("conversions", conversion(schema).method("CDC")),
                send("upkeep", upkeep(own)),
                send("erasures", erasure(own))))
        .allSatisfy(answer -> assertThat(answer.status()).isEqualTo(202));
    assertThat(
            List.of(
                send("upkeep", upkeep(schema)),
                send("erasures", erasure(schema)),
                send("conversions", conversion(schema).method("REGISTER")),
                send("conversions", conversion(schema).with("compactSource", true)),
                call("PUT", route, admin, schedule("@yearly").runs(upkeep(schema)))))
        .allSatisfy(
            answer ->
                assertThat(answer.text("/detail"))
                    .contains("lake." + schema + ", which is read-only"));
  }

  @Test
  void noTokenOrScheduleThatItMakesCanChangeMore() {
    assertThat(send("tokens", token(newName(), "admin").scopes("lake." + schema)).status())
        .isEqualTo(403);
    assertThat(
            send(
                    "tokens",
                    token(newName(), "admin").scopes("read-only:lake." + schema, "lake." + own))
                .status())
        .isEqualTo(201);
    ScheduleBody mirror = schedule("@yearly").runs(conversion(schema));
    assertThat(call("PUT", route, admin, mirror.scopes("lake." + schema)).status()).isEqualTo(403);

    call("PUT", route, ADMIN, mirror);
    assertThat(scopes(call("PUT", route, admin, mirror.cron("@monthly"))))
        .containsExactly("lake." + own, "read-only:lake");
    assertThat(
            call(
                    "PUT",
                    route,
                    ADMIN,
                    mirror.without("conversion").runs(upkeep(schema)).scopes("read-only:*"))
                .status())
        .isEqualTo(403);
    assertThat(scopes(call("PUT", route, ADMIN, schedule("@yearly").paused().runs(upkeep(schema)))))
        .containsExactlyInAnyOrder("lake." + own, "lake." + schema, "read-only:lake");
    assertThat(call("POST", route + "/resume", admin, "").status()).isEqualTo(403);
    // Its pair may be a REGISTER pair.
    call("PUT", route, ADMIN, mirror.paused().scopes("*"));
    assertThat(call("POST", route + "/resume", admin, "").status()).isEqualTo(403);
    call("PUT", route, admin, mirror.paused());
    assertThat(call("POST", route + "/resume", admin, "").status()).isEqualTo(200);
    call("DELETE", route, ADMIN, "");
  }

  @Test
  void noConfLeadsANameThatItMayChangeToOtherTables() {
    UpkeepBody redirected =
        upkeep(own).engine("open").conf("spark.sql.catalog.lake.uri", "jdbc:sqlite:other");

    assertThat(
            call("POST", "/api/v1/upkeep", newToken("operator", "read-only:*", "lake"), redirected)
                .text("/detail"))
        .contains("spark.sql.catalog.lake.uri", "read-only");
  }

  @Test
  void overEverythingItStillSeesAllAndTheDriverIsTold() {
    String reader = newToken("operator", "read-only:*");
    String id =
        call("POST", "/api/v1/conversions", reader, conversion(schema).engine("idle")).text("/id");
    PlayedDriver driver = PlayedDriver.running(id, 1);

    assertThat(driver.next().json().at("/assignment/scopes")).hasToString("[\"read-only:*\"]");
    driver.report(1).results(schema, "t=SYNCED").successAndExit();
    assertThat(call("GET", "/api/v1/jobs?schema=" + schema, reader, "").items("id"))
        .containsExactly(id);
    assertThat(
            call("GET", "/api/v1/conversions/tables?schema=" + schema, reader, "")
                .items("morTable"))
        .containsExactly("t");
    assertThat(call("POST", "/api/v1/upkeep", reader, upkeep(schema)).status()).isEqualTo(403);
  }

  @Test
  void onlyTablesAndFoldersCanBeMarked() {
    assertThat(
            post(
                    "/api/v1/tokens",
                    token(schema, "viewer")
                        .scopes(
                            "read-only:store:s",
                            "read-only:",
                            "read-only:/data",
                            "read-only:engine:local",
                            "read-only:read-only:lake"))
                .wrongFields())
        .containsExactly("scopes[0]", "scopes[1]", "scopes[3]", "scopes[4]");
  }
}
