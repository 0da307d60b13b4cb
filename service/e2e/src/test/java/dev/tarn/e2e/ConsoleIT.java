package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.client.model.Role;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The console's lists, forms, roles and outages, on a service that has 5,000 pairs and starts no
 * job.
 */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Browser.DRIVER, matches = ".+")
class ConsoleIT {
  private static final String LONG = "x".repeat(200);
  private static final String PAIRS =
      """
      INSERT INTO conversion_pair (engine, catalog, mor_schema, mor_table, cow_catalog, cow_schema, cow_table, method,
          last_job_id, last_synced_at, oldest_pin_at, retained_bytes, failure_job_id, failure_code, failure_message, failure_at, failures)
      SELECT 'local', 'lake', schema, name, 'lake', schema, name || '_cow', 'REGISTER', gen_random_uuid(), now() - interval '20 minutes',
             now() - interval '20 minutes', n * 1000, failure.*, (n %% 200 = 0)::integer
      FROM generate_series(1, 5000) AS n
           LEFT JOIN (SELECT gen_random_uuid(), 'BOOM' AS code, 'It broke. ' || repeat('y', 900), now()) AS failure ON n %% 200 = 0,
           LATERAL (SELECT 's' || n %% 10 AS schema, CASE n WHEN 200 THEN '%s' ELSE 't' || lpad(n::text, 4, '0') END AS name) AS named
      """
          .formatted(LONG);

  @TempDir private static Path home;
  private static TarnProcess tarn;

  @RegisterExtension final Browser browser = new Browser();

  @BeforeAll
  static void start() throws Exception {
    tarn =
        new TarnProcess(home)
            .settings(
                "tarn.engines.local: {max-running: 0, allowed-roots: ['s3a://lake']}\ntarn.webhooks.allowed-hosts: [hooks.example]")
            .start();
    try (Connection postgres = tarn.postgres();
        Statement statement = postgres.createStatement()) {
      statement.execute(PAIRS);
    }
  }

  @AfterAll
  static void stop() throws Exception {
    tarn.close();
  }

  /** Single quotes stand for double ones. */
  private static JsonNode call(String method, String route, String body) throws Exception {
    HttpResponse<String> answer = tarn.call(method, "/api/v1/" + route, body.replace('\'', '"'));
    assertThat(answer.statusCode()).as(answer.body()).isLessThan(300);
    return new ObjectMapper().readTree(answer.body());
  }

  private Browser asAdmin() {
    return browser.signIn(tarn, TarnProcess.TOKEN).awaitText("Running jobs");
  }

  private void awaitFirstRow(String text) {
    browser.eventually(
        () -> assertThat(browser.texts("tbody tr")).first().asString().contains(text));
  }

  @Test
  void fiveThousandPairsAreSearchedFilteredSortedAndPagedInTheAddress() {
    asAdmin()
        .awaitText("Failing or stale: 25 tables")
        .click("All 25 tables that are failing or stale");
    browser.eventually(
        () -> assertThat(browser.texts("td .badge")).hasSize(25).containsOnly("Failing"));
    browser.choose("Health", "Any").awaitText("1–50 of 5,000").click("Retained");
    awaitFirstRow("t5000");
    browser
        .type("Search", "LAKE.S7.")
        .awaitText("1–50 of 500")
        .click("Next")
        .awaitText("51–100 of 500");
    awaitFirstRow("t4497");

    browser
        .click("lake.s7.t4497")
        .awaitText("Converted to")
        .back()
        .awaitValue("Search", "LAKE.S7.");
    awaitFirstRow("t4497");
    browser.reload().click("Previous");
    awaitFirstRow("t4997");
    browser.click("Retained");
    awaitFirstRow("t0007");
    assertThat(browser.address()).endsWith("#/conversions?sort=retainedBytes&name=LAKE.S7.");
    assertThat(
            browser.script(
                "return Math.max(...performance.getEntriesByType('resource').filter(load => load.name.includes('/api/')).map(load => load.decodedBodySize))"))
        .isInstanceOfSatisfying(Long.class, size -> assertThat(size).isLessThan(200_000));
  }

