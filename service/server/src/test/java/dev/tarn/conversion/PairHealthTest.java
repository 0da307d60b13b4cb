package dev.tarn.conversion;

import static dev.tarn.ConversionBody.batchFile;
import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ConversionBody.conversionOf;
import static dev.tarn.DropBody.drop;
import static dev.tarn.EntryBody.entry;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.metric;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.launch.PlayedDriver.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.ConversionBody;
import dev.tarn.DropBody;
import dev.tarn.EntryBody;
import dev.tarn.TestService;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.ConversionUpdate;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.launch.PlayedReport;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.json.JsonMapper;

class PairHealthTest {
  private static final String PAIRS = "/api/v1/conversions/tables";

  private final String schema = newName();

  private static ConversionBody triedOnce(EntryBody entry) {
    return conversionOf(entry).engine("idle").maxAttempts(1);
  }

  private ConversionBody wholeSchema() {
    return triedOnce(entry(schema));
  }

  /** Submits a job, and starts its driver's first report. */
  private static PlayedReport play(ConversionBody body) {
    return running(submit(body), 1).report(1).mustBeAccepted();
  }

  private void syncAAndB() {
    play(wholeSchema()).results(schema, "a=SYNCED", "b=SYNCED").success();
  }

  private TestService.Answer pairs() {
    return get(PAIRS + "?schema=" + schema);
  }

  private void age(String time) {
    TestService.bean(JdbcClient.class)
        .sql("UPDATE conversion_pair SET last_synced_at = now() - ?::interval WHERE mor_schema = ?")
        .params(time, schema)
        .update();
  }

  private PlayedResult failed(String table, String code) {
    return PlayedResult.failed(schema, table, code);
  }

  private KnownPair known(String source, String cowTable) {
    Namespace namespace = Namespace.parse(schema);
    return new KnownPair(
        new TableName("lake", namespace, source), new TableName("lake", namespace, cowTable));
  }

  private static List<KnownPair> knownTo(PlayedDriver driver) {
    return JsonMapper.shared()
        .readValue(driver.next().text("/assignment/spec"), ConversionSpec.class)
        .knownPairs();
  }

  /** The failed results of the job that the listed pair at this index links to. */
  private TestService.Answer linkedFailures(int index) {
    return get(
        "/api/v1/jobs/"
            + pairs().text("/items/" + index + "/lastJobId")
            + "/results?status=FAILED");
  }

  @Test
  void aJobWhoseDriverGivesNoResultFailsEachOfItsPairsUntilAGoodSync() {
    syncAAndB();

    play(wholeSchema()).failure();
    play(wholeSchema()).failure();

    assertThat(pairs().items("health")).containsExactly("FAILING", "FAILING");
    assertThat(pairs().items("healthReason")).containsOnly("It broke");
    assertThat(linkedFailures(0).items("cowTable")).containsExactly("a_cow", "b_cow");
    assertThat(metric("tarn_table_failures_in_a_row", schema, "a_cow")).isEqualTo(2);
    assertThat(metric("tarn_table_health", schema, "a_cow", "FAILING")).isEqualTo(1);
    assertThat(get(PAIRS + "/" + pairs().text("/items/0/id") + "/syncs").items("status"))
        .containsExactly("FAILED", "FAILED", "SYNCED");

    syncAAndB();

    assertThat(pairs().items("health")).containsExactly("OK", "OK");
    assertThat(pairs().items("failuresInARow")).containsOnly("0");
    assertThat(metric("tarn_table_health", schema, "a_cow", "FAILING")).isZero();
  }

