package dev.tarn.security;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.SetupBody.setup;
import static dev.tarn.StoreBody.storeAt;
import static dev.tarn.StoreBody.storeFields;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.submit;
import static dev.tarn.TestService.tick;
import static dev.tarn.TokenBody.token;
import static dev.tarn.launch.PlayedDriver.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.ConversionBody;
import dev.tarn.ScheduleBody;
import dev.tarn.TestService;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.oms.PlayedStore;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EngineScopeTest {
  private final String team = newName();
  private final String schedule = "/api/v1/schedules/" + team;
  private final ConversionBody onIdle = conversion(team).table("t").engine("idle");

  private static ScheduleBody scheduling(ConversionBody conversion) {
    return schedule("@yearly").runs(conversion);
  }

  @Test
  void nothingOnAnotherEngineCanBeStartedChangedOrSeen() {
    String token = newToken("admin", "*", "engine:open");
    String job = submit(onIdle);
    running(job, 1).report(1).results(team, "t=FAILED").failure();
    String pair = get("/api/v1/conversions/tables?schema=" + team).text("/items/0/id");
    String store = PlayedStore.STORES + PlayedStore.declare(team).name();
    call("PUT", schedule, ADMIN, scheduling(onIdle));
    String application =
        "{'application_details': {'class': 'com.ibm.iceberg.apps.RegisterCowTable', 'arguments': ['--catalog=lake', '--schema=s']}}";

    assertThat(
            List.of(
                call("POST", "/api/v1/conversions", token, onIdle),
                call("POST", "/api/v1/engines/idle/check", token, ""),
                call(
                    "POST",
                    "/lakehouse/api/v3/spark_engines/idle/applications",
                    token,
                    application),
                call("POST", "/api/v1/jobs/" + job + "/rerun", token, ""),
                call("POST", "/api/v1/jobs/" + job + "/cancel", token, ""),
                call("GET", "/api/v1/jobs/" + job + "/logs", token, ""),
                call("DELETE", "/api/v1/conversions/tables/" + pair, token, ""),
                call("PUT", schedule + "-new", token, scheduling(onIdle)),
                call(
                    "PUT", schedule, token, scheduling(conversion(team).table("t").engine("open"))),
                call("POST", schedule + "/resume", token, ""),
                call("PUT", store + "-new", token, storeAt("s3a://ops/oms")),
                call("POST", store + "/refresh", token, ""),
                call("GET", store + "/tables", token, ""),
                call(
                    "POST",
                    "/api/v1/setup/apply",
                    token,
                    setup().stores(storeFields().name(team)))))
        .allSatisfy(
            answer -> {
              assertThat(answer.status()).as(answer.raw().body()).isEqualTo(403);
              assertThat(answer.raw().body()).contains("needs the scope engine:idle");
            });
    for (String list :
        List.of("jobs", "conversions/tables?schema=" + team, "schedules", "oms/stores", "setup")) {
      TestService.Answer answer = call("GET", "/api/v1/" + list, token, "");
      assertThat(answer.status()).isEqualTo(200);
      assertThat(answer.raw().body()).as(list).doesNotContain(team);
    }
    assertThat(call("GET", "/api/v1/engines", token, "").items("name")).containsExactly("open");
    assertThat(call("GET", "/actuator/prometheus", token, "").raw().body())
        .contains("tarn_queue_depth{engine=\"open\"}")
        .doesNotContain(team, "idle");
    assertThat(Stream.of("/actuator", "/api/v1/webhooks/secret"))
        .map(route -> call("GET", route, token, "").status())
        .containsOnly(403);
  }

  @Test
  void aTeamWorksOnItsEngineAndItsDriversGetOnlyTheScopesOfTheLake() {
    String token = newToken("operator", "lake." + team, "Engine: idle");
    assertThat(
            call("POST", "/api/v1/conversions", token, conversion(team).table("t")).text("/detail"))
        .contains("needs the scope engine:local");
    assertThat(call("PUT", schedule, token, scheduling(onIdle)).json().path("scopes"))
        .hasToString("[\"lake.%s\",\"engine:idle\"]".formatted(team));

    PlayedDriver driver = running(tick(team), 1);

    assertThat(driver.next().json().at("/assignment/scopes"))
        .hasToString("[\"lake.%s\"]".formatted(team));
    driver.report(1).success();
    for (String reader : List.of(token, newToken("viewer", "lake." + team))) {
      assertThat(call("GET", "/api/v1/jobs", reader, "").items("id"))
          .containsExactly(driver.jobId());
    }
  }

  @Test
  void anEngineAloneGrantsNoTable() {
    String token = newToken("operator", "engine:idle");

    assertThat(call("POST", "/api/v1/conversions", token, onIdle).text("/detail"))
        .contains("needs the scope lake." + team);
    assertThat(call("GET", "/api/v1/jobs", token, "").items("id")).isEmpty();
  }

  @Test
  void itsHolderCannotHandOnAnotherEngine() {
    String token = newToken("admin", "lake", "engine:idle");
    assertThat(
            Stream.of(
                List.of("lake"),
                List.of("lake", "engine:local"),
                List.of("lake", "engine:"),
                List.of("lake", "engine:idle")))
        .map(
            scopes ->
                call(
                        "POST",
                        "/api/v1/tokens",
                        token,
                        token(newName(), "viewer").with("scopes", scopes))
                    .status())
        .containsExactly(403, 403, 400, 201);

    call("PUT", schedule, ADMIN, scheduling(onIdle));
    JsonNode edited = call("PUT", schedule, token, scheduling(onIdle)).json();
    assertThat(edited.path("scopes")).hasToString("[\"lake\",\"engine:idle\"]");
  }
}