  @Test
  void aLongNameLeavesEveryColumnInView() throws Exception {
    String conversion =
        "{'syncs': [{'catalog': 'lake', 'schema': 'long', 'morTable': '%s'}]}".formatted(LONG);
    String job = call("POST", "conversions", conversion).path("id").asText();
    call(
        "PUT",
        "schedules/" + LONG.substring(100),
        "{'cron': '@yearly', 'conversion': %s}".formatted(conversion));
    call(
        "PUT",
        "oms/stores/" + LONG.substring(140),
        "{'baseLocation': 's3a://lake/%s'}".formatted(LONG));

    asAdmin();
    for (String page :
        List.of("conversions", "jobs", "jobs/" + job, "schedules", "stores", "conversions/200")) {
      browser.open(page).awaitText(LONG).assertNothingIsPushedOff();
    }
    browser.tab("Status").awaitText("It broke").assertNothingIsPushedOff();
  }

  @Test
  void aWrongValueIsExplainedAtItsFieldInTheWordsOfTheForm() {
    asAdmin()
        .expectFailedCalls()
        .click("New conversion")
        .click("Convert")
        .awaitFault("Catalog", "Catalog: is required");
    browser
        .type("Catalog", "lake")
        .type("Schema", "a..b")
        .type("CoW table", "c")
        .type("Freshness", "soon");
    browser.choose("Deletes", "Vectors").click("Storage and speed").type("Tables at a time", "0");
    browser
        .click("Compact the source too, with the rewritten files")
        .click("Storage and speed")
        .click("Convert");

    browser.awaitFault("Schema", "Schema: has an empty part or an unpaired backtick: 'a..b'");
    browser.awaitFault(
        "CoW table", "CoW table: cannot be given for several tables; each is named <table>_cow");
    browser.awaitFault(
        "Freshness", "Freshness: must be a duration such as 30s, 5m or 24h, but is 'soon'");
    browser.awaitFault(
        "Tables at a time", "Tables at a time: must be between 1 and 1000, but is 0");
    browser.awaitText("cannot be combined with deletes Vectors");
    assertThat(browser.texts("main").get(0))
        .doesNotContain("syncs", "morTable", "compactSource", "parallelism", "Catalog:");

    browser
        .open("schedules/new")
        .type("Name", "wrong")
        .type("Time zone", "Europe/Pariss")
        .type("Catalog", "lake")
        .type("Schema", "s");
    browser
        .click("Add a table or schema")
        .type("Catalog", "lake")
        .type("Schema", "s")
        .click("Job options")
        .type("Labels", "team")
        .click("Create");
    browser
        .awaitFault("Labels", "Labels: needs name=value on each line, but has 'team'")
        .type("Labels", "team=a")
        .click("Create");
    browser.awaitFault(
        "Time zone",
        "Time zone: 'Europe/Pariss' is not a known time zone; did you mean Europe/Paris?");
    browser.awaitFault("Schema", "Schema: an earlier entry already converts the schema s");
  }

  @Test
  void aNewStoreDoesNotReplaceOneOfItsName() throws Exception {
    call("PUT", "oms/stores/taken", "{'baseLocation': 's3a://lake/first'}");

    asAdmin()
        .expectFailedCalls()
        .open("new/store")
        .type("Name", "taken")
        .type("Base location", "s3a://lake/second")
        .type("Source", "sales")
        .click("Declare");

    browser.awaitFault("Name", "Name: is taken. To change that store, open it and choose Edit");
    assertThat(call("GET", "oms/stores/taken", "").path("baseLocation").asText())
        .isEqualTo("s3a://lake/first");
  }