  @Test
  void aLaunchThatFailsFailsThePairsThatItsJobWasToSync() {
    syncAAndB();

    TestService.bean(JdbcClient.class)
        .sql("UPDATE conversion_pair SET engine = 'broken' WHERE mor_schema = ?")
        .param(schema)
        .update();

    String job = submit(triedOnce(entry(schema).exclude("B*")).engine("broken"));

    assertThat(get("/api/v1/jobs/" + job + "?wait=60s").text("/error/code"))
        .isEqualTo("LAUNCH_FAILED");
    assertThat(pairs().items("health")).containsExactly("FAILING", "OK");
    assertThat(pairs().text("/items/0/lastError/code")).isEqualTo("LAUNCH_FAILED");
    assertThat(pairs().text("/items/0/lastJobId")).isEqualTo(job);
    assertThat(linkedFailures(0).items("cowTable")).containsExactly("a_cow");
  }

  @Test
  void aJobThatDiesHalfWayFailsOnlyWhatItDidNotReach() {
    syncAAndB();

    play(wholeSchema()).results(schema, "a=UP_TO_DATE").total(2).failure();

    assertThat(pairs().items("health")).containsExactly("OK", "FAILING");
    assertThat(pairs().text("/items/1/healthReason")).isEqualTo("It broke");
    assertThat(linkedFailures(1).items("cowTable")).containsExactly("b_cow");
  }

  @Test
  void aSchemaJobIsToldOfAPairWithItsOwnNameAndFailsItWhenItsSourceIsGone() {
    play(triedOnce(entry(schema).table("events").cowTable("events_bi")))
        .results(PlayedResult.synced(schema, "events").into("events_bi"))
        .success();

    PlayedDriver driver = running(submit(wholeSchema()), 1);
    assertThat(knownTo(driver)).containsExactly(known("events", "events_bi"));
    driver
        .report(1)
        .results(PlayedResult.failed(schema, "events", "TABLE_NOT_FOUND").into("events_bi"))
        .failure();

    assertThat(pairs().items("health")).containsExactly("FAILING");
    assertThat(linkedFailures(0).items("cowTable")).containsExactly("events_bi");
  }

  @Test
  void aJobThatIsCancelledInItsRetryKeepsTheResultThatFailedAPair() {
    String job = submit(conversion(schema).table("a").engine("idle").maxAttempts(2));
    running(job, 1).report(1).results(failed("a", "UNAVAILABLE")).retryableFailure();
    running(job, 2).report(1).total(1).send();

    post("/api/v1/jobs/" + job + "/cancel", "");

    assertThat(pairs().items("failuresInARow")).containsExactly("1");
    assertThat(linkedFailures(0).items("errorCode")).containsExactly("UNAVAILABLE");
  }

  @Test
  void aPairWhoseJobIsCancelledBeforeItsResultIsListedAndNotTakenForMistyped() {
    PlayedDriver driver = running(submit(wholeSchema()), 1);
    driver.report(1).feed(new ConversionUpdate.NewPair(known("a", "a_cow"))).send();

    post("/api/v1/jobs/" + driver.jobId() + "/cancel", "");

    assertThat(pairs().items("cowTable")).containsExactly("a_cow");
    assertThat(pairs().items("health")).containsExactly("PENDING");

    play(wholeSchema()).results(failed("a", "TABLE_NOT_FOUND")).failure();

    assertThat(pairs().items("health")).containsExactly("FAILING");
  }

  @Test
  void aFailedTryWithAnotherSourceLeavesAPairThatHasNoResultYetAsItIs() {
    PlayedDriver driver = running(submit(wholeSchema()), 1);
    driver.report(1).feed(new ConversionUpdate.NewPair(known("a", "a_cow"))).send();
    post("/api/v1/jobs/" + driver.jobId() + "/cancel", "");

    play(triedOnce(entry(schema).table("other").cowTable("a_cow")))
        .results(PlayedResult.failed(schema, "other", "TARGET_TAKEN").into("a_cow"))
        .failure();

    assertThat(pairs().items("morTable")).containsExactly("a");
    assertThat(pairs().items("health")).containsExactly("PENDING");
  }

  @Test
  void aTableThatFailedBeforeItWasReadAndIsThenSkippedLeavesNoPair() {
    play(wholeSchema()).results(failed("plain", "UNAVAILABLE")).failure();
    assertThat(pairs().items("health")).containsExactly("FAILING");

    play(wholeSchema()).results(schema, "a=SYNCED", "plain=SKIPPED").success();

    assertThat(pairs().items("morTable")).containsExactly("a");
  }

