package dev.tarn.security;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.NO_TOKEN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.post;
import static dev.tarn.TokenBody.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.COLLECTION;
import static org.awaitility.Awaitility.await;

import dev.tarn.ConversionBody;
import dev.tarn.TestService;
import dev.tarn.TestService.Answer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.DirectFieldAccessor;

/** A request that has a body, or waits for a job, is answered in a second, ASYNC dispatch. */
class AsyncDispatchTest {
  private static final ConversionBody BODY = conversion("s").table("t");

  @Test
  void aRequestWithABodyNeedsATokenAndItsRole() {
    String viewer = TestService.newToken("viewer");
    String scoped = TestService.newToken("viewer", "lake.sales");

    assertThat(call("POST", "/api/v1/conversions", NO_TOKEN, BODY).status()).isEqualTo(401);
    assertThat(call("POST", "/api/v1/conversions", viewer, BODY).status()).isEqualTo(403);
    assertThat(call("GET", "/actuator/prometheus", NO_TOKEN, BODY).status()).isEqualTo(401);
    assertThat(call("GET", "/actuator", scoped, BODY).status()).isEqualTo(403);
    assertThat(call("GET", "/error", NO_TOKEN, BODY).status()).isEqualTo(401);
  }

  @Test
  void aTokenThatIsRevokedWhileItWaitsGetsNoAnswer() {
    String job = TestService.submit(BODY);
    Answer token = post("/api/v1/tokens", token(TestService.newName(), "viewer"));
    CompletableFuture<Answer> waiting =
        CompletableFuture.supplyAsync(
            () -> call("GET", "/api/v1/jobs/" + job + "?wait=60s", token.text("/token"), ""));
    Object waiters =
        new DirectFieldAccessor(TestService.bean("jobWaits", Object.class))
            .getPropertyValue("waiters");
    await()
        .untilAsserted(
            () ->
                assertThat(waiters)
                    .asInstanceOf(COLLECTION)
                    .anyMatch(waiter -> waiter.toString().contains(job)));

    call("DELETE", "/api/v1/tokens/" + token.text("/id"), ADMIN, "");
    post("/api/v1/jobs/" + job + "/cancel", "");

    assertThat(waiting.join().status()).isEqualTo(401);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}"})
  void anAnswerHasTheSecurityHeadersWithOrWithoutABody(String body) {
    Map<String, String> expected =
        Map.of(
            "X-Content-Type-Options", "nosniff", "X-Frame-Options", "DENY", "Pragma", "no-cache");

    Answer answer = call("GET", "/api/v1/jobs?limit=1", ADMIN, body);

    expected.forEach(
        (name, value) -> assertThat(answer.raw().headers().allValues(name)).containsExactly(value));
  }

  @Test
  void aRequestWithABodyIsCountedUnderItsRoute() {
    assertThat(post("/api/v1/surveys", "{}").status()).isEqualTo(400);

    await()
        .untilAsserted(
            () ->
                assertThat(get("/actuator/prometheus").raw().body())
                    .containsPattern(
                        "http_server_requests_seconds_count.*status=\"400\",uri=\"/api/v1/surveys\""));
  }
}
