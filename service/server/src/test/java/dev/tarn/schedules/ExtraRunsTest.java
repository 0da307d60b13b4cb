package dev.tarn.schedules;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.DropBody.drop;
import static dev.tarn.ScheduleBody.following;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.UpkeepBody.upkeep;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.ScheduleBody;
import dev.tarn.TestService;
import dev.tarn.TestService.Answer;
import dev.tarn.launch.PlayedDriver;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class ExtraRunsTest {
  private final String name = newName();
  private final String route = "/api/v1/schedules/" + name;
  private final ScheduleBody yearly = schedule("@yearly").runs(conversion(name).table("t"));

  private Answer run(String token, String... headers) {
    return call("POST", route + "/run", token, "", headers);
  }

  private int statusOfACancelledRun(String token) {
    Answer job = run(token);
    if (job.status() == 202) {
      post("/api/v1/jobs/" + job.text("/id") + "/cancel", "");
    }
    return job.status();
  }

  @Test
  void aRunMovesNoTickAndIsTheSchedulesOneOpenJob() {
    Answer saved = call("PUT", route, ADMIN, yearly);

    Answer job = run(ADMIN);

    assertThat(job.status()).isEqualTo(202);
    assertThat(job.text("/scheduleId")).isEqualTo(saved.text("/id"));
    assertThat(job.text("/submittedBy")).isEqualTo(get("/api/v1/me").text("/name"));
    assertThat(get(route).text("/nextTickAt")).isEqualTo(saved.text("/nextTickAt"));
    assertThat(get(route).text("/lastJobId")).isEqualTo(job.text("/id"));
    assertThat(run(ADMIN).text("/code")).isEqualTo("ALREADY_RUNNING");
    TestService.bean(JdbcClient.class)
        .sql("UPDATE schedule SET next_tick_at = now() WHERE name = ?")
        .param(name)
        .update();
    await().until(() -> !get(route).json().path("lastTickAt").isNull());
    assertThat(get("/api/v1/jobs?scheduleId=" + saved.text("/id")).items("id"))
        .containsExactly(job.text("/id"));
    assertThat(get(route).text("/skippedTicks")).isEqualTo("1");
  }

  @Test
  void aPausedScheduleThatFollowsCommitsRunsInFullOnceForEachKey() {
    call("PUT", route, ADMIN, following(conversion(name)).paused());

    Answer job = run(ADMIN, "Idempotency-Key", name);

    assertThat(job.text("/worksOn/0")).isEqualTo("lake." + name + ".*");
    assertThat(run(ADMIN, "Idempotency-Key", name).text("/id")).isEqualTo(job.text("/id"));
    assertThat(get(route).text("/paused")).isEqualTo("true");
    assertThat(post(route + "-gone/run", "").status()).isEqualTo(404);
  }

  @Test
  void aCallerNeedsWhatSubmittingTheJobNeeds() {
    String operator = newToken("operator", "lake." + name);
    String readOnly = newToken("operator", "read-only:lake");

    call("PUT", route, ADMIN, yearly);
    assertThat(Stream.of(operator, readOnly, newToken("viewer"), newToken("admin", "lake.other")))
        .map(this::statusOfACancelledRun)
        .containsExactly(202, 202, 403, 403);
    call("PUT", route, ADMIN, schedule("@yearly").runs(upkeep(name)));
    assertThat(run(readOnly).text("/detail")).contains("read-only");
    call("PUT", route, ADMIN, schedule("@yearly").runs(drop(name).cowTable("x")));
    assertThat(run(newToken("operator")).text("/detail")).contains("it needs the role");
  }

  @Test
  void anAdminsRunKeepsToTheSchedulesScopesAndCountsForItsHealth() {
    ScheduleBody onIdle = yearly.runs(conversion(name).table("t").engine("idle"));
    call("PUT", route, newToken("operator", "lake." + name), onIdle);

    PlayedDriver driver = PlayedDriver.running(run(ADMIN).text("/id"), 1);

    assertThat(driver.next().json().at("/assignment/scopes").valueStream().map(JsonNode::asString))
        .containsExactly("lake." + name);
    driver.report(1).success();
    assertThat(get(route).json().path("lastSucceededAt").isString()).isTrue();
  }
}