  @Test
  void theDriverOfANewBatchFileIsToldOfThePairsWithinItsScopes() {
    syncAAndB();
    ConversionBody body = batchFile("s3a://ops/oms/" + schema + ".json").engine("idle");
    String team = newToken("operator", "lake." + schema, "s3a://ops/oms");

    PlayedDriver driver = running(call("POST", "/api/v1/conversions", team, body).text("/id"), 1);

    assertThat(knownTo(driver)).containsExactlyInAnyOrder(known("a", "a_cow"), known("b", "b_cow"));
    driver.report(1).success();
  }

  @Test
  void aPairThatIsMadeByHandHasTheFreshnessOfAPausedScheduleThatIsOlder() {
    call(
        "PUT",
        "/api/v1/schedules/" + schema,
        ADMIN,
        schedule("@hourly").paused().runs(triedOnce(entry(schema).exclude("b"))));

    syncAAndB();
    age("3 hours");

    assertThat(pairs().items("health")).containsExactly("STALE", "OK");
  }

  @Test
  void aPairWhoseDriverIsKilledBeforeItsResultIsListedAsFailing() {
    PlayedDriver driver = running(submit(wholeSchema()), 1);
    driver.report(1).feed(new ConversionUpdate.NewPair(known("a", "a_cow"))).send();

    driver.process().destroyForcibly();

    assertThat(get("/api/v1/jobs/" + driver.jobId() + "?wait=60s").text("/state"))
        .isEqualTo("FAILED");
    assertThat(pairs().items("health")).containsExactly("FAILING");
    assertThat(linkedFailures(0).items("cowTable")).containsExactly("a_cow");
  }

  @Test
  void aPairThatAScheduledJobMakesHasTheFreshnessOfThatSchedule() {
    call("PUT", "/api/v1/schedules/" + schema, ADMIN, schedule("@yearly").runs(wholeSchema()));

    running(TestService.tick(schema), 1)
        .report(1)
        .results(PlayedResult.synced(schema, "a"))
        .success();
    age("3 years");

    assertThat(pairs().text("/items/0/healthReason"))
        .endsWith("(twice the interval of its schedule).");
  }

  @Test
  void theListShowsAPairOnlyToScopesThatCoverItsWholeSchemaName() {
    syncAAndB();

    assertThat(
            Stream.of(
                "lake",
                "lake." + schema,
                "lak",
                "lake." + schema.substring(0, 3),
                "lake." + schema + ".nested"))
        .map(
            scope ->
                call("GET", PAIRS + "?schema=" + schema, newToken("viewer", scope), "")
                    .items("id")
                    .size())
        .containsExactly(2, 2, 0, 0, 0);
  }

  @Test
  void aJobSaysNothingOfPairsThatItIsNotToSync() {
    syncAAndB();

    play(triedOnce(entry(schema).exclude("a", "b"))).results(schema, "a=SKIPPED").success();
    play(triedOnce(entry(schema).cowSchema("other"))).failure();
    play(triedOnce(entry(schema).table("a").cowTable("second"))).failure();
    play(wholeSchema().dryRun()).failure();
    play(wholeSchema().method("REGISTER")).failure();
    post("/api/v1/jobs/" + submit(wholeSchema()) + "/cancel", "");

    assertThat(pairs().items("health")).containsExactly("OK", "OK");
  }

