package dev.tarn.upkeep;

import static dev.tarn.ScheduleBody.following;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.post;
import static dev.tarn.UpkeepBody.upkeep;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.ScheduleBody;
import dev.tarn.TestService;
import dev.tarn.UpkeepBody;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.Write;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.launch.PlayedReport;
import dev.tarn.launch.PlayedWatcher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** The service's side of upkeep on commit, with the watcher and the drivers played. */
class UpkeepOnCommitTest {
  private static final String ENGINE = "kept";
  private static final String KEEPS_THE_WATCHER = "/api/v1/schedules/keeps-the-upkeep-watcher";
  private static PlayedWatcher watcher;

  private final String schema = newName();
  private final String route = "/api/v1/schedules/" + schema;
  private final UpkeepBody vectors =
      upkeep(schema, "tmp_*").engine(ENGINE).with("deletes", "VECTORS");
  private UUID id;

  @BeforeAll
  static void startWatcher() {
    call("PUT", KEEPS_THE_WATCHER, ADMIN, following(upkeep(newName()).engine(ENGINE)));
    watcher = PlayedWatcher.running(ENGINE);
  }

  @AfterEach
  void stopFollowing() {
    List<String> open = openJobs();
    call("DELETE", route, ADMIN, "");
    open.forEach(job -> post("/api/v1/jobs/" + job + "/cancel", ""));
  }

  @AfterAll
  static void endWatcher() {
    call("DELETE", KEEPS_THE_WATCHER, ADMIN, "");
  }

  private void declare(ScheduleBody schedule) {
    TestService.Answer answer = call("PUT", route, ADMIN, schedule);
    assertThat(answer.status()).as(answer.raw().body()).isEqualTo(200);
    id = UUID.fromString(answer.text("/id"));
  }

  private Write write(String table, String lastWrite) {
    return new Write(id, new TableName("lake", Namespace.parse(schema), table), lastWrite);
  }