  @Test
  void aStoreIsMovedOrGivenARetentionOnlyOnceItsLossIsAccepted() throws Exception {
    call(
        "PUT",
        "oms/stores/moved",
        "{'baseLocation': 's3a://lake/moved/old', 'sources': [{'path': 's3a://lake/moved/t'}]}");
    browser
        .signIn(tarn, tarn.token(Role.ADMIN, "store:moved", "s3a://lake/moved"))
        .open("stores/moved/edit");

    assertThat(browser.type("Base location", "s3a://lake/moved/new").click("Save").decline())
        .contains("leaves s3a://lake/moved/old", "its audit are emptied at once");
    String setup =
        "{\"stores\": [{\"name\": \"moved\", \"baseLocation\": \"s3a://lake/moved/%s\", \"retention\": \"30d\"}]}";
    browser.tab("Set-up").type("Document", setup.formatted("other")).click("Dry run");
    assertThat(browser.click("Apply").decline())
        .contains("leaves s3a://lake/moved/old", "older than 30d, for good");
    assertThat(call("GET", "oms/stores/moved", "").toString())
        .contains("moved/old")
        .doesNotContain("30d");

    assertThat(browser.type("Document", setup.formatted("old")).click("Apply").confirm())
        .contains("older than 30d")
        .doesNotContain("leaves");
    browser.awaitText("What it changed");
    assertThat(call("GET", "oms/stores/moved", "").path("retention").asText()).isEqualTo("30d");
  }

  @Test
  void aSetUpThatWidensAnErasureAsksFirst() throws Exception {
    call(
        "PUT",
        "schedules/wider",
        "{'cron': '@yearly', 'erasure': {'catalog': 'lake', 'schema': 'wider', 'table': 't'}}");
    String setup =
        "{'schedules': [{'name': 'wider', 'cron': '@yearly', 'erasure': {'catalog': 'lake', 'schema': 'wider'}}]}";

    browser
        .signIn(tarn, tarn.token(Role.ADMIN))
        .tab("Set-up")
        .type("Document", setup.replace('\'', '"'))
        .click("Dry run");

    assertThat(browser.click("Apply").decline())
        .startsWith("Each run of the schedule wider will erase");
    assertThat(call("GET", "schedules/wider", "").at("/erasure/table").asText()).isEqualTo("t");
  }

  @Test
  void aScheduleWhoseOnlyStoreWasForgottenCanBeEdited() throws Exception {
    call("PUT", "oms/stores/lost", "{'baseLocation': 's3a://lake/lost'}");
    call("PUT", "schedules/orphan", "{'cron': '@yearly', 'oms': {'store': 'lost'}}");
    call("DELETE", "oms/stores/lost", "");

    browser
        .expectFailedCalls()
        .signIn(tarn, tarn.token(Role.ADMIN, "store:lost", "s3a://lake/lost"))
        .open("schedules/orphan/edit");

    browser
        .awaitValue("Store", "lost")
        .click("Save")
        .awaitFault("Store", "Store: 'lost' is not a known store");
    assertThat(browser.texts("option:checked")).contains("lost (no longer declared)");
  }

  @Test
  void anEditOfAScheduleChangesOnlyWhatWasEdited() throws Exception {
    String entries =
        "{'catalog': 'lake', 'schema': 'e%d', 'exclude': ['a,b'], 'include': ['d*'], 'columns': ['id', 'a,b']}";
    String syncs = String.join(",", IntStream.range(0, 30).mapToObj(entries::formatted).toList());
    ObjectNode expected =
        (ObjectNode)
            call(
                "PUT",
                "schedules/edited",
                """
                {'cron': '@yearly', 'paused': true, 'scopes': ['lake'], 'conversion': {'syncs': [%s], 'engine': 'local', 'retainCount': 0,
                 'excludeColumns': ['<b>ssn</b>'], 'branch': 'staging', 'tags': ['eod_*'],
                 'verify': false, 'conf': {'spark.hadoop.wxd.apikey': 'hidden'}, 'webhook': 'https://hooks.example/hidden'}}"""
                    .formatted(syncs));

    asAdmin().tab("Schedules").click("edited").click("Edit").type("Cron", "0 4 * * *");
    browser
        .choose("Method", "Mirror")
        .choose("Deletes", "Vectors")
        .type("Freshness", "2d")
        .type("Source tags to copy", "default")
        .click("Save")
        .awaitText("Paused", "0 4 * * *");

    JsonNode saved = call("GET", "schedules/edited", "");
    expected.put("cron", "0 4 * * *").set("updatedAt", saved.get("updatedAt"));
    expected
        .withObjectProperty("conversion")
        .put("method", "MIRROR")
        .put("deletes", "VECTORS")
        .put("freshness", "2d")
        .remove("tags");
    expected.withArray("/conversion/reset").add("TAGS");
    assertThat(saved).isEqualTo(expected);
  }

