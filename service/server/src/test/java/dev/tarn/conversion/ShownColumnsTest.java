package dev.tarn.conversion;

import static dev.tarn.ConversionBody.batchFile;
import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ConversionBody.conversionOf;
import static dev.tarn.EntryBody.entry;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.launch.PlayedDriver.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.ConversionBody;
import dev.tarn.DropBody;
import dev.tarn.TestService;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.LastOptions;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.launch.PlayedDriver;
import dev.tarn.launch.PlayedReport;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The service's copy of a pair's columns, branch and tags, and what drivers are told of it. */
class ShownColumnsTest {
  private static final List<String> SSN = List.of("ssn");

  private final String schema = newName();

  @Test
  void everyJobThatMayMakeTheCowTableAgainIsGivenTheCopy() {
    sync(table(), withoutSsn().with("branch", "staging").with("tags", List.of("eod_*")));
    sync(
        table().with("excludeColumns", "default"), PlayedResult.failed(schema, "t", "UNAVAILABLE"));
    sync(
        table().with("excludeColumns", "default").dryRun(),
        PlayedResult.of(schema, "t", SyncStatus.PLANNED));

    assertThat(List.of("/excludeColumns/0", "/branch", "/tags/0"))
        .map(field -> pair().at(field).asString())
        .containsExactly("ssn", "staging", "eod_*");
    assertThat(
            List.of(
                table(),
                conversion(schema),
                conversionOf(entry(schema).table("renamed").cowTable("T_cow"))))
        .allSatisfy(
            job ->
                assertThat(givenTo(job, newToken("operator", "lake." + schema)))
                    .singleElement()
                    .extracting("options.excludeColumns", "options.branch", "options.tags")
                    .containsExactly(SSN, "staging", List.of("eod_*")));
    assertThat(givenTo(conversion(schema).table("other"), ADMIN)).isEmpty();

    sync(table().with("excludeColumns", "default"), PlayedResult.synced(schema, "t"));

    assertThat(givenTo(table(), ADMIN)).isEmpty();
  }

  @Test
  void theDriverOfABatchFileIsGivenOnlyTheCopiesWithinItsScopes() {
    sync(table(), withoutSsn());
    ConversionBody batch = batchFile("s3a://ops/oms/" + schema + ".json");

    assertThat(givenTo(batch, newToken("operator", "lake." + schema, "s3a://ops/oms"))).hasSize(1);
    assertThat(givenTo(batch, newToken("operator", "lake." + newName(), "s3a://ops/oms")))
        .isEmpty();
  }

  @Test
  void theListOfAFirstSyncThatFailedHoldsForTheNext() {
    sync(table().with("excludeColumns", SSN), PlayedResult.failed(schema, "t", "UNAVAILABLE"));
    sync(table(), PlayedResult.failed(schema, "t", "UNAVAILABLE"));

    assertThat(givenTo(table(), ADMIN))
        .singleElement()
        .extracting("options.excludeColumns")
        .isEqualTo(SSN);
  }

  @Test
  void aRenamedSourceCarriesItsPairOnAndLeavesTheSchedulesOfItsOldName() {
    ConversionBody renamed = conversionOf(entry(schema).table("u").cowTable("t_cow"));
    String ofOld = pausedSchedule(schema + "-old", table());
    String ofNew = pausedSchedule(schema + "-new", renamed);
    sync(table().freshness("90m"), withoutSsn());
    sync(table(), PlayedResult.failed(schema, "t", "TABLE_NOT_FOUND"));
    String id = pair().path("id").asString();

    sync(renamed, withoutSsn().with("morTable", "u"));
    sync(table(), PlayedResult.failed(schema, "t", "TABLE_NOT_FOUND"));

    assertThat(List.of("/id", "/morTable", "/health", "/freshness"))
        .map(field -> pair().at(field).asString())
        .containsExactly(id, "u", "OK", "90m");
    assertThat(get("/api/v1/conversions/tables/" + id + "/syncs").items("status"))
        .containsExactly("SYNCED", "FAILED", "SYNCED");
    assertThat(get("/api/v1/conversions/tables?scheduleId=" + ofOld).items("id")).isEmpty();
    assertThat(get("/api/v1/conversions/tables?scheduleId=" + ofNew).items("id"))
        .containsExactly(id);
  }