  @Test
  void aBatchFileStandsForWhatItHeldWhenItWasLastRead() {
    ConversionBody body = batchFile("s3a://ops/oms/" + schema + ".json").engine("idle");
    SyncEntry entry =
        new SyncEntry(
            "lake",
            Namespace.parse(schema),
            /* morTable= */ null,
            /* cowTable= */ null,
            "lake",
            Namespace.parse(schema),
            /* cowLocation= */ null,
            PairOptions.NONE,
            List.of(),
            List.of(),
            Duration.ofHours(2),
            /* ofSchema= */ false);
    PlayedDriver first = running(submit(body), 1);
    first.report(1).feed(new ConversionUpdate.BatchEntry(entry)).send();
    first.report(2).results(schema, "a=SYNCED").success();
    assertThat(pairs().items("freshness")).containsExactly("2h");

    String stranger = newToken("operator", "lake.other", "s3a://ops/oms");
    running(call("POST", "/api/v1/conversions", stranger, body).text("/id"), 1).report(1).failure();
    assertThat(pairs().items("health")).containsExactly("OK");

    play(body).failure();
    assertThat(pairs().items("health")).containsExactly("FAILING");
  }

  @Test
  void theAttemptsOfOneJobCountAsOneFailure() {
    String job = submit(conversion(schema).table("a").engine("idle").maxAttempts(2));
    running(job, 1).report(1).results(failed("a", "UNAVAILABLE")).retryableFailure();
    running(job, 2).report(1).results(failed("a", "UNAVAILABLE")).retryableFailure();

    assertThat(pairs().items("failuresInARow")).containsExactly("1");
    assertThat(metric("tarn_table_sync_age_seconds", schema))
        .as("of a pair that never succeeded")
        .isBetween(0.0, 600.0);
  }

  @Test
  void aFreshnessStaysWithThePairUntilItIsTakenBack() {
    play(conversionOf(entry(schema), entry(schema).table("b").freshness("3h"))
            .engine("idle")
            .freshness("1h"))
        .results(schema, "a=SYNCED", "b=SYNCED")
        .success();
    syncAAndB();

    age("2 hours");

    assertThat(pairs().items("freshness")).containsExactly("1h", "3h");
    assertThat(pairs().items("health")).containsExactly("STALE", "OK");
    assertThat(pairs().text("/items/0/healthReason"))
        .startsWith("No good sync since")
        .contains("more than 1h");

    play(wholeSchema().freshness("default")).results(schema, "a=SYNCED", "b=SYNCED").success();
    age("9 years");
    assertThat(pairs().items("health")).containsExactly("OK", "OK");
    assertThat(
            post("/api/v1/conversions", triedOnce(entry(schema).freshness("soon")).freshness("0s"))
                .wrongFields())
        .containsExactly("syncs[0].freshness", "freshness");
  }

