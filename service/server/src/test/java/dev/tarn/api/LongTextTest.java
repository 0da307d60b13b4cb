package dev.tarn.api;

import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.post;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.TestService;
import dev.tarn.security.SecretBox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;

class LongTextTest {
  private static final String SPACES = "a" + " ".repeat(20_000) + ",b";

  /** In a body, % stands for a text with 20,000 spaces, and # for as many letters. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          POST conversions | {'syncs': [{'catalog': '%'}]} | syncs[0].catalog | 255
          POST conversions | {'syncs': [{'schema': '%'}]} | syncs[0].schema | 255
          POST conversions | {'syncs': [{'morTable': '%'}]} | syncs[0].morTable | 255
          POST conversions | {'syncs': [{'primaryKey': ['%']}]} | syncs[0].primaryKey | 1024
          POST conversions | {'syncs': [{'exclude': ['%']}]} | syncs[0].exclude | 1024
          POST conversions | {'syncs': [{'cowLocation': '/%'}]} | syncs[0].cowLocation | 4096
          POST conversions | {'syncJson': '/%'} | syncJson | 4096
          POST conversions | {'outputPath': '/%'} | outputPath | 4096
          POST conversions | {'retain': '%'} | retain | 100
          POST conversions | {'parallelism': '%'} | parallelism | 100
          POST conversions | {'webhook': 'http://127.0.0.1/#'} | webhook | 16384
          POST conversions | {'labels': {'a': '%'}} | labels.a | 255
          POST conversions | {'conf': {'spark.cores.max': '%'}} | conf.spark.cores.max | 16384
          POST conversions/drop | {'cowTable': '%'} | cowTable | 255
          POST surveys | {'table': '%'} | table | 255
          POST tokens | {'scopes': ['/%']} | scopes[0] | 500
          POST schedules | {'cron': '%', 'check': {}} | cron | 1024
          POST schedules | {'survey': {'catalog': '%'}} | survey.catalog | 255
          PUT oms/stores/long | {'baseLocation': '/%'} | baseLocation | 4096
          PUT oms/stores/long | {'sources': [{'path': '/%/**'}]} | sources[0].path | 4096
          PUT oms/stores/long | {'sources': [{'path': '#*'}]} | sources[0].path | 1024
          PUT oms/stores/long | {'sources': [{'path': 'sales.#'}]} | sources[0].path | 255
          """)
  void aLongTextIsRefusedWithItsFieldAndItsLimit(
      String route, String body, String field, int limit) {
    String[] words = route.split(" ", 2);

    assertRefused(
        call(
            words[0],
            "/api/v1/" + words[1],
            ADMIN,
            body.replace("%", SPACES).replace("#", "x".repeat(20_000))),
        field,
        limit);
  }

  @Test
  void soIsAFlagAndAQueryParameter() {
    String body =
        "{'application_details': {'class': 'com.databricks.labs.deltaoms.ingest.StreamPopulateOMS', 'arguments': ['--triggerInterval', '%s']}}";

    assertThat(
            post("/lakehouse/api/v3/spark_engines/local/applications", body.formatted(SPACES))
                .raw()
                .body())
        .contains("--triggerInterval: must be at most 100 characters");
    assertRefused(get("/api/v1/jobs?name=" + "x".repeat(4097)), "name", 4096);
    assertThat(get("/api/v1/jobs?name=" + "%20".repeat(2000)).status()).isEqualTo(200);
  }

  @Test
  void aRefusalQuotesOnlyTheEndsOfALongText() {
    TestService.Answer answer =
        post(
            "/api/v1/conversions",
            "{'engine': '%1$s', 'method': '%1$s', '%1$s': 1}".formatted(SPACES));

    assertThat(answer.wrongFields()).contains("engine", "method");
    assertThat(answer.raw().body()).hasSizeLessThan(SPACES.length());
  }

  @Test
  void aScheduleThatWasStoredWithALongerTextStillOpens() {
    String name = newName();
    String job = "'conversion': {'syncs': [{'catalog': 'lake', 'schema': 's', 'exclude': ['%s']}]}";
    post(
        "/api/v1/schedules",
        ("{'name': '%s', 'cron': '@yearly', " + job + "}").formatted(name, "x"));
    String stored = ("{" + job + "}").formatted(SPACES).replace('\'', '"');
    TestService.bean(JdbcClient.class)
        .sql("UPDATE schedule SET sealed_job = ? WHERE name = ?")
        .params(TestService.bean(SecretBox.class).seal(stored), name)
        .update();

    assertThat(get("/api/v1/schedules/" + name).text("/conversion/syncs/0/exclude/0"))
        .isEqualTo(SPACES);
    assertThat(call("DELETE", "/api/v1/schedules/" + name, ADMIN, "").status()).isEqualTo(204);
  }

  private static void assertRefused(TestService.Answer answer, String field, int limit) {
    int index = answer.wrongFields().indexOf(field);
    assertThat(answer.text("/errors/" + index + "/message"))
        .as(answer.raw().body())
        .contains("at most " + limit + " characters");
  }
}
