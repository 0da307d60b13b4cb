package dev.tarn.conversion;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ConversionBody.conversionOf;
import static dev.tarn.EntryBody.entry;
import static dev.tarn.ScheduleBody.following;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.metric;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.post;
import static dev.tarn.conversion.Poll.at;
import static dev.tarn.conversion.Poll.gone;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.ConversionBody;
import dev.tarn.ScheduleBody;
import dev.tarn.TestService;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.contract.watch.WatchList;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.launch.PlayedWatcher;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** The service's side of following, with the watcher and the drivers played. */
class FollowingTest {
  private static final String ENGINE = "following";
  private static final String KEEPS_THE_WATCHER = "/api/v1/schedules/keeps-the-watcher";
  private static PlayedWatcher watcher;

  private final String schema = newName();
  private final String route = "/api/v1/schedules/" + schema;
  private final ConversionBody all = conversion(schema).engine(ENGINE);
  private UUID id;

  @BeforeAll
  static void startWatcher() {
    call("PUT", KEEPS_THE_WATCHER, ADMIN, following(conversion(newName()).engine(ENGINE)));
    watcher = PlayedWatcher.running(ENGINE);
  }

  @AfterEach
  void stopFollowing() {
    call("DELETE", route, ADMIN, "");
    openJobs().forEach(job -> post("/api/v1/jobs/" + job + "/cancel", ""));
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

  private List<PairState> see(Poll... polls) {
    return watcher
        .sees(Stream.of(polls).map(poll -> poll.build(id, schema)).toArray(Sighting[]::new))
        .pairs();
  }

  /** Oldest first, after all that is due has been submitted. */
  private List<String> openJobs() {
    // A poll passes over a schedule that is locked, as by the service's own poll.
    TestService.bean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> {
              sql("SELECT id FROM schedule WHERE id = ? FOR NO KEY UPDATE")
                  .param(id)
                  .query()
                  .listOfRows();
              TestService.bean(DueSyncs.class).poll();
            });
    return sql("SELECT id::text FROM job WHERE schedule_id = ? AND finished_at IS NULL ORDER BY seq")
        .param(id)
        .query(String.class)
        .list();
  }

