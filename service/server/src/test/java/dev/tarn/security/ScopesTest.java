package dev.tarn.security;

import static dev.tarn.CheckBody.check;
import static dev.tarn.ConversionBody.batchFile;
import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ConversionBody.conversionOf;
import static dev.tarn.DropBody.drop;
import static dev.tarn.EntryBody.entry;
import static dev.tarn.ErasureBody.erasure;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.SetupBody.setup;
import static dev.tarn.StepBody.onStore;
import static dev.tarn.StepBody.stepOptions;
import static dev.tarn.StoreBody.storeAt;
import static dev.tarn.StoreBody.storeFields;
import static dev.tarn.SurveyBody.survey;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.TestService.tick;
import static dev.tarn.TokenBody.token;
import static dev.tarn.UpkeepBody.upkeep;
import static dev.tarn.launch.PlayedDriver.running;
import static dev.tarn.oms.PlayedCommit.commit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Body;
import dev.tarn.ConversionBody;
import dev.tarn.ScheduleBody;
import dev.tarn.StoreBody;
import dev.tarn.TestService;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.oms.PlayedStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** One team's admin tries everything on another team's tables, jobs, schedules and stores. */
class ScopesTest {
  private static final String MINE = newName();
  private static final String THEIRS = newName();
  private static final String MY_FOLDER = "s3a://ops/oms/" + MINE;
  private static final String TOKEN = newToken("admin", "lake." + MINE, "store:" + MINE, MY_FOLDER);
  private static final String APPLICATIONS = "/lakehouse/api/v3/spark_engines/idle/applications";

  private static Map<String, String> theirIds;

  @BeforeAll
  static void giveTheOtherTeamOneOfEverything() {
    String job =
        submit(conversion(THEIRS).table("t").engine("idle").webhook("http://127.0.0.1:1/"));
    running(job, 1).report(1).results(THEIRS, "t=FAILED").failure();
    running(post("/api/v1/erasures", erasure(THEIRS).engine("idle")).text("/id"), 1)
        .report(1)
        .result(
            "erasure",
            Map.of(
                "catalog",
                "lake",
                "schema",
                THEIRS,
                "table",
                "t",
                "status",
                "BLOCKED",
                "blockers",
                List.of(),
                "durationMs",
                1))
        .failure();
    PlayedStore.declare(THEIRS).fill(List.of(commit("sales.t", 0, "2026-01-01T00").build()));
    call("PUT", "/api/v1/schedules/" + THEIRS, ADMIN, scheduleOn(THEIRS));
    theirIds =
        Map.of(
            "jobs", job,
            "conversions", get("/api/v1/conversions/tables?schema=" + THEIRS).text("/items/0/id"),
            "schedules", get("/api/v1/schedules/" + THEIRS).text("/id"),
            "tokens",
                post("/api/v1/tokens", token(THEIRS, "viewer").scopes("lake." + THEIRS))
                    .text("/id"));
  }

  private static ScheduleBody scheduleOn(String schema) {
    return schedule("@yearly").name(schema).runs(conversion(schema).table("t").engine("idle"));
  }

  /** What an operation is sent. One that takes a body and is not here fails the test with a 400. */
  private static String body(String operation) {
    Body<?> body =
        switch (operation) {
          case "submitConversion" -> conversion(THEIRS).table("t");
          case "dropConversion" -> drop(THEIRS).table("t");
          case "submitUpkeep" -> upkeep(THEIRS);
          case "submitErasure" -> erasure(THEIRS);
          case "submitSurvey" -> survey(THEIRS);
          case "createSchedule" -> scheduleOn(THEIRS);
          case "replaceSchedule" -> scheduleOn(MINE);
          case "applySetup" -> setup().schedules(scheduleOn(THEIRS));
          case "createToken" -> token("wider", "viewer").scopes("lake." + THEIRS);
          default -> null;
        };
    return Objects.toString(body, "");
  }