  /** After all that is due has been submitted. */
  private List<String> openJobs() {
    // A poll passes over a schedule that is locked, as by the service's own poll.
    TestService.bean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> {
              sql("SELECT id FROM schedule WHERE id = ? FOR NO KEY UPDATE")
                  .param(id)
                  .query()
                  .listOfRows();
              TestService.bean(UpkeepOnCommit.class).poll();
            });
    return sql("SELECT id::text FROM job WHERE schedule_id = ? AND finished_at IS NULL")
        .param(id)
        .query(String.class)
        .list();
  }

  /** The report of the one open job, which must be for just these tables. */
  private PlayedReport jobFor(String... tables) {
    List<String> open = openJobs();
    assertThat(open).hasSize(1);
    assertThat(job(open.get(0)).json().path("worksOn").valueStream().map(JsonNode::asString))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(tables).map(table -> "lake." + schema + "." + table).toList());
    return PlayedDriver.running(open.get(0), 1).report(1).mustBeAccepted();
  }

  private Map<String, Object> result(String table, String status, Object... more) {
    Map<String, Object> fields =
        new HashMap<>(
            Map.of(
                "catalog",
                "lake",
                "schema",
                schema,
                "table",
                table,
                "status",
                status,
                "durationMs",
                1));
    for (int i = 0; i < more.length; i += 2) {
      fields.put((String) more[i], more[i + 1]);
    }
    return fields;
  }

  private void finish(String... tables) {
    PlayedReport report = jobFor(tables);
    Stream.of(tables).forEach(table -> report.result("upkeep", result(table, "DONE")));
    report.successAndExit();
  }

  private void letPass(String time) {
    sql("UPDATE upkeep_table SET not_before = not_before - :time::interval, waiting_since = waiting_since - :time::interval WHERE schedule_id = :id")
        .param("time", time)
        .param("id", id)
        .update();
  }

  private static JdbcClient.StatementSpec sql(String text) {
    return TestService.bean(JdbcClient.class).sql(text);
  }

  @Test
  void onlyTheTablesThatWereWrittenGetAJob() {
    declare(following(vectors));
    assertThat(watcher.list().schedules())
        .filteredOn(followed -> followed.id().equals(id))
        .singleElement()
        .satisfies(
            followed -> assertThat(followed.upkeep()).hasToString("[lake." + schema + ".*]"));
    watcher.tells(write("a", "1"), write("b", null), write("tmp_a", "1"));
    finish("a", "b");

    // A new watcher tells of every table again, and an expiry may have taken the last write.
    watcher.tells(write("a", "1"), write("b", null));
    watcher.tells(write("a", null));
    assertThat(openJobs()).isEmpty();

    watcher.tells(write("b", "1"));
    finish("b");
    assertThat(openJobs()).isEmpty();
    assertThat(get(route).text("/health")).isEqualTo("OK");
  }

  @Test
  void writesDuringARunGiveOneMoreRun() {
    declare(following(vectors));
    watcher.tells(write("a", "1"));
    PlayedReport first = jobFor("a");
    watcher.tells(write("a", "2"));
    watcher.tells(write("a", "3"));
    assertThat(openJobs()).hasSize(1);

    first.result("upkeep", result("a", "DONE")).successAndExit();
    finish("a");
    assertThat(openJobs()).isEmpty();
  }

  @Test
  void rewritesArePacedAndASaveRunsEveryTableAtOnce() {
    declare(following(vectors.without("deletes")));
    watcher.tells(write("a", "1"));
    finish("a");
    watcher.tells(write("a", "2"));
    assertThat(openJobs()).isEmpty();
    letPass("5 minutes");
    finish("a");

    declare(following(vectors).minInterval("1h"));
    watcher.tells(write("a", "2"));
    finish("a");
    watcher.tells(write("a", "3"));
    letPass("50 minutes");
    assertThat(openJobs()).isEmpty();
  }

  @Test
  void aFailingTableFailsTheScheduleAndIsTriedAgainWithNoNewWrite() {
    declare(following(vectors).minInterval("1m"));
    watcher.tells(write("a", "1"), write("b", "1"), write("dropped", "1"));
    jobFor("a", "b", "dropped")
        .result("upkeep", result("a", "DONE"))
        .result(
            "upkeep",
            result("b", "FAILED", "errorCode", "ACCESS_DENIED", "message", "No right to b"))
        .result("upkeep", result("dropped", "FAILED", "errorCode", "TABLE_NOT_FOUND"))
        .failure();

    watcher.tells(write("c", "1"));
    finish("c");
    assertThat(get(route).text("/health")).isEqualTo("FAILING");
    assertThat(get(route).text("/healthReason")).contains("No right to b");

    letPass("1 minute");
    finish("b");
    assertThat(get(route).text("/health")).isEqualTo("OK");
  }

  @Test
  void deferredWorkGoesOnAndTurnsTheScheduleStaleIfItNeverEnds() {
    declare(following(vectors).minInterval("1m"));
    watcher.tells(write("a", "1"));
    jobFor("a").result("upkeep", result("a", "DEFERRED", "commits", 1)).successAndExit();
    assertThat(openJobs()).isEmpty();
    letPass("8 minutes");
    jobFor("a").result("upkeep", result("a", "DEFERRED", "commits", 0)).successAndExit();

    assertThat(get(route).text("/health")).isEqualTo("STALE");
    assertThat(get(route).text("/healthReason")).contains("lake." + schema + ".a");
    letPass("1 minute");
    finish("a");
    assertThat(get(route).text("/health")).isEqualTo("OK");
  }

  @Test
  void aDriverThatDiesLosesNoWriteAndAPauseHoldsItBack() {
    declare(following(vectors).minInterval("1m"));
    watcher.tells(write("a", "1"));
    jobFor("a").failure();
    assertThat(get(route).text("/health")).isEqualTo("FAILING");

    post(route + "/pause", "");
    letPass("1 minute");
    assertThat(openJobs()).isEmpty();
    post(route + "/resume", "");
    finish("a");
    assertThat(get(route).text("/health")).isEqualTo("OK");
  }
}