  @Test
  void theDefaultFreshnessIsTwiceTheIntervalOfTheScheduleForAsLongAsItExists() {
    syncAAndB();
    String schedule = "/api/v1/schedules/" + schema;
    call(
        "PUT",
        schedule,
        ADMIN,
        schedule("@hourly").paused().runs(triedOnce(entry(schema).exclude("b"))));

    age("119 minutes");
    assertThat(pairs().items("health")).containsExactly("OK", "OK");
    age("121 minutes");
    assertThat(pairs().items("health")).containsExactly("STALE", "OK");

    call(
        "PUT",
        schedule,
        ADMIN,
        schedule("@hourly").runs(triedOnce(entry(schema).exclude("a")).method("REGISTER")));
    assertThat(pairs().items("health")).containsExactly("OK", "OK");

    call("PUT", schedule, ADMIN, schedule("@hourly").runs(wholeSchema()));
    assertThat(pairs().items("health")).containsExactly("STALE", "STALE");
    call("DELETE", schedule, ADMIN, "");
    assertThat(pairs().items("health")).containsExactly("OK", "OK");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TABLE_NOT_FOUND", "SCHEMA_NOT_FOUND", "CATALOG_NOT_FOUND"})
  void aMistypedNameLeavesNoPairButOneThatOnceWorkedStays(String code) {
    syncAAndB();

    play(triedOnce(entry(schema).table("typo"))).results(failed("typo", "UNAVAILABLE")).failure();
    play(triedOnce(entry(schema).table("typo"))).results(failed("typo", code)).failure();
    play(triedOnce(entry(schema).table("a"))).results(failed("a", code)).failure();

    assertThat(pairs().items("morTable")).containsExactly("a", "b");
    assertThat(pairs().items("health")).containsExactly("FAILING", "OK");
  }

  @Test
  void aForgottenPairLeavesTheListAndTheMetrics() {
    syncAAndB();
    assertThat(metric("tarn_table_health", schema, "a_cow", "OK")).isEqualTo(1);

    assertThat(call("DELETE", PAIRS + "/" + pairs().text("/items/0/id"), ADMIN, "").status())
        .isEqualTo(204);

    assertThat(pairs().items("morTable")).containsExactly("b");
    assertThat(get("/actuator/prometheus").raw().body().lines())
        .filteredOn(line -> line.contains(schema))
        .noneMatch(line -> line.contains("a_cow"));
  }

  @Test
  void filtersHoldAcrossPages() {
    String[] tables =
        IntStream.range(0, 1100)
            .mapToObj(i -> "t%04d=%s".formatted(i, i % 500 == 50 ? "FAILED" : "SYNCED"))
            .toArray(String[]::new);
    play(wholeSchema()).results(schema, tables).failure();
    String failing = PAIRS + "?catalog=lake&health=failing,STALE&limit=2&schema=" + schema;

    assertThat(get(failing).items("morTable")).containsExactly("t0050", "t0550");
    assertThat(get(failing + "&cursor=" + get(failing).text("/next")).items("morTable"))
        .containsExactly("t1050");
    assertThat(get(PAIRS + "?name=T0007_C&schema=" + schema).items("morTable"))
        .containsExactly("t0007");
    assertThat(get(PAIRS + "?name=%25&schema=" + schema).items("morTable")).isEmpty();
    assertThat(get(PAIRS + "?health=BAD").text("/detail")).contains("OK, PENDING, STALE, FAILING");
    TestService.bean(JdbcClient.class)
        .sql("DELETE FROM conversion_pair WHERE mor_schema = ?")
        .param(schema)
        .update();
  }

  @Test
  void aDropThatIsRepeatedAfterItsEndGivesTheFirstJob() {
    syncAAndB();
    DropBody body = drop(schema).cowTable("a_cow").engine("idle");
    String first = post("/api/v1/conversions/drop", body, "Idempotency-Key", schema).text("/id");
    running(first, 1).report(1).results(schema, "a=DROPPED").success();

    assertThat(post("/api/v1/conversions/drop", body, "Idempotency-Key", schema).text("/id"))
        .isEqualTo(first);
    assertThat(
            post("/api/v1/conversions/drop", body.cowTable("b_cow"), "Idempotency-Key", schema)
                .status())
        .isEqualTo(409);
  }

  @Test
  void aDropsNameIsKnownForAsLongAsItsPairIsListed() {
    syncAAndB();

    dropOfA(true).report(1).failure();
    dropOfA(true).report(1).results(schema, "a=DROPPED").success();
    dropOfA(false).report(1).failure();
  }

  @Test
  void anEntryCanAskForTheChecksOfItsSchemasEntry() {
    EntryBody entry = EntryBody.entry(schema).table("a").with("ofSchema", true);
    PlayedDriver driver = running(submit(ConversionBody.conversionOf(entry).engine("idle")), 1);

    ConversionSpec spec =
        JsonMapper.shared().readValue(driver.next().text("/assignment/spec"), ConversionSpec.class);
    driver.report(1).failure();

    assertThat(spec.syncs().get(0).ofSchema()).isTrue();
  }

  private PlayedDriver dropOfA(boolean known) {
    DropBody body = drop(schema).cowTable("a_cow").engine("idle");
    PlayedDriver driver = running(post("/api/v1/conversions/drop", body).text("/id"), 1);
    assertThat(
            JsonMapper.shared()
                .readValue(driver.next().text("/assignment/spec"), DropSpec.class)
                .known())
        .isEqualTo(known);
    return driver;
  }
}