  @Test
  void everyRouteOfTheDocumentRefusesOrLeavesOutAForeignScope() {
    Set<String> lists =
        Set.of(
            "listJobs",
            "listConvertedTables",
            "listSchedules",
            "listStores",
            "listTokens",
            "listBlockedErasures",
            "exportSetup");
    Set<String> ofNoTeam = Set.of("getMe", "listEngines");
    List<String> tried = new ArrayList<>();
    for (var route : get("/v3/api-docs").json().path("paths").properties()) {
      String path =
          route
              .getKey()
              .replace("{id}", theirIds.getOrDefault(route.getKey().split("/", -1)[3], ""))
              .replace("{store}", THEIRS)
              .replace("{puid}", "sales.t-id")
              .replace("{name}", "idle");
      for (var method : route.getValue().properties()) {
        String operation = method.getValue().path("operationId").asString();
        var answer = call(method.getKey().toUpperCase(Locale.ROOT), path, TOKEN, body(operation));
        if (lists.contains(operation) || ofNoTeam.contains(operation)) {
          assertThat(answer.status()).as(operation).isEqualTo(200);
          assertThat(answer.raw().body())
              .as(operation)
              .doesNotContain(THEIRS)
              .doesNotContain(theirIds.get("jobs"));
        } else {
          assertThat(answer.status()).as(operation + ": " + answer.raw().body()).isEqualTo(403);
          assertThat(answer.text("/detail"))
              .as(operation)
              .containsPattern(
                  "needs the scope (lake\\.|store:)" + THEIRS + "|needs the scope \\*");
        }
        if (lists.contains(operation)) {
          assertThat(
                  get(path + (operation.equals("listConvertedTables") ? "?schema=" + THEIRS : ""))
                      .raw()
                      .body())
              .as(operation + " for an admin")
              .contains(THEIRS);
        }
        tried.add(operation);
      }
    }
    assertThat(tried).hasSizeGreaterThan(44).containsAll(lists);
    assertThat(call("GET", "/actuator", TOKEN, "").text("/detail")).contains("the scope *");
  }

  @Test
  void aTeamsMetricsAreThoseOfWhatItsListsShow() {
    String waiting = submit(conversion(THEIRS).table("t"));
    String owner = newToken("viewer", "lake." + THEIRS, "store:" + THEIRS);

    List<String> own = series(owner);
    List<String> others = series(newToken("viewer", "lake." + newName(), "engine:local"));
    post("/api/v1/jobs/" + waiting + "/cancel", "");

    assertThat(own)
        .contains(
            "tarn_table_health{catalog=\"lake\",cow_catalog=\"lake\",cow_schema=\"%1$s\",cow_table=\"t_cow\",engine=\"idle\",health=\"FAILING\",mor_table=\"t\",schema=\"%1$s\"} 1.0"
                .formatted(THEIRS),
            "tarn_schedule_health{health=\"OK\",schedule=\"%s\"} 1.0".formatted(THEIRS),
            "tarn_store_failures_in_a_row{engine=\"idle\",store=\"%s\"} 0.0".formatted(THEIRS),
            "tarn_queue_depth{engine=\"local\"} 1.0")
        .allMatch(
            line ->
                line.contains(THEIRS)
                    || line.matches("tarn_(queue_depth|queue_oldest|jobs_running).*"));
    assertThat(others)
        .containsExactlyInAnyOrder(
            "tarn_queue_depth{engine=\"local\"} 0.0",
            "tarn_queue_oldest_seconds{engine=\"local\"} 0.0",
            "tarn_jobs_running{engine=\"local\"} 0.0");
    assertThat(series(ADMIN)).anyMatch(line -> line.startsWith("jvm_"));
  }

  private static List<String> series(String token) {
    var answer = call("GET", "/actuator/prometheus", token, "");
    assertThat(answer.status()).isEqualTo(200);
    return answer.raw().body().lines().filter(line -> !line.startsWith("#")).toList();
  }