  @Test
  void anEditNeitherUndoesAnotherNorHidesAChangeOfScopes() throws Exception {
    String schedule =
        "{'cron': '%s', 'scopes': ['lake.mine'], 'survey': {'catalog': 'lake', 'schema': 'mine'}}";
    call("PUT", "schedules/shared", schedule.formatted("@yearly"));
    asAdmin().expectFailedCalls().open("schedules/shared/edit").type("Schema", "other");

    call("PUT", "schedules/shared", schedule.formatted("@monthly"));
    browser.click("Save").awaitText("admin has changed it since it was read. Reload the page");

    assertThat(browser.reload().type("Schema", "other").click("Save").confirm())
        .contains("were lake.mine, and are now lake.mine, lake.other");
    browser.awaitText("Survey of lake.other.*", "@monthly");
  }

  @Test
  void aNameOutsideTheScopesIsRefusedAtItsField() throws Exception {
    browser
        .expectFailedCalls()
        .signIn(tarn, tarn.token(Role.OPERATOR, "lake.s1", "store:own", "s3a://lake/own"));
    String outside = ": lies outside your scopes, which are lake.s1, s3a://lake/own, store:own";

    browser
        .click("New conversion")
        .type("Schema", "s2")
        .click("Convert")
        .awaitFault("Schema", "Schema" + outside);
    browser
        .open("new/store")
        .type("Base location", "s3a://lake/own")
        .type("Source", "s3a://lake/theirs/**")
        .click("Declare");
    browser.awaitFault("Source", "Source" + outside).awaitNoText("Base location:");
  }

  @Test
  void aSlowSubmissionLeavesTheUserOnThePageThatTheyMovedTo() throws Exception {
    asAdmin().open("jobs/new?catalog=lake&schema=slow");
    browser.script(
        """
        const real = fetch;
        window.fetch = (request) => real(request).then((reply) => (request.method === 'POST'
            ? new Promise((arrive) => { window.answer = () => arrive(reply); }) : reply));""");
    browser.click("Convert").open("new/store").type("Name", "typed");

    browser.eventually(() -> browser.script("answer()"));
    browser.eventually(
        () ->
            assertThat(browser.script("return sessionStorage['tarn-unanswered']")).isEqualTo("{}"));
    assertThat(browser.awaitValue("Name", "typed").address()).endsWith("#/new/store");
  }

  @Test
  void aScheduleIsMadeOfEachKindOfJob() throws Exception {
    call("PUT", "oms/stores/nightly", "{'baseLocation': 's3a://lake/oms'}");

    asAdmin()
        .open("stores/nightly")
        .click("Schedule")
        .type("Name", "kinds")
        .click("Create")
        .awaitText("Store refresh of store:nightly");
    browser
        .click("Edit")
        .choose("Submits", "Upkeep of a store")
        .choose("Store", "nightly")
        .click("Save")
        .awaitText("Store upkeep of store:nightly");
    browser
        .click("Edit")
        .choose("Submits", "A survey")
        .type("Catalog", "lake")
        .type("Schema", "k")
        .click("Save")
        .awaitText("Survey of lake.k.*");
    browser
        .click("Edit")
        .choose("Submits", "A drop")
        .type("Catalog", "lake")
        .type("Schema", "k")
        .type("Table", "t");
    assertThat(browser.click("Save").confirm()).startsWith("Drop lake.k.t_cow?");
    browser.awaitText("Drop of lake.k.t_cow");
    browser
        .click("Edit")
        .choose("Submits", "An upkeep")
        .choose("Trigger", "Commit")
        .type("Catalog", "lake")
        .type("Schema", "k")
        .type("Write at most", "1.5 GB")
        .click("Save");
    browser
        .awaitText("Upkeep of lake.k.*", "Each commit", "It has no job yet")
        .awaitNoText("Pairs");
    assertThat(call("GET", "schedules/kinds", "").at("/upkeep/maxBytes").asLong())
        .isEqualTo(1_500_000_000L);
    browser
        .click("Edit")
        .awaitValue("Write at most", "1500MB")
        .choose("Submits", "An erasure")
        .type("Cron", "@yearly");
    browser.type("Catalog", "lake").type("Schema", "k").type("Keep history of the last", "7d");
    assertThat(browser.click("Save").confirm())
        .startsWith("Destroy the history older than 7d of every table of lake.k");
    browser.awaitText("Erasure of lake.k.*");
    browser.click("Edit").choose("Submits", "An engine").click("Save").awaitText("Engine check of");
    browser
        .click("Edit")
        .choose("Submits", "A conversion")
        .type("Catalog", "lake")
        .type("Schema", "k")
        .type("Table", "t")
        .type("CoW table", "fast")
        .click("Save");

    browser.awaitText("Conversion of lake.k.t");
    assertThat(call("GET", "schedules/kinds", "").at("/conversion/syncs/0/cowTable").asText())
        .isEqualTo("fast");
    browser.click("Run now").awaitState("Queued").awaitText("Conversion", "lake.k.t");
  }

