package dev.tarn.api;

import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.conversion;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.TestService;
import dev.tarn.oms.PlayedStore;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What each can- route says is held against what the request itself then gets. */
class PermissionTest {
  private final String name = newName();
  private final List<String> callers =
      List.of(
          newToken("viewer"),
          newToken("operator", "lake." + name, "store:" + name),
          newToken("operator"),
          ADMIN);

  private List<Boolean> allowed(String question, Function<String, TestService.Answer> request) {
    return callers.stream()
        .map(
            token -> {
              TestService.Answer said = call("GET", question, token, "");
              assertThat(said.status()).as(said.raw().body()).isEqualTo(200);
              boolean allowed = said.json().path("allowed").asBoolean();
              TestService.Answer got = request.apply(token);
              assertThat(got.status() < 300).as(got.raw().body()).isEqualTo(allowed);
              assertThat(said.json().path("reason").isNull()).isEqualTo(allowed);
              return allowed;
            })
        .toList();
  }

  private List<Boolean> mayRerun(String job) {
    String route = "/api/v1/jobs/" + job;
    return allowed(route + "/can-rerun", token -> call("POST", route + "/rerun", token, ""));
  }

  private List<Boolean> mayEdit(String route) {
    byte[] stored = get(route).raw().body().getBytes(UTF_8);
    return allowed(route + "/can-edit", token -> call("PUT", route, token, stored));
  }

  private static String cancelled(String job) {
    post("/api/v1/jobs/" + job + "/cancel", "");
    return job;
  }

  @Test
  void aRerunNeedsAnEndedJobThatMayBeRepeatedAndAllThatItsSubmissionNeeds() {
    String job = submit(conversion(name, "t", ""));
    String withPath = submit(conversion(name, "t", "'outputPath': 's3a://ops/results'"));
    String drop =
        post(
                "/api/v1/conversions/drop",
                "{'catalog': 'lake', 'schema': '%s', 'morTable': 't'}".formatted(name))
            .text("/id");

    assertThat(mayRerun(job)).containsOnly(false);
    assertThat(mayRerun(cancelled(job))).containsExactly(false, true, true, true);
    assertThat(mayRerun(cancelled(withPath))).containsExactly(false, false, true, true);
    assertThat(mayRerun(cancelled(drop))).containsOnly(false);
    assertThat(get("/api/v1/jobs/" + drop + "/can-rerun").text("/reason"))
        .contains("Submit a new one");
    get("/api/v1/jobs?state=QUEUED&schema=" + name).items("id").forEach(PermissionTest::cancelled);
  }

  @Test
  void anEditOfAScheduleNeedsAllThatItsJobNeeds() {
    String route = "/api/v1/schedules/" + name;
    Function<String, List<Boolean>> with =
        job -> {
          assertThat(call("PUT", route, ADMIN, "{'cron': '@yearly', " + job + "}").status())
              .isEqualTo(200);
          return mayEdit(route);
        };

    assertThat(with.apply("'conversion': " + conversion(name, "t", "")))
        .containsExactly(false, true, true, true);
    assertThat(
            with.apply(
                "'conversion': " + conversion(name, "t", "'outputPath': 's3a://ops/results'")))
        .containsExactly(false, false, true, true);
    assertThat(
            with.apply(
                "'drop': {'catalog': 'lake', 'schema': '%s', 'morTable': 't'}".formatted(name)))
        .containsExactly(false, false, false, true);
    call("DELETE", route, ADMIN, "");
  }

  @Test
  void aScheduleWhoseStoreIsGoneCanBeEdited() {
    PlayedStore.declare(name);
    String route = "/api/v1/schedules/" + name;
    call("PUT", route, ADMIN, "{'cron': '@yearly', 'oms': {'store': '%s'}}".formatted(name));
    call("DELETE", PlayedStore.STORES + name, ADMIN, "");

    assertThat(get(route + "/can-edit").text("/allowed")).isEqualTo("true");
    call("DELETE", route, ADMIN, "");
  }

  @Test
  void anEditOfAStoreNeedsItsFolderAndSources() {
    PlayedStore store = PlayedStore.declare(name);

    assertThat(
            allowed(
                PlayedStore.STORES + name + "/can-edit",
                token ->
                    store.change(
                        token, "'freshness': '%dh'".formatted(callers.indexOf(token) + 1))))
        .containsExactly(false, false, true, true);
  }
}