  static Stream<ConversionBody> conversionsThatLeadOutside() {
    return Stream.of(
        conversionOf(entry(MINE).cowSchema(THEIRS)),
        conversionOf(entry(THEIRS).cowSchema(MINE)),
        conversionOf(entry(MINE).cowCatalog("serving")).method("MIRROR"),
        conversionOf(entry(MINE), entry(THEIRS)).dryRun(),
        conversion(MINE + "_too"),
        conversion("`" + MINE + ".x`"),
        conversionOf(entry("x").catalog("`lake." + MINE + "`")),
        conversionOf(entry(MINE).catalog("LAKE")),
        conversionOf(entry(MINE).cowLocation("s3a://ops/oms/" + THEIRS)),
        conversionOf(entry(MINE).cowLocation("s3a://ops/oms/" + MINE + "/../" + THEIRS)),
        conversion(MINE).outputPath("s3a://ops/oms/" + MINE + "-too"),
        batchFile("s3a://ops/oms/" + THEIRS + "/tables.json"));
  }

  @ParameterizedTest
  @MethodSource("conversionsThatLeadOutside")
  void noInputOfAConversionLeadsOutside(ConversionBody input) {
    ConversionBody body = input.engine("idle");

    assertThat(call("POST", "/api/v1/conversions", TOKEN, body).status()).isEqualTo(403);
    assertThat(
            call("PUT", "/api/v1/schedules/" + newName(), TOKEN, schedule("@yearly").runs(body))
                .status())
        .isEqualTo(403);
  }

  @Test
  void aTeamDoesAllOfItsOwnWorkAndSeesWhatOthersRunOnItsTables() {
    ConversionBody body =
        conversionOf(entry(MINE + ".eu").cowLocation(MY_FOLDER + "/cow")).engine("idle");
    String own = call("POST", "/api/v1/conversions", TOKEN, body).text("/id");
    String admins = submit(conversion(MINE).table("t").outputPath("s3a://ops/results/all"));
    String mixed = submit(conversionOf(entry(MINE), entry(THEIRS)));

    assertThat(call("GET", "/api/v1/jobs", TOKEN, "").items("id"))
        .contains(own, admins)
        .doesNotContain(mixed);
    for (String job : List.of(own, admins)) {
      assertThat(call("POST", "/api/v1/jobs/" + job + "/cancel", TOKEN, "").text("/state"))
          .isEqualTo("CANCELLED");
    }
    post("/api/v1/jobs/" + mixed + "/cancel", "");
    assertThat(call("POST", "/api/v1/jobs/" + admins + "/rerun", TOKEN, "").text("/detail"))
        .contains("needs the scope s3a://ops/results/all");
    running(call("POST", "/api/v1/jobs/" + own + "/rerun", TOKEN, "").text("/id"), 1)
        .report(1)
        .success();
  }

  @Test
  void aScheduleRunsWithItsAuthorsScopesWhoeverResumesIt() {
    String name = newName();
    call(
        "PUT",
        "/api/v1/schedules/" + name,
        TOKEN,
        schedule("@yearly").paused().runs(batchFile(MY_FOLDER + "/all.json").engine("idle")));
    post("/api/v1/schedules/" + name + "/resume", "");

    PlayedDriver driver = running(tick(name), 1);

    JsonNode assignment = driver.next().json().path("assignment");
    assertThat(assignment.path("scopes").valueStream().map(JsonNode::asString))
        .containsExactly("lake." + MINE, MY_FOLDER, "store:" + MINE);
    assertThat(assignment.path("type").asString()).isEqualTo("CONVERSION");
    // Its results may name any table in those scopes.
    assertThat(call("GET", "/api/v1/jobs/" + driver.jobId(), TOKEN, "").status()).isEqualTo(200);
    assertThat(
            call("GET", "/api/v1/jobs/" + driver.jobId(), newToken("viewer", MY_FOLDER), "")
                .status())
        .isEqualTo(403);
    driver.report(1).success();
  }