  /** The driver of the newest job, which must be for just these tables. */
  private PlayedDriver jobFor(String... tables) {
    List<String> open = openJobs();
    assertThat(open).isNotEmpty();
    String job = open.get(open.size() - 1);
    assertThat(TestService.job(job).json().path("worksOn").valueStream().map(JsonNode::asString))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(tables).map(table -> "lake." + schema + "." + table).toList());
    return PlayedDriver.running(job, 1);
  }

  private PlayedResult synced(String table, String version) {
    return PlayedResult.synced(schema, table).deletes("VECTORS").shows(version);
  }

  private static void finish(PlayedDriver driver, PlayedResult... results) {
    driver.report(1).results(results).mustBeAccepted().successAndExit();
  }

  private void failAlone(String table, String code) {
    jobFor(table)
        .report(1)
        .results(PlayedResult.failed(schema, table, code))
        .mustBeAccepted()
        .failure();
  }

  /** Follows the schema, and brings these tables to version 1. */
  private void followLevel(ScheduleBody schedule, String... tables) {
    declare(schedule);
    see(Stream.of(tables).map(table -> at(table, "1")).toArray(Poll[]::new));
    finish(
        jobFor(tables),
        Stream.of(tables).map(table -> synced(table, "1")).toArray(PlayedResult[]::new));
  }

  private JsonNode pair(String table) {
    return get("/api/v1/conversions/tables?schema=" + schema + "&morTable=" + table)
        .json()
        .at("/items/0");
  }

  private String health(String table) {
    return pair(table).path("health").asString();
  }

  private void letPass(String time) {
    sql("""
            UPDATE conversion_pair SET last_synced_at = last_synced_at - :time::interval, checked_at = checked_at - :time::interval,
              behind_since = behind_since - :time::interval, moved_at = moved_at - :time::interval, failure_at = failure_at - :time::interval,
              trim_due_at = trim_due_at - :time::interval
            WHERE mor_schema = :schema
            """)
        .param("time", time)
        .param("schema", schema)
        .update();
    sql("""
            WITH links AS (UPDATE pair_schedule SET compared_as_of = compared_as_of - :time::interval WHERE schedule_id = :id)
            UPDATE schedule SET updated_at = updated_at - :time::interval WHERE id = :id
            """)
        .param("time", time)
        .param("id", id)
        .update();
  }

  private static JdbcClient.StatementSpec sql(String text) {
    return TestService.bean(JdbcClient.class).sql(text);
  }

  @Test
  void aJobIsMadeOnlyForTheTablesThatMoved() {
    declare(following(all));
    assertThat(
            see(at("a", "1"), at("b", "1"), at("plain", "1").notMergeOnRead(), gone("temporary")))
        .extracting(state -> state.freshness() != null)
        .containsExactly(true, true, false, false);
    assertThat(get("/api/v1/conversions/tables?scheduleId=" + id).items("health"))
        .containsExactly("PENDING", "PENDING");
    assertThat(pair("a").path("lagSeconds").isNull()).isTrue();
    finish(jobFor("a", "b"), synced("a", "1"), synced("b", "1"));

    assertThat(see(at("a", "1"), at("b", "1")))
        .extracting(PairState::shownVersion)
        .containsOnly("1");
    assertThat(openJobs()).isEmpty();

    see(at("a", "1").knowing("1"), at("b", "2").knowing("1").notMergeOnRead());
    finish(jobFor("b"), synced("b", "2"));
    assertThat(openJobs()).isEmpty();
    assertThat(get("/api/v1/jobs?catalog=lake&schema=" + schema + "&scheduled=true").items("id"))
        .hasSize(2);
    assertThat(get("/api/v1/jobs?catalog=lake&schema=" + schema + "&scheduled=false").items("id"))
        .isEmpty();
  }

  @Test
  void commitsDuringASyncGiveOneMoreSync() {
    followLevel(following(all), "a");
    see(at("a", "2").knowing("1"));
    PlayedDriver driver = jobFor("a");
    PlayedResult readEarlier = synced("a", "2");

    see(at("a", "3").knowing("1"));
    see(at("a", "4").knowing("1"));
    assertThat(openJobs()).hasSize(1);
    finish(driver, readEarlier);
    assertThat(pair("a").path("lagSeconds").asDouble()).isPositive();

    assertThat(see(at("a", "4").knowing("1")).get(0).shownVersion()).isEqualTo("2");
    see(at("a", "4").knowing("2"));
    finish(jobFor("a"), synced("a", "4"));
    see(at("a", "4").knowing("2"));
    assertThat(openJobs()).isEmpty();
    assertThat(pair("a").path("lagSeconds").asDouble(-1)).isZero();
  }

  @Test
  void aPollThatIsOlderThanTheLastSyncMakesNoJob() {
    followLevel(following(all), "a");
    see(at("a", "2").knowing("1"));
    finish(jobFor("a"), synced("a", "3"));

    see(at("a", "2").knowing("1"));

    assertThat(openJobs()).isEmpty();
    assertThat(pair("a").path("lagSeconds").asDouble(-1)).isZero();
  }

  @Test
  void rewritesWaitFiveMinutesAndTheLagCountsFromTheOldestCommit() {
    declare(following(all));
    see(at("a", "1"), at("b", "1"));
    finish(jobFor("a", "b"), synced("a", "1").deletes("REWRITE"), synced("b", "1"));
    letPass("4 minutes");

    see(at("a", "2").knowing("1").committed(ofMinutes(3)));
    see(at("a", "3").knowing("1").committed(ofMinutes(1)));

    assertThat(openJobs()).isEmpty();
    assertThat(pair("a").path("lagSeconds").asDouble()).isBetween(180.0, 235.0);
    assertThat(metric("tarn_table_lag_seconds", schema, "a_cow")).isBetween(180.0, 235.0);
    TestService.Answer byLag = get("/api/v1/conversions/tables?sort=lagSeconds&schema=" + schema);
    assertThat(byLag.items("morTable")).containsExactly("b", "a");
    assertThat(byLag.items("minInterval")).containsExactly("0s", "5m");
    assertThat(byLag.items("freshness")).containsExactly("5m", "15m");
    assertThat(byLag.items("health")).containsOnly("OK");

    letPass("1 minute");
    finish(jobFor("a"), synced("a", "3").with("lagSeconds", 241.5));
    assertThat(
            get("/api/v1/conversions/tables/" + pair("a").path("id") + "/syncs")
                .text("/items/0/lagSeconds"))
        .isEqualTo("241.5");
  }

  @Test
  void aWritersClockCannotMakeTheLagLongerThanSinceTheLastCheck() {
    followLevel(following(all).minInterval("1h"), "a");

    see(at("a", "2").knowing("1").committed(ofDays(1)));

    assertThat(openJobs()).isEmpty();
    assertThat(pair("a").path("lagSeconds").asDouble()).isBetween(0.001, 120.0);
    assertThat(pair("a").path("freshness").asString()).isEqualTo("125m");
  }

  @Test
  void aPairIsStaleByItsLagOrItsLastCheckAndNotByItsLastSync() {
    followLevel(following(all.freshness("2m")).minInterval("30d"), "a");
    letPass("1 day");
    assertThat(pair("a").path("healthReason").asString())
        .startsWith("No good check of lake." + schema + ".a since");
    assertThat(pair("a").path("lagSeconds").isNull()).isTrue();
    assertThat(get(route).text("/health")).isEqualTo("STALE");

    assertThat(see(at("a", "1").knowing("1")).get(0).freshness()).isEqualTo(Duration.ofMinutes(2));
    assertThat(List.of(health("a"), get(route).text("/health"))).containsOnly("OK");

    see(at("a", "2").knowing("1"));
    letPass("3 minutes");
    see(at("a", "2").knowing("1"));
    assertThat(health("a")).isEqualTo("STALE");
    assertThat(get(route).text("/healthReason"))
        .startsWith("No good sync of the commits to lake." + schema + ".a since");
  }

  @Test
  void aFailingTableBacksOffAloneAndFailsItsScheduleUntilItIsMended() {
    followLevel(following(all), "bad", "good");
    see(at("bad", "2").knowing("1"));
    failAlone("bad", "UNAVAILABLE");
    // Its next try is so far off that no slow machine reaches it.
    sql("UPDATE conversion_pair SET failures = 7 WHERE mor_schema = ? AND mor_table = 'bad'")
        .param(schema)
        .update();

    see(at("bad", "3").knowing("1"), at("good", "2").knowing("1"));
    finish(jobFor("good"), synced("good", "2"));
    letPass("4 minutes");
    assertThat(openJobs()).isEmpty();
    assertThat(get(route).text("/healthReason")).isEqualTo("Because of UNAVAILABLE");

    see(at("good", "2").knowing("2"));
    letPass("80 seconds");
    finish(jobFor("bad"), synced("bad", "3"));
    assertThat(get(route).text("/health")).isEqualTo("OK");
  }

  @Test
  void savingTheScheduleTriesItsFailingPairsAgainAtOnce() {
    followLevel(following(all), "a");
    see(gone("a").knowing("1"));
    failAlone("a", "TABLE_NOT_FOUND");

    declare(following(all));
    see(gone("a").knowing("1"));

    failAlone("a", "TABLE_NOT_FOUND");
    see(gone("a").knowing("1"));
    assertThat(openJobs()).isEmpty();
  }

  @Test
  void aPairThatNoJobHasReachedGoesWithItsSchedule() {
    followLevel(following(all), "synced");
    see(at("excluded", "1"), at("waiting", "1"));
    String pairs = "/api/v1/conversions/tables?sort=source&schema=" + schema;

    declare(following(conversionOf(entry(schema).exclude("excluded")).engine(ENGINE)));
    assertThat(get(pairs).items("morTable")).containsExactly("synced", "waiting");
    call("DELETE", route, ADMIN, "");
    assertThat(get(pairs).items("morTable")).containsExactly("synced");
  }

  @Test
  void aPairWhoseCowSchemaIsMissingStaysFailingAndBacksOff() {
    declare(following(all));
    see(at("a", "1"));

    failAlone("a", "SCHEMA_NOT_FOUND");

    assertThat(pair("a").path("failuresInARow").asInt()).isEqualTo(1);
    assertThat(get(route).text("/health")).isEqualTo("FAILING");
  }

  @Test
  void aJobThatIsTriedAgainHoldsUpNoOtherTable() {
    followLevel(following(all), "large", "small");
    see(at("large", "2").knowing("1"));
    jobFor("large").report(1).outOfMemory();

    see(at("small", "2").knowing("1"));

    finish(jobFor("small"), synced("small", "2"));
  }

  @Test
  void aSlowJobHoldsUpNeitherOtherTablesNorItsOwnFinishedOnes() {
    followLevel(following(all), "slow", "quick", "other");
    see(at("slow", "2").knowing("1"), at("quick", "2").knowing("1"));
    PlayedDriver driver = jobFor("slow", "quick");
    driver.report(1).result(synced("quick", "2")).mustBeAccepted().send();
    see(at("quick", "3").knowing("2"), at("other", "2").knowing("1"), at("slow", "3").knowing("1"));
    assertThat(openJobs()).hasSize(1);

    sql("UPDATE attempt SET first_report_at = now() - interval '1 minute' WHERE driver_id = ?")
        .param(driver.id())
        .update();

    finish(jobFor("quick", "other"), synced("quick", "3"), synced("other", "2"));
    assertThat(openJobs()).containsExactly(driver.jobId());
  }

  @Test
  void firstCopiesTakeOneSlotAndHaveJobsOfTheirOwn() {
    followLevel(following(all), "old");
    see(at("new", "1"));
    PlayedDriver copying = jobFor("new");
    copying.report(1).send();
    see(at("newer", "1"), at("old", "2").knowing("1"));

    sql("UPDATE attempt SET first_report_at = now() - interval '1 minute' WHERE driver_id = ?")
        .param(copying.id())
        .update();

    finish(jobFor("old"), synced("old", "2"));
    assertThat(openJobs()).containsExactly(copying.jobId());
  }

  @Test
  void aDroppedSourceGetsOneJobAndIsSyncedWhenItIsBack() {
    followLevel(following(all).minInterval("1h"), "a");

    see(gone("a").knowing("1"));
    failAlone("a", "TABLE_NOT_FOUND");
    letPass("20 minutes");
    see(gone("a").knowing("1"));
    assertThat(openJobs()).isEmpty();
    assertThat(health("a")).isEqualTo("FAILING");
    assertThat(watcher.list().schedules())
        .filteredOn(schedule -> schedule.id().equals(id))
        .singleElement()
        .satisfies(schedule -> assertThat(schedule.knownPairs()).hasSize(1));

    see(at("a", "another").knowing("1"));
    finish(jobFor("a"), synced("a", "another"));
    assertThat(health("a")).isEqualTo("OK");
  }

  @Test
  void aCowTableOrAPairThatIsGoneComesBack() {
    followLevel(following(all).minInterval("1h"), "a");

    see(at("a", "1").knowing("1").withoutCowTable());
    see(at("a", "1").knowing("1"));
    assertThat(pair("a").path("lagSeconds").isNull()).isTrue();
    finish(jobFor("a"), synced("a", "1"));
    assertThat(openJobs()).isEmpty();

    call("DELETE", "/api/v1/conversions/tables/" + pair("a").path("id"), ADMIN, "");
    assertThat(see(at("a", "1").knowing("1")).get(0).shownVersion()).isNull();
    see(at("a", "1"));
    finish(jobFor("a"), synced("a", "1"));
    assertThat(health("a")).isEqualTo("OK");
  }

  @Test
  void levelPairsGetAJobOnlyForOptionsThatTheyLack() {
    finish(PlayedDriver.running(TestService.submit(all), 1), synced("a", "1"));
    assertThat(pair("a").path("followed").asBoolean()).isFalse();
    assertThat(pair("a").path("lagSeconds").isNull()).isTrue();

    declare(following(all.deletes("VECTORS").freshness("1h")));
    see(at("a", "1"));
    assertThat(openJobs()).isEmpty();
    assertThat(pair("a").path("freshness").asString()).isEqualTo("1h");

    declare(following(all.retainCount(3)).minInterval("1h"));
    see(at("a", "1").knowing("1"));
    post("/api/v1/jobs/" + jobFor("a").jobId() + "/cancel", "");
    finish(jobFor("a"), synced("a", "1"));
    see(at("a", "1").knowing("1"));
    assertThat(openJobs()).isEmpty();
  }

  @Test
  void aQuietPairGetsOneJobWhenTheHistoryOfALeftOutColumnMayGo() {
    followLevel(following(all), "a");
    PlayedResult narrowed =
        synced("a", "1").with("excludeColumns", List.of("ssn")).with("retain", "2h");
    finish(PlayedDriver.running(TestService.submit(all), 1), narrowed);

    letPass("1 hour");
    assertThat(openJobs()).isEmpty();
    letPass("70 minutes");
    finish(jobFor("a"), narrowed);
    assertThat(openJobs()).isEmpty();
  }

  @Test
  void aPausedScheduleMakesNoJobAndClaimsNoLag() {
    followLevel(following(all), "a");
    post(route + "/pause", "");

    see(at("a", "2").knowing("1"));
    assertThat(openJobs()).isEmpty();
    assertThat(pair("a").path("lagSeconds").isNull()).isTrue();
    letPass("6 minutes");
    assertThat(List.of(health("a"), get(route).text("/health"))).containsExactly("STALE", "OK");

    post(route + "/resume", "");
    see(at("a", "2").knowing("1").committed(ofMinutes(2)));
    assertThat(pair("a").path("lagSeconds").asDouble()).isBetween(120.0, 240.0);
    finish(jobFor("a"), synced("a", "2"));
  }

  @Test
  void aTableThatTheScheduleCannotSyncIsRefusedWithNoJob() {
    finish(
        PlayedDriver.running(TestService.submit(all), 1),
        synced("a", "1").method("MIRROR"),
        synced("b", "1").into("c_cow"));
    declare(
        following(
            conversionOf(entry(schema).exclude("secret*")).engine(ENGINE).method("REGISTER")));

    List<PairState> states =
        see(
            at("a", "2").knowing("1"),
            at("c", "1"),
            at("secrets", "1"),
            at("d", "1").into("elsewhere"));

    assertThat(states.get(0).refusal()).contains("its method is MIRROR");
    assertThat(states.get(1).refusal()).contains("c_cow is the CoW table of another source");
    assertThat(states.subList(2, 4)).containsOnly(PairState.NO_PAIR);
    assertThat(openJobs()).isEmpty();
  }

  @Test
  void aPairIsComparedOnlyByTheBranchAndTagsThatItShows() {
    declare(following(all.with("branch", "staging")));
    assertThat(watcher.list().schedules())
        .filteredOn(schedule -> schedule.id().equals(id))
        .flatExtracting(WatchList.Followed::entries)
        .extracting(entry -> entry.options().branch())
        .containsExactly("staging");
    see(at("a", "1").on("staging"));
    finish(jobFor("a"), synced("a", "1").with("branch", "staging").with("tags", List.of("eod_*")));
    letPass("4 minutes");

    // A new watcher does not know of the tags, whether its version is the same or not.
    assertThat(see(at("a", "1").on("staging")).get(0).refs())
        .isEqualTo(new Refs("staging", List.of("eod_*")));
    see(at("a", "2").on("staging").knowing("1"));
    assertThat(openJobs()).isEmpty();

    see(at("a", "2").on("staging", "eod_*").knowing("1").committed(ofMinutes(3)));
    assertThat(pair("a").path("lagSeconds").asDouble()).isBetween(180.0, 235.0);
    finish(jobFor("a"), synced("a", "2"));
  }

  @Test
  void anEntryCarriesOnARenamedSourceAndItsSchemaMakesNoSecondTable() {
    followLevel(following(all), "a");
    see(gone("a").knowing("1"));
    failAlone("a", "TABLE_NOT_FOUND");
    see(at("b", "1"));
    failAlone("b", "SOURCE_SKIPPED");
    // Its next try is so far off that no slow machine reaches it.
    sql("UPDATE conversion_pair SET failures = 7 WHERE mor_schema = ?").param(schema).update();

    ScheduleBody both =
        following(
            conversionOf(entry(schema), entry(schema).table("b").cowTable("a_cow")).engine(ENGINE));
    declare(both);
    assertThat(see(at("b", "1"), at("b", "1").into("a_cow")).get(1)).isEqualTo(PairState.UNDECIDED);
    PlayedDriver firstTry = jobFor("b");
    assertThat(see(at("b", "1").into("a_cow"))).containsExactly(PairState.UNDECIDED);
    firstTry
        .report(1)
        .results(PlayedResult.failed(schema, "b", "UNAVAILABLE").into("a_cow"))
        .mustBeAccepted()
        .failure();
    assertThat(see(at("b", "1"), at("b", "1").into("a_cow")).get(1).refusal())
        .contains("A job carries it on");
    assertThat(openJobs()).isEmpty();

    declare(both);
    see(at("b", "1"), at("b", "1").into("a_cow"));
    finish(jobFor("b"), synced("b", "1").into("a_cow"));
    assertThat(see(gone("a"), at("b", "1"), at("b", "1").into("a_cow")))
        .extracting(PairState::shownVersion)
        .containsExactly(null, null, "1");
    assertThat(get(route).text("/health")).isEqualTo("OK");

    declare(following(all));
    assertThat(see(at("b", "2"))).containsExactly(PairState.NO_PAIR);
    assertThat(openJobs()).isEmpty();
    assertThat(get("/api/v1/conversions/tables?schema=" + schema).items("cowTable"))
        .containsExactly("a_cow");
  }

  @Test
  void aJobHasItsEntrysOptionsAndFolderAndLeavesItsDriverWarm() {
    declare(
        following(
            conversionOf(entry(schema).cowLocation("s3a://cows/all/").retain("2h"))
                .engine(ENGINE)
                .conf("spark.executor.memory", "3g")));
    see(at("a", "1"));
    PlayedDriver driver = jobFor("a");
    assertThat(driver.next().text("/assignment/spec"))
        .contains("\"morTable\":\"a\"", "s3a://cows/all/a_cow", "PT2H", "following");

    driver.report(1).results(synced("a", "1")).success();
    see(at("a", "2").knowing("1"));

    String second = openJobs().get(0);
    await().until(() -> driver.next().text("/assignment/jobId").equals(second));
    finish(driver.on(second), synced("a", "2"));
  }
}