  @Test
  void aRenamedPairThatNoScheduleSyncsCanStillTurnStale() {
    pausedSchedule(schema, conversion(schema));
    sync(table(), withoutSsn());

    sync(
        conversionOf(entry(schema).table("u").cowTable("t_cow")),
        withoutSsn().with("morTable", "u"));

    assertThat(pair().path("freshness").asString()).isEqualTo("2h");
  }

  @Test
  void aJobIsRefusedIfAScheduleWouldThenPublishALeftOutColumn() {
    ConversionBody stricter = table().engine("idle").with("excludeColumns", List.of("ssn", "dob"));
    DropBody drop = DropBody.drop(schema).table("t").engine("idle");

    pausedSchedule(schema, conversion(schema).with("excludeColumns", SSN));
    assertThat(post("/api/v1/conversions", stricter).text("/code"))
        .isEqualTo("SCHEDULE_WOULD_PUBLISH");
    sync(table().with("excludeColumns", SSN), withoutSsn());

    pausedSchedule(schema, conversion(schema).with("excludeColumns", "default"));
    assertThat(post("/api/v1/conversions", stricter).status()).isEqualTo(409);

    pausedSchedule(schema, conversion(schema));
    sync(stricter, withoutSsn());
    assertThat(post("/api/v1/conversions/drop", drop).text("/code"))
        .isEqualTo("SCHEDULE_WOULD_PUBLISH");

    pausedSchedule(schema, conversion(schema).with("excludeColumns", SSN));
    running(post("/api/v1/conversions/drop", drop).text("/id"), 1)
        .report(1)
        .result(PlayedResult.of(schema, "t", SyncStatus.DROPPED))
        .success();
    assertThat(pair().isMissingNode()).isTrue();
  }

  @Test
  void wrongOptionsAreNamedAtOnce() {
    ConversionBody wrong =
        conversionOf(
                entry(schema).method("REGISTER"),
                entry(schema).table("t").with("include", List.of("x")).with("columns", "id"))
            .with("excludeColumns", SSN)
            .with("branch", "")
            .with("tags", "eod_*");

    assertThat(post("/api/v1/conversions", wrong).wrongFields())
        .containsExactlyInAnyOrder(
            "branch", "tags", "syncs[0].excludeColumns", "syncs[1].include", "syncs[1].columns");
  }

  @Test
  void aSurveyTakesOneListOfColumns() {
    Function<String, TestService.Answer> survey =
        more ->
            post(
                "/api/v1/surveys",
                "{'catalog': 'lake', 'schema': '%s', 'engine': 'idle', 'excludeColumns': ['ssn']%s}"
                    .formatted(schema, more));
    PlayedDriver driver = running(survey.apply("").text("/id"), 1);

    assertThat(driver.next().text("/assignment/spec")).contains("\"excludeColumns\":[\"ssn\"]");
    driver.report(1).success();
    assertThat(survey.apply(", 'columns': ['id']").wrongFields()).containsExactly("columns");
  }

  private ConversionBody table() {
    return conversion(schema).table("t");
  }

  private PlayedResult withoutSsn() {
    return PlayedResult.synced(schema, "t").with("excludeColumns", SSN);
  }

  private static String pausedSchedule(String name, ConversionBody job) {
    return call(
            "PUT",
            "/api/v1/schedules/" + name,
            ADMIN,
            schedule("@hourly").paused().runs(job.engine("idle")))
        .text("/id");
  }

  private static void sync(ConversionBody job, PlayedResult result) {
    PlayedReport report =
        running(submit(job.engine("idle")), 1).report(1).mustBeAccepted().results(result);
    if (result.build().status().equals("FAILED")) {
      report.failure();
    } else {
      report.success();
    }
  }

  /** A dry run, so that it leaves the pair as it is. */
  private static List<LastOptions> givenTo(ConversionBody job, String token) {
    TestService.Answer submitted =
        call("POST", "/api/v1/conversions", token, job.engine("idle").dryRun());
    PlayedDriver driver = running(submitted.text("/id"), 1);
    String spec = driver.next().text("/assignment/spec");
    driver.report(1).success();

    return JsonMapper.shared().readValue(spec, ConversionSpec.class).lastOptions();
  }

  private JsonNode pair() {
    return get("/api/v1/conversions/tables?schema=" + schema).json().at("/items/0");
  }
}
