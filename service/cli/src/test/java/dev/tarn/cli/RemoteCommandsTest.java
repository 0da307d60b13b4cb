package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands against answers that a real service seldom gives. */
@Tag("full")
class RemoteCommandsTest {
  private static final String NONE = "{\"items\": []}";

  private static final String JOB = "00000000-0000-0000-0000-000000000002";

  private record Answer(int status, String body) {}

  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> conditions = new CopyOnWriteArrayList<>();
  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private HttpServer server;
  @TempDir Path folder;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
          bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          conditions.addAll(exchange.getRequestHeaders().getOrDefault("If-Match", List.of()));
          exchange.getResponseHeaders().add("ETag", "\"seen\"");
          Answer answer = answers.remove();
          exchange.sendResponseHeaders(answer.status(), 0);
          exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(int status, String body) {
    answers.add(new Answer(status, body));
  }

  private String tarn(int status, String... words) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Tarn.class.getName()));
    command.addAll(List.of(words));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("TARN_HOME", folder.toString());
    builder.environment().put("TARN_URL", "http://127.0.0.1:" + server.getAddress().getPort());
    builder.environment().put("TARN_TOKEN", "test-token");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }

  private static String pair(String engine, String health) {
    return """
        {"id": 1, "engine": "%s", "cowCatalog": "lake", "cowSchema": "s", "cowTable": "t_cow",
         "health": "%s", "failuresInARow": 0, "followed": false}
        """
        .formatted(engine, health);
  }

  /** A followed pair of lake.s.{table}, with these further fields. */
  private static String followed(String table, String fields) {
    return """
        {"id": 1, "engine": "local", "catalog": "lake", "schema": "s", "morTable": "%1$s", "cowCatalog": "lake",
         "cowSchema": "s", "cowTable": "%1$s_cow", "method": "MIRROR", "health": "OK", "failuresInARow": 0,
         "followed": true, %2$s}
        """
        .formatted(table, fields);
  }

  /** A schedule that follows lake.s.t and was saved at noon, with these further fields. */
  private static String following(String fields) {
    return """
        {"id": "00000000-0000-0000-0000-000000000001", "name": "follow-lake.s.t", "trigger": "COMMIT",
         "paused": false, "health": "OK", "failuresInARow": 0, "updatedAt": "2026-03-01T12:00:00Z",
         "conversion": {"syncs": [{"catalog": "lake", "schema": "s", "morTable": "t"}]}, %s}
        """
        .formatted(fields);
  }

  private static String page(String... items) {
    return "{\"items\": [" + String.join(",", items) + "]}";
  }

  private void answerJob(String state, String... results) {
    answer(
        202,
        """
        {"id": "%s", "state": "%s", "finishedAt": "2026-03-01T12:00:00Z", "progress": {"done": 1, "total": 1}}
        """
            .formatted(JOB, state));
    answer(200, page(results));
  }

  private void answerSurveyOfANewTable() {
    answerJob(
        "SUCCEEDED",
        """
        {"kind": "survey", "catalog": "lake", "schema": "s", "table": "t", "status": "SURVEYED",
         "method": "MIRROR", "deletes": "POSITIONS"}
        """);
    answer(200, NONE);
  }

  @Test
  void rerunAndARunOfAScheduleWaitAndEndAsTheirJobDoes() throws Exception {
    answerJob("FAILED");
    answerJob("SUCCEEDED");

    assertThat(tarn(1, "rerun", JOB)).contains("Job " + JOB + " FAILED");
    assertThat(tarn(0, "schedules", "run", "nightly", "--json")).contains("\"results\" : [ ]");
    assertThat(requests)
        .contains("POST /api/v1/jobs/" + JOB + "/rerun", "POST /api/v1/schedules/nightly/run");
  }

  @Test
  void pairsPassesItsFiltersOn() throws Exception {
    answer(200, following("\"watching\": true"));
    answer(200, page(followed("t", "\"deletes\": \"VECTORS\", \"lagSeconds\": 2")));

    assertThat(tarn(0, "pairs", "lake.s.*", "--health", "ok", "--schedule", "follow-lake.s.t"))
        .containsPattern("lake.s.t +t_cow +OK +MIRROR +VECTORS +2.0s");
    assertThat(requests.get(1)).contains("health=OK", "name=lake.s.&", "scheduleId=00000000-");
  }

  @Test
  void followAsRecommendedConvertsFirstAndSavesNoDeletes() throws Exception {
    answer(404, "");
    answerSurveyOfANewTable();
    answerJob("SUCCEEDED");
    answer(404, "");
    answer(200, following("\"watching\": true"));
    answer(200, following("\"watching\": true"));
    answer(200, NONE);

    assertThat(tarn(0, "follow", "lake.s.t", "--as-recommended"))
        .contains("a new pair with MIRROR and POSITIONS", "Created the schedule");
    assertThat(bodies.get(requests.indexOf("POST /api/v1/conversions"))).contains("POSITIONS");
    assertThat(bodies.get(requests.indexOf("PUT /api/v1/schedules/follow-lake.s.t")))
        .doesNotContain("POSITIONS");
  }

  @Test
  void followAsRecommendedMakesNoScheduleIfAFirstSyncFails() throws Exception {
    answer(404, "");
    answerSurveyOfANewTable();
    answerJob("FAILED");

    assertThat(tarn(1, "follow", "lake.s.t", "--as-recommended")).contains("no schedule was made");
    assertThat(requests).noneMatch(request -> request.startsWith("PUT"));
  }

  @Test
  void followWaitsPastAnEarlierFailureAndASyncWithTheEarlierOptions() throws Exception {
    String schedule = following("\"watching\": true");
    String synced = "\"lastSyncedAt\": \"2026-03-01T12:00:01Z\", \"lagSeconds\": 0, \"deletes\": ";
    answer(200, schedule);
    answer(200, schedule);
    answer(200, schedule);
    answer(
        200,
        page(
            followed(
                "t",
                "\"health\": \"FAILING\", \"lastError\": {\"at\": \"2026-03-01T11:00:00Z\"}")));
    answer(200, schedule);
    answer(200, page(followed("t", synced + "\"REWRITE\"")));
    answer(200, page("{\"startedAt\": \"2026-03-01T11:59:59Z\"}"));
    answer(200, schedule);
    answer(200, page(followed("t", synced + "\"VECTORS\"")));
    answer(
        200,
        page(
            "{\"startedAt\": \"2026-03-01T12:00:01Z\", \"status\": \"SYNCED\", \"message\": \"Raised.\"}",
            "{\"startedAt\": \"2026-03-01T11:59:59Z\", \"status\": \"SYNCED\", \"message\": \"Earlier.\"}"));

    assertThat(tarn(0, "follow", "lake.s.t", "--deletes", "vectors"))
        .containsPattern("lake.s.t_cow +VECTORS +OK +0s")
        .contains("as soon as a commit is seen", "tarn schedules delete follow-lake.s.t")
        .contains("lake.s.t_cow: Raised.")
        .doesNotContain("Earlier.");
    assertThat(conditions).containsExactly("\"seen\"");
  }

  @Test
  void followKeepsAFailingScheduleThatItDidNotCreate() throws Exception {
    answer(200, following("\"watching\": true"));
    answer(200, following("\"watching\": false"));
    answer(200, following("\"watching\": false, \"lastError\": \"Cannot start the watcher\""));
    answer(200, NONE);

    assertThat(tarn(1, "follow", "lake.s.t"))
        .contains(
            "Cannot start the watcher",
            "The schedule stays",
            "tarn schedules delete follow-lake.s.t");
    assertThat(requests).noneMatch(request -> request.startsWith("DELETE"));
  }

  @Test
  void followRemovesItsNewScheduleAndAPairThatNeverWorked() throws Exception {
    answer(404, "");
    answer(200, following("\"watching\": false"));
    answer(200, following("\"watching\": true"));
    answer(
        200,
        page(
            followed(
                "t",
                "\"health\": \"FAILING\", \"lastError\": {\"at\": \"2026-03-01T12:00:01Z\"}")));
    answer(200, "");
    answer(200, page("{\"startedAt\": \"2026-03-01T12:00:01Z\"}"));
    answer(200, "");

    assertThat(tarn(1, "follow", "lake.s.t", "--json")).contains("\"removed\" : true");
    assertThat(requests)
        .filteredOn(request -> request.startsWith("DELETE"))
        .containsExactly(
            "DELETE /api/v1/schedules/00000000-0000-0000-0000-000000000001",
            "DELETE /api/v1/conversions/tables/1");
    assertThat(conditions).containsExactly("\"seen\"");
  }

  @Test
  void upkeepRemovesItsNewScheduleIfATableCannotBeFollowed() throws Exception {
    answer(404, "");
    answer(200, following("\"watching\": false"));
    answer(
        200,
        following("\"watching\": true, \"lastError\": \"Cannot follow lake.s.t: no such table\""));
    answer(200, "");

    assertThat(tarn(1, "upkeep", "lake.s.t", "--follow"))
        .contains("no such table", "Deleted the schedule");
    assertThat(requests)
        .startsWith("GET /api/v1/schedules/upkeep-lake.s.t")
        .endsWith("DELETE /api/v1/schedules/00000000-0000-0000-0000-000000000001");
  }

  @Test
  void eraseSubmitsNothingWithNeitherATerminalNorYes() throws Exception {
    answer(200, page(followed("t", "\"lagSeconds\": 0"), followed("other", "\"lagSeconds\": 0")));

    assertThat(tarn(1, "erase", "lake.s.t", "--keep", "7d"))
        .contains(
            "destroys the history older than 7d of lake.s.t and of its CoW tables (lake.s.t_cow).",
            "Give --yes");
    assertThat(requests).noneMatch(request -> request.startsWith("POST"));
  }

  @Test
  void statusNamesTheFollowedPairsThatAreFurthestBehind() throws Exception {
    answer(
        200,
        page(
            followed("a", "\"lagSeconds\": 0"),
            followed("b", "\"lagSeconds\": 1.26"),
            followed("c", "\"lagSeconds\": 119.7"),
            followed("d", "\"lagSeconds\": 0.5"),
            followed("e", "\"lagSeconds\": 3725"),
            followed("f", "\"lagSeconds\": null")));
    answer(200, NONE);
    answer(200, NONE);
    answer(200, NONE);

    assertThat(tarn(0, "status"))
        .startsWith(
            "Followed pairs: 1 up to date, 1 with unknown lag, 4 behind (lake.s.e_cow by 1h2m, lake.s.c_cow by 2m0s, lake.s.b_cow by 1.3s, ...)\n")
        .hasLineCount(2);
  }

  @Test
  void forgetNamesTheScheduleThatWillBringThePairBack() throws Exception {
    String pairs = page(followed("t", "\"lagSeconds\": 0"));
    answer(200, pairs);
    answer(200, page(following("\"watching\": true")));
    answer(200, pairs);
    answer(200, "");

    assertThat(tarn(0, "forget", "lake.s.t_cow"))
        .contains("comes back", "tarn schedules delete follow-lake.s.t");
  }

  @Test
  void statusReadsEveryPage() throws Exception {
    answer(200, "{\"items\": [" + pair("local", "OK") + "], \"next\": \"more\"}");
    answer(200, "{\"items\": [" + pair("yarn", "STALE") + "]}");
    answer(200, NONE);
    answer(200, NONE);
    answer(200, NONE);

    assertThat(tarn(1, "status"))
        .containsPattern("STALE +pair +lake.s.t_cow on yarn")
        .contains("0 failing, 1 stale, 1 OK")
        .hasLineCount(3);
    assertThat(requests.get(1)).contains("cursor=more");
  }

  @Test
  void statusListsWhatIsPendingWithoutFailing() throws Exception {
    answer(200, "{\"items\": [" + pair("local", "PENDING") + "]}");
    answer(200, NONE);
    answer(200, NONE);
    answer(200, NONE);

    assertThat(tarn(0, "status"))
        .containsPattern("PENDING +pair +lake.s.t_cow")
        .contains("0 failing, 0 stale, 0 OK, 1 pending");
  }

  @Test
  void statusFailsForABlockedErasureOfItsSchema() throws Exception {
    String blocked =
        """
        {"table": "lake.%s.t", "since": "2026-03-01T12:00:00Z", "blockers": [{"kind": "TAG", "name": "eod"}]}""";
    answer(200, NONE);
    answer(200, NONE);
    answer(200, page(blocked.formatted("s"), blocked.formatted("s2")));

    assertThat(tarn(1, "status", "lake.s"))
        .containsPattern("lake.s.t .* TAG eod")
        .doesNotContain("s2");
  }

  @Test
  void forgetDoesNotChooseAmongEngines() throws Exception {
    answer(200, "{\"items\": [" + pair("local", "OK") + "," + pair("yarn", "OK") + "]}");

    assertThat(tarn(1, "forget", "lake.s.t_cow")).contains("--engine of local, yarn");
    assertThat(requests).hasSize(1);
  }

  @Test
  void aTablesHistoryIsForgottenOnlyIfItsNameMeansOneTable() throws Exception {
    answer(200, "{\"items\": [{\"puid\": \"p1\"}, {\"puid\": \"p2\"}]}");
    answer(200, "{\"items\": [{\"puid\": \"p2\"}]}");
    answer(202, "{\"id\": \"00000000-0000-0000-0000-000000000001\"}");

    assertThat(tarn(1, "oms", "forget", "main", "orders")).contains("Give a puid: p1");
    tarn(0, "oms", "forget", "main", "web.orders", "--no-wait");

    assertThat(requests).hasSize(3).endsWith("DELETE /api/v1/oms/stores/main/tables/p2/history");
  }

  @Test
  void schemaChangesTakeTheirFiltersAndMarkWhatIsWithheld() throws Exception {
    answer(
        200,
        "{\"items\": [{\"kind\": \"PROPERTY_CHANGED\", \"name\": \"url\", \"withheld\": true}]}");

    assertThat(
            tarn(
                0,
                "insights",
                "schema-changes",
                "main",
                "--kind",
                "property_changed",
                "--column",
                "url"))
        .containsPattern("PROPERTY_CHANGED +url +\\*{3} +\\*{3}");
    assertThat(requests.get(0)).endsWith("/schema-changes?kind=PROPERTY_CHANGED&column=url");
  }

  @Test
  void aTokenIsAskedForOnlyOnce() throws Exception {
    answer(503, "");
    answer(200, "{}");
    answer(504, "");

    assertThat(tarn(1, "tokens", "create", "ci", "--role", "viewer")).contains("revoke it");
    assertThat(requests).containsExactly("GET /api/v1/me", "GET /api/v1/me", "POST /api/v1/tokens");
  }

  @Test
  void aDeletionWhoseAnswerWasLostSucceeds() throws Exception {
    answer(200, "{\"id\": \"00000000-0000-0000-0000-000000000001\", \"name\": \"nightly\"}");
    answer(504, "");
    answer(404, "");

    assertThat(tarn(0, "schedules", "--json", "delete", "nightly"))
        .contains("\"name\" : \"nightly\"");
  }

  @Test
  void aFilesOwnFaultsAreListedWhileTheServiceIsAway() throws Exception {
    Path file = Files.writeString(folder.resolve("lake.yaml"), "stores: []\nshedules: []\n");
    answer(503, "");

    assertThat(tarn(1, "apply", "-f", file.toString()))
        .contains("did not check the rest", "lake.yaml:2: shedules: ");
  }

  @Test
  void aLogCanNeitherSteerTheTerminalNorHoldForgedLines() throws Exception {
    answer(200, "{\"items\": [\"t\\u001b[2J\\u202e\\nINFO forged\"], \"complete\": true}");

    assertThat(tarn(0, "logs", "00000000-0000-0000-0000-000000000001"))
        .isEqualTo("t\\u001b[2J\\u202e\\nINFO forged\n");
  }

  @Test
  void aRefreshDoesNotUndoAChangeThatCameAfterItsRead() throws Exception {
    answer(200, "{\"name\": \"main\", \"baseLocation\": \"/oms\", \"sources\": []}");
    answer(412, "{\"detail\": \"ann has changed it\"}");

    assertThat(tarn(1, "oms", "refresh", "main", "--retention", "90d")).contains("ann has changed");
    assertThat(conditions).containsExactly("\"seen\"");
  }
}