  @Test
  void aTokenIsCreatedUsedAndRevoked() {
    asAdmin()
        .expectFailedCalls()
        .tab("Tokens")
        .type("Name", "sales-ci")
        .choose("Role", "Operator")
        .type("Scopes", "lake.s1\nlake.*")
        .click("Create");
    browser.awaitFault(
        "Scopes",
        "Scopes, entry 2: must not hold a *, since a scope covers all below it, but is 'lake.*'");
    String token =
        browser
            .type("Scopes", "lake.s1\nengine:local")
            .click("Create")
            .awaitText("Copy the token sales-ci now")
            .texts(".secret")
            .get(0);
    browser.type("Name", "sales-ci").click("Create").awaitFault("Scopes", "Scopes: is required");
    browser
        .type("Scopes", "*")
        .click("Create")
        .awaitFault("Name", "Name: the name sales-ci is taken");

    browser
        .signIn(tarn, token)
        .awaitText("sales-ci · operator · lake.s1")
        .tab("Conversions")
        .awaitText("1–50 of 500");
    asAdmin().tab("Tokens").clickInRow("sales-ci", "button").confirm();
    browser
        .awaitNoText("sales-ci")
        .signIn(tarn, token)
        .awaitFault("Token", "Token: is unknown, or was revoked");
  }

  /** Every button of the pages, without those that only sort, page or unfold. */
  private List<String> offered(String token, List<String> pages) {
    browser.signIn(tarn, token).awaitText("Running jobs");
    return pages.stream()
        .flatMap(
            page ->
                browser
                    .open(page)
                    .awaitNoText("Cannot show")
                    .texts("main :is(button, .button):not(.sort, .plain)")
                    .stream())
        .filter(label -> !label.equals("Next"))
        .distinct()
        .toList();
  }

