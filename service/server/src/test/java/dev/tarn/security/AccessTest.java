package dev.tarn.security;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.NO_TOKEN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.post;
import static dev.tarn.TokenBody.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.TestService;
import dev.tarn.contract.driver.DriverProtocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

class AccessTest {
  /** Every route that the service's controllers declare, apart from those of drivers. */
  private static List<Map.Entry<String, String>> routes() {
    List<Map.Entry<String, String>> routes =
        new ArrayList<>(List.of(Map.entry("GET", "/actuator/prometheus")));
    TestService.bean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
        .getHandlerMethods()
        .forEach(
            (route, handler) -> {
              for (String pattern : route.getPatternValues()) {
                if (handler.getBeanType().getName().startsWith("dev.tarn")
                    && !pattern.startsWith(DriverProtocol.BASE)) {
                  String path =
                      pattern
                          .replaceAll("\\{version.*?}", "v3")
                          .replaceAll("\\{.*?}", UUID.randomUUID().toString());
                  route
                      .getMethodsCondition()
                      .getMethods()
                      .forEach(method -> routes.add(Map.entry(method.name(), path)));
                }
              }
            });
    return routes;
  }

  @Test
  void everyRouteRefusesAMissingTokenAndATooWeakRole() {
    String viewer = TestService.newToken("viewer");
    String operator = TestService.newToken("operator");

    assertThat(routes())
        .hasSizeGreaterThan(18)
        .allSatisfy(
            route -> {
              Function<String, Integer> status =
                  token -> call(route.getKey(), route.getValue(), token, "{}").status();
              boolean adminOnly =
                  route
                      .getValue()
                      .matches(
                          "/api/v1/(tokens.*|conversions/drop|erasures|webhooks/secret|oms/.*/history)");
              assertThat(status.apply(null)).isEqualTo(401);
              assertThat(status.apply("tarn_unknown")).isEqualTo(401);
              assertThat(status.apply(viewer) == 403)
                  .isEqualTo(adminOnly || !route.getKey().equals("GET"));
              assertThat(status.apply(operator) == 403).isEqualTo(adminOnly);
              assertThat(status.apply(TestService.ADMIN)).isIn(200, 400, 404);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness"})
  void healthNeedsNoToken(String path) {
    assertThat(call("GET", path, NO_TOKEN, "").text("/status")).isEqualTo("UP");
  }

  @Test
  void aTokenIsShownOnceStoredHashedAndRevocable() {
    var created = post("/api/v1/tokens", token("airflow", "Operator"));
    String token = created.text("/token");

    assertThat(
            call("POST", "/api/v1/conversions", token, conversion("s").table("t"))
                .text("/submittedBy"))
        .isEqualTo("airflow");
    assertThat(get("/api/v1/tokens").raw().body()).contains("airflow").doesNotContain(token);
    assertThat(
            TestService.bean(JdbcClient.class)
                .sql("SELECT * FROM api_token")
                .query()
                .listOfRows()
                .toString())
        .doesNotContain(token);
    assertThat(post("/api/v1/tokens", token("airflow", "viewer")).status()).isEqualTo(409);
    assertThat(post("/api/v1/tokens", token("admin", "viewer")).status()).isEqualTo(409);

    assertThat(
            call("DELETE", "/api/v1/tokens/" + created.text("/id"), TestService.ADMIN, "").status())
        .isEqualTo(204);
    assertThat(call("GET", "/api/v1/jobs", token, "").text("/code")).isEqualTo("UNAUTHENTICATED");
    assertThat(call("GET", "/api/v1/jobs", token, "").text("/detail"))
        .endsWith("is unknown, or was revoked");
  }

  @Test
  void scopesOfWhichNoneIsValidAreRefusedAtTheirField() {
    String scopes = "'scopes': ['a..b']";

    assertThat(
            List.of(
                post("/api/v1/tokens", "{'name': 'odd', 'role': 'viewer', " + scopes + "}"),
                call(
                    "PUT",
                    "/api/v1/oms/stores/odd",
                    ADMIN,
                    "{'baseLocation': 's3a://ops/results', " + scopes + "}"),
                call(
                    "PUT",
                    "/api/v1/schedules/odd",
                    ADMIN,
                    "{'cron': '@yearly', 'check': {'engine': 'local'}, " + scopes + "}")))
        .allSatisfy(answer -> assertThat(answer.wrongFields()).containsExactly("scopes[0]"));
  }

  @Test
  void anExpiredTokenIsRefused() {
    String token = post("/api/v1/tokens", token("brief", "viewer").expiresIn("1ms")).text("/token");

    await()
        .untilAsserted(
            () -> assertThat(call("GET", "/api/v1/jobs", token, "").status()).isEqualTo(401));
    assertThat(call("GET", "/api/v1/jobs", token, "").text("/detail"))
        .contains("the token expired at 20");
  }
}