  @Test
  void aStoreFollowsOnlyWhatItsAuthorMayReach() {
    String route = PlayedStore.STORES + MINE;

    for (String source :
        List.of("s3a://ops/oms/**", "s3a://ops/oms/" + THEIRS, "hr", "hr.people", "*")) {
      assertThat(call("PUT", route, TOKEN, storeAt(MY_FOLDER).sources(source)).status())
          .as(source)
          .isEqualTo(403);
    }
    assertThat(
            call("PUT", route, TOKEN, storeAt("s3a://ops/oms/x").sources(MY_FOLDER + "/**"))
                .status())
        .isEqualTo(403);
    String declared =
        call("PUT", route, TOKEN, storeAt(MY_FOLDER).sources(MY_FOLDER + "/**")).raw().body();

    String storeOnly = newToken("operator", "store:" + MINE);
    assertThat(call("PUT", route, storeOnly, declared.getBytes(UTF_8)).status()).isEqualTo(200);
    assertThat(call("DELETE", route, storeOnly, "").text("/detail"))
        .startsWith("Cannot forget the store")
        .contains(MY_FOLDER);
    assertThat(
            call("POST", "/api/v1/setup/apply", storeOnly, "{'stores': [], 'prune': true}")
                .status())
        .isEqualTo(403);
    assertThat(call("PUT", route, storeOnly, storeAt(MY_FOLDER).sources(MY_FOLDER + "/t")).status())
        .isEqualTo(403);
    assertThat(
            call(
                    "POST",
                    route + "/refresh",
                    storeOnly,
                    stepOptions().checkpointBase("s3a://ops/oms/x"))
                .status())
        .isEqualTo(403);
    for (String caller : List.of(storeOnly, ADMIN)) {
      PlayedDriver driver = running(call("POST", route + "/refresh", caller, "").text("/id"), 1);
      assertThat(driver.next().json().at("/assignment/scopes").toString()).contains(MY_FOLDER);
      driver.report(1).success();
    }
  }

  @Test
  void aMistypedStoreIsNotAnsweredWithTheNamesOfOthers() {
    String typo = THEIRS + "x";

    var answer =
        call(
            "PUT",
            "/api/v1/schedules/typo",
            newToken("operator", "store:" + typo),
            schedule("@yearly").runs(onStore(typo)));

    assertThat(answer.text("/errors/0/message")).endsWith("is not a known store");
  }

  @Test
  void theWatsonxRoutesHoldToScopesToo() {
    String application = "{'application_details': {'class': '%s', 'arguments': [%s]}}";
    String register =
        application.formatted(
            "com.ibm.iceberg.apps.RegisterCowTable",
            "'--catalog=lake', '--schema=%s'".formatted(THEIRS));
    String process =
        application.formatted(
            "com.databricks.labs.deltaoms.process.OMSProcessRawActions",
            "'--baseLocation=s3a://ops/oms', '--dbName=%s'");
    String theirs = post(APPLICATIONS, register).text("/id");

    assertThat(
            List.of(
                call("POST", APPLICATIONS, TOKEN, register),
                call("POST", APPLICATIONS, TOKEN, process.formatted("undeclared")),
                call(
                    "POST",
                    APPLICATIONS,
                    newToken("operator", "s3a://ops/oms"),
                    process.formatted(THEIRS)),
                call("GET", APPLICATIONS + "/" + theirs, TOKEN, ""),
                call("GET", APPLICATIONS + "/" + theirs + "/state", TOKEN, ""),
                call("DELETE", APPLICATIONS + "/" + theirs, TOKEN, ""),
                call("DELETE", APPLICATIONS + "?application_id=" + theirs, TOKEN, "")))
        .extracting(TestService.Answer::status)
        .containsOnly(403);
    assertThat(call("GET", APPLICATIONS, TOKEN, "").raw().body()).doesNotContain(theirs);
    call("DELETE", APPLICATIONS + "/" + theirs, ADMIN, "");
  }

