package dev.tarn.insights;

import static dev.tarn.TestService.call;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.contract.oms.OmsOperation.OPTIMIZE;
import static dev.tarn.contract.oms.OmsOperation.REORG;
import static dev.tarn.contract.oms.OmsOperation.VACUUM;
import static dev.tarn.oms.PlayedCommit.commit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.TestService;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.oms.PlayedStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** What an upkeep job is given, and who may ask for one. */
class StoreUpkeepTest {
  private static final String ROUTE = PlayedStore.STORES + "mended/upkeep";
  private static final PlayedStore STORE =
      PlayedStore.declare("mended")
          .fill(
              List.of(
                  commit("a.well", 0, "2026-03-01T10").build(),
                  commit("a.crumbs", 9, "2026-03-01T10")
                      .operation("OPTIMIZE")
                      .parameter("zOrderBy", "[\"id\"]")
                      .build(),
                  commit("b.crumbs", 99, "2026-03-01T11").hiddenRows(500).build(),
                  commit("a.managed", 4, "2026-03-01T10").build(),
                  PlayedStore.seenWithLag("a.managed", "It is catalog-managed."),
                  commit("a.littered", 0, "2026-03-01T10").bytesRemoved(900).build(),
                  commit("a.littered", 1, "2026-03-02T10")
                      .operation("VACUUM START")
                      .parameter("specifiedRetentionMillis", "864000000")
                      .noDataChange()
                      .build()));

  @Test
  void theDriverGetsTheFindingsWorstFirstWithTheCallersScopes() {
    String token =
        newToken("operator", "store:mended", "s3a://lake/a.db", "read-only:s3a://lake/b.db");
    PlayedDriver driver = PlayedDriver.running(accepted(call("POST", ROUTE, token, "")), 1);
    TestService.Answer assigned = driver.next();
    driver.report(1).successAndExit();

    OmsUpkeepSpec spec = spec(assigned);
    assertThat(spec.findings().targets())
        .extracting("name", "version", "operations", "zorderColumns", "catalogManaged")
        .containsExactly(
            tuple("b.crumbs", 99L, List.of(OPTIMIZE, REORG), List.of(), false),
            tuple("a.crumbs", 9L, List.of(OPTIMIZE), List.of("id"), false),
            tuple("a.managed", 4L, List.of(OPTIMIZE), List.of(), true));
    assertThat(spec.findings().targets().get(0).committedAt()).isEqualTo("2026-03-01T11:00:00Z");
    assertThat(assigned.json().at("/assignment/scopes").toString())
        .contains("read-only:s3a://lake/b.db");
  }

  @Test
  void itIsNarrowedToTablesAndOperations() {
    OmsUpkeepSpec spec =
        run(
            accepted(
                post(
                    ROUTE,
                    """
            {"tables": ["A.Littered", "a.littered-id", "b.crumbs", "absent"], "operations": ["vacuum"], "maxBytes": 5000000000}""")));

    assertThat(spec.maxBytes()).isEqualTo(5_000_000_000L);
    assertThat(spec.findings().unknown()).containsExactly("absent");
    assertThat(spec.findings().targets())
        .extracting("name", "operations", "retainHours")
        .containsExactly(
            tuple("a.littered", List.of(VACUUM), 240L), tuple("b.crumbs", List.of(), null));
  }

  @Test
  void aScheduleActsOnTheFindingsAtEachStartAndRefreshesNothing() {
    PlayedStore store = PlayedStore.declare("nightly");
    TestService.Answer schedule =
        post(
            "/api/v1/schedules",
            """
            {"name": "nightly-upkeep", "cron": "0 3 1 1 *", "oms-upkeep": {"store": "nightly", "maxBytes": 1000}}""");
    assertThat(schedule.text("/omsUpkeep/maxBytes")).as(schedule.raw().body()).isEqualTo("1000");
    String job = TestService.tick("nightly-upkeep");
    store.fill(List.of(commit("a.late", 9, "2026-03-01T10").build()));
    String refreshed = store.get("").text("/lastRefreshedAt");

    assertThat(run(job).findings().targets()).extracting("name").containsExactly("a.late");

    PlayedDriver.running(store.submit("upkeep"), 1).report(1).failure();
    assertThat(store.get("").text("/lastRefreshedAt")).isEqualTo(refreshed);
    assertThat(store.get("").text("/health")).isEqualTo("OK");
    call("DELETE", "/api/v1/schedules/nightly-upkeep", TestService.ADMIN, "");
  }

  @Test
  void aJobWhoseStoreIsForgottenGetsNoFindings() {
    String job = PlayedStore.declare("forgotten-meanwhile").submit("upkeep");
    call("DELETE", PlayedStore.STORES + "forgotten-meanwhile", TestService.ADMIN, "");

    assertThat(run(job).findings()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          viewer   | s3a://lake           | {}                                         | role operator
          operator | s3a://lake           | {"operations": ["VACUUM"], "dryRun": true} | role admin
          admin    | read-only:s3a://lake | {}                                         | not read-only
          admin    | read-only:*          | {}                                         | not read-only
          admin    | lake.sales           | {}                                         | not read-only
          """)
  void oneWhoCanChangeNothingIsRefusedAtOnce(
      String role, String scope, String body, String reason) {
    TestService.Answer answer =
        call("POST", ROUTE, newToken(role, "store:" + STORE.name(), scope), body);

    assertThat(answer.status()).isEqualTo(403);
    assertThat(answer.text("/detail")).contains(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"tables": []}             | tables
          {"tables": [""]}           | tables
          {"tables": ["a.well", " "]} | tables
          {"operations": []}         | operations
          {"operations": ["DELETE"]} | operations
          {"maxBytes": 0}            | maxBytes
          {"engine": "other"}        | engine
          """)
  void aBadFieldIsNamed(String body, String field) {
    assertThat(post(ROUTE, body).wrongFields())
        .isNotEmpty()
        .allMatch(wrong -> wrong.startsWith(field));
  }

  private static String accepted(TestService.Answer answer) {
    assertThat(answer.status()).as(answer.raw().body()).isEqualTo(202);
    return answer.text("/id");
  }

  private static OmsUpkeepSpec run(String job) {
    PlayedDriver driver = PlayedDriver.running(job, 1);
    OmsUpkeepSpec spec = spec(driver.next());
    driver.report(1).successAndExit();
    return spec;
  }

  private static OmsUpkeepSpec spec(TestService.Answer assigned) {
    return JsonMapper.shared().readValue(assigned.text("/assignment/spec"), OmsUpkeepSpec.class);
  }
}