  @Test
  void eachCallerIsOfferedWhatTheirRoleAndScopesAllow() throws Exception {
    String conversion = "{'syncs': [{'catalog': 'lake', 'schema': 's2'}]}";
    String queued = call("POST", "conversions", conversion).path("id").asText();
    String cancelled = call("POST", "conversions", conversion).path("id").asText();
    call("POST", "jobs/" + cancelled + "/cancel", "");
    call("PUT", "oms/stores/team", "{'baseLocation': 's3a://lake/team'}");
    call(
        "PUT",
        "schedules/drops",
        "{'cron': '@yearly', 'drop': {'catalog': 'lake', 'schema': 's2', 'morTable': 't'}}");
    List<String> ofTables =
        List.of(
            "conversions",
            "conversions/2",
            "upkeep",
            "jobs/" + queued,
            "jobs/" + cancelled,
            "schedules/drops",
            "engines",
            "stores",
            "");
    List<String> ofStores =
        List.of("stores", "stores/team", "conversions", "schedules", "jobs", "setup", "");

    assertThat(offered(tarn.token(Role.VIEWER), ofTables)).isEmpty();
    assertThat(offered(tarn.token(Role.VIEWER), ofStores)).isEmpty();
    assertThat(browser.texts("nav a")).contains("Jobs").doesNotContain("Tokens");
    browser.open("jobs/new").awaitText("do not allow it");
    assertThat(offered(tarn.token(Role.OPERATOR, "lake.s2"), ofTables))
        .containsExactlyInAnyOrder(
            "Survey a schema",
            "New conversion",
            "Forget",
            "Turn into a mirror",
            "Edit",
            "Schedule",
            "Follow",
            "Sync",
            "Upkeep of the source",
            "New upkeep",
            "Cancel",
            "Retry what is left");
    assertThat(
            offered(
                tarn.token(Role.ADMIN, "read-only:lake.s2"), List.of("conversions/2", "upkeep")))
        .contains("Sync")
        .noneMatch(label -> label.matches("(?i).*(upkeep|eras).*"));
    assertThat(offered(tarn.token(Role.OPERATOR, "store:team"), ofStores))
        .containsExactlyInAnyOrder("Schedule", "Run a step", "Refresh", "New schedule", "Apply");
    assertThat(offered(TarnProcess.TOKEN, ofTables))
        .contains(
            "Drop the CoW table",
            "Edit",
            "Pause",
            "Check",
            "New store",
            "Erase deleted rows",
            "New erasure");
  }

  @Test
  void theSetUpIsTriedAndApplied() throws Exception {
    browser
        .expectFailedCalls()
        .signIn(tarn, tarn.token(Role.OPERATOR, "lake.applied"))
        .tab("Set-up");
    String setup =
        "{\"schedules\": [{\"name\": \"applied\", \"cron\": \"%s\", \"survey\": {\"catalog\": \"lake\", \"schema\": \"applied\"}}]}";
    browser
        .type("Document", setup.formatted("often"))
        .click("Apply")
        .awaitText("schedules[0].cron");
    browser
        .type("Document", setup.formatted("@yearly"))
        .click("Apply")
        .awaitText("What it would change", "1 change");
    assertThat(call("GET", "schedules?name=applied", "").path("items")).isEmpty();

    browser
        .click("Dry run")
        .click("Apply")
        .awaitText("What it changed")
        .tab("Schedules")
        .awaitText("Survey of lake.applied.*");
  }

  @Test
  void aSubmissionWhoseReplyIsLostMakesOneJob() throws Exception {
    String loseReplies =
        """
        const real = fetch;
        window.fetch = (request) => real(request).then((reply) => (request.method === 'POST' ? Promise.reject(new TypeError()) : reply));""";
    asAdmin().open("jobs/new?catalog=lake&schema=lost").script(loseReplies);
    browser
        .click("Convert")
        .awaitText("Tarn did not answer")
        .click("Convert")
        .awaitText("Tarn did not answer");

    browser
        .reload()
        .open("new/survey")
        .type("Catalog", "lake")
        .type("Schema", "between")
        .click("Survey")
        .awaitState("Queued");
    browser.open("jobs/new?catalog=lake&schema=lost").click("Convert").awaitState("Queued");
    assertThat(call("GET", "jobs?schema=lost", "").path("items")).hasSize(1);
    browser.back().click("Convert").awaitState("Queued");
    assertThat(call("GET", "jobs?schema=lost", "").path("items")).hasSize(2);
  }

  @Test
  @Tag("slow")
  void aPageRecoversFromARestartOfTheService() throws Exception {
    asAdmin().expectFailedCalls().open("jobs?name=restarted").awaitText("Nothing matches");

    tarn.terminate().onExit().join();
    browser.awaitText("Cannot reach Tarn");
    tarn.start();
    call("POST", "conversions", "{'syncs': [{'catalog': 'lake', 'schema': 'restarted'}]}");
    browser.awaitText("lake.restarted.*").awaitNoText("Cannot reach Tarn");

    tarn.terminate().onExit().join();
    browser.tab("Engines");
    tarn.start();
    browser.awaitText("Allowed roots").awaitNoText("Cannot reach Tarn");
  }
}