  @Test
  void aSettingThatCouldRedirectANameNeedsEveryScope() {
    ConversionBody body = conversion(MINE).table("t").engine("open");

    Function<String, Integer> status =
        key -> call("POST", "/api/v1/conversions", TOKEN, body.conf(key, "x")).status();

    assertThat(
            Stream.of(
                "spark.sql.catalog.lake.uri",
                "spark.sql.catalog.tokens.uri",
                "spark.sql.catalog.token",
                "spark.sql.catalog.lake.client.refresh-credentials-endpoint",
                "spark.sql.catalog.lake.gcs.oauth2.refresh-credentials-endpoint",
                "spark.sql.catalog.lake.adls.token-credential-provider",
                "spark.sql.catalog.lake.table-override.token"))
        .map(status)
        .containsOnly(403);
    assertThat(
            Stream.of(
                "spark.sql.catalog.lake.credential",
                "spark.sql.catalog.lake.s3.secret-access-key",
                "spark.sql.shuffle.partitions"))
        .map(status)
        .containsOnly(202);
  }

  @Test
  void anEmptyListOfScopesMakesNothing() {
    String name = newName();
    assertThat(
            List.of(
                post("/api/v1/tokens", token(name, "viewer").scopes()),
                post("/api/v1/schedules", scheduleOn(name).scopes()),
                call("PUT", PlayedStore.STORES + name, ADMIN, storeAt("s3a://ops/oms").scopes())))
        .allSatisfy(answer -> assertThat(answer.wrongFields()).containsExactly("scopes"));
  }

  @Test
  void anEditAddsToASchedulesScopesOnlyWhatItNeeds() {
    String route = "/api/v1/schedules/" + newName();
    ScheduleBody yearly = schedule("@yearly");
    call("PUT", route, ADMIN, yearly.scopes("lake.a", "lake.z").runs(survey("a")));

    assertThat(call("PUT", route, ADMIN, yearly.runs(survey("b"))).json().path("scopes"))
        .hasToString("[\"lake.a\",\"lake.b\",\"lake.z\"]");
    assertThat(
            call(
                    "PUT",
                    route,
                    newToken("operator", "lake.a", "lake.b", "lake.c", "other"),
                    yearly.runs(survey("c")))
                .json()
                .path("scopes"))
        .as("nor does it keep what its editor lacks")
        .hasToString("[\"lake.a\",\"lake.b\",\"lake.c\"]");
    assertThat(
            List.of(
                yearly.scopes("lake.a", "lake.b", "lake.c").runs(survey("d")),
                schedule("@yearly").runs(check().engine("idle")),
                schedule("@yearly")
                    .runs(batchFile("s3a://ops/oms/" + "x".repeat(500)).engine("idle"))))
        .map(edit -> call("PUT", route, ADMIN, edit).status())
        .containsOnly(403);
    assertThat(get(route).json().path("scopes")).hasSize(3);
  }

  @Test
  void anEditAddsToAStoresScopesOnlyWhatItNeeds() {
    PlayedStore store = PlayedStore.declare(newName());
    store.change(ADMIN, storeFields().scopes("s3a://ops/oms", "spark_catalog.sales"));

    assertThat(
            store
                .change(ADMIN, storeFields().with("scopes", null).sources("hr"))
                .json()
                .path("scopes"))
        .hasToString("[\"s3a://ops/oms\",\"spark_catalog.hr\",\"spark_catalog.sales\"]");
  }

  @Test
  void aScopedAdminMakesOnlyNarrowerTokens() {
    assertThat(Stream.of("*", "lake", "lake." + MINE + ".eu"))
        .map(
            scope ->
                call("POST", "/api/v1/tokens", TOKEN, token(newName(), "viewer").scopes(scope))
                    .status())
        .containsExactly(403, 403, 201);
    assertThat(call("POST", "/api/v1/tokens", TOKEN, token("all", "viewer")).status())
        .isEqualTo(403);
    assertThat(
            post(
                    "/api/v1/tokens",
                    token("bad", "viewer")
                        .scopes(
                            "lake.*",
                            "lake",
                            "",
                            "store:",
                            "stores:x",
                            "rel/path",
                            "lake.`a:b`",
                            "/" + "x".repeat(497)))
                .wrongFields())
        .containsExactly(
            "scopes[0]",
            "scopes[2]",
            "scopes[3]",
            "scopes[4]",
            "scopes[5]",
            "scopes[6]",
            "scopes[7]");
  }

  @Test
  void aRefusalNamesTheRoleAndMeSaysWhoCalls() {
    String viewer = newToken("viewer", "lake.sales", "Store:main", "/data/x/");

    assertThat(call("POST", "/api/v1/conversions", viewer, "{}").text("/detail"))
        .contains("needs the role operator");
    assertThat(call("POST", "/api/v1/conversions/drop", viewer, "{}").text("/detail"))
        .contains("needs the role admin");
    assertThat(call("GET", "/api/v1/me", viewer, "").raw().body())
        .endsWith(
            "\"role\":\"viewer\",\"scopes\":[\"file:/data/x\",\"lake.sales\",\"store:main\"]}");
    assertThat(get("/api/v1/me").raw().body())
        .isEqualTo("{\"name\":\"admin\",\"role\":\"admin\",\"scopes\":[]}");
  }

  @Test
  void anAdminsEditOrExportKeepsATeamsScopesUntilItGivesOthers() {
    String name = newName();
    String route = "/api/v1/schedules/" + name;
    ScheduleBody body =
        schedule("@yearly").name(name).runs(batchFile(MY_FOLDER + "/all.json").engine("idle"));
    JsonNode teams = call("PUT", route, TOKEN, body).json().path("scopes");

    assertThat(
            post("/api/v1/setup/apply", setup().schedules(body.cron("@monthly")))
                .json()
                .findValuesAsString("field"))
        .containsExactly("cron");
    assertThat(call("GET", route, TOKEN, "").json().path("scopes")).hasSize(3).isEqualTo(teams);
    JsonNode exported =
        get("/api/v1/setup")
            .json()
            .path("schedules")
            .valueStream()
            .filter(item -> item.path("name").asString().equals(name))
            .findFirst()
            .orElseThrow();
    call("DELETE", route, ADMIN, "");
    assertThat(call("PUT", route, ADMIN, exported.toString().getBytes(UTF_8)).json().path("scopes"))
        .isEqualTo(teams);

    assertThat(call("PUT", route, TOKEN, body.scopes("*")).status()).isEqualTo(403);
    assertThat(call("PUT", route, ADMIN, body.scopes("lake")).text("/detail"))
        .contains("needs the scope " + MY_FOLDER);
    assertThat(
            post("/api/v1/setup/apply", setup().schedules(body.scopes("*")))
                .json()
                .findValuesAsString("field"))
        .contains("scopes[0]");
    assertThat(get(route).json().path("scopes")).isEmpty();
  }

  @Test
  void anAdminHandsAStoreOverAndCanStillEditIt() {
    String route = PlayedStore.STORES + newName();
    StoreBody store = storeAt(MY_FOLDER);

    assertThat(call("PUT", route, ADMIN, store.scopes("lake")).status()).isEqualTo(403);
    call("PUT", route, ADMIN, store.scopes(MY_FOLDER));

    assertThat(call("PUT", route, ADMIN, store.freshness("1h")).text("/scopes/0"))
        .isEqualTo(MY_FOLDER);
  }
}
