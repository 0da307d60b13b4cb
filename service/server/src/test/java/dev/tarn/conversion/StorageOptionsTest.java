package dev.tarn.conversion;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ConversionBody.conversionOf;
import static dev.tarn.DropBody.drop;
import static dev.tarn.EntryBody.entry;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.FAILED;
import static dev.tarn.contract.conversion.SyncStatus.PLANNED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static dev.tarn.launch.PlayedDriver.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.ConversionBody;
import dev.tarn.DropBody;
import dev.tarn.TestService;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOption;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.launch.PlayedDriver;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The options that decide what a CoW table stores reach the driver, and its cost comes back. */
class StorageOptionsTest {

  private final String schema = "s" + UUID.randomUUID().toString().substring(0, 8);

  @Test
  void aRequestAndItsRerunCarryThem() {
    String id = submit(withOptions());
    assertCarriesOptions(id);

    assertCarriesOptions(post("/api/v1/jobs/" + id + "/rerun", "").text("/id"));
  }

  @Test
  void aScheduleShowsAndCarriesThem() {
    var created =
        post("/api/v1/schedules", schedule("* * * * * *").name(schema).runs(withOptions()));
    String route = "/api/v1/schedules/" + created.text("/id");
    await().until(() -> get(route).json().hasNonNull("lastJobId"));
    post(route + "/pause", "");

    assertThat(get(route).text("/conversion/rewriteAbove")).isEqualTo("0.25");
    assertCarriesOptions(get(route).text("/lastJobId"));
    TestService.call("DELETE", route, TestService.ADMIN, "");
  }

  @Test
  void theWatsonxRouteTakesThemAsFlags() {
    var submitted =
        post(
            "/lakehouse/api/v3/spark_engines/idle/applications",
            """
            {'application_details': {'class': 'com.ibm.iceberg.apps.RegisterCowTable', 'arguments': [
              '--catalog', 'lake', '--schema', '%s', '--deletes', 'VECTORS', '--rewrite_above', '0.25', '--retain_count', '2',
              '--branch', 'staging', '--tags', 'eod_*']}}
            """
                .formatted(schema));

    assertCarriesOptions(submitted.text("/id"));
  }

  @Test
  void wrongOnesAreNamedAtOnce() {

    assertThat(
            post(
                    "/api/v1/conversions",
                    conversion(schema)
                        .table("t")
                        .deletes("POSITIONS")
                        .compactSource()
                        .with("rewriteAbove", "30%")
                        .retainCount(-1))
                .wrongFields())
        .containsExactlyInAnyOrder("compactSource", "rewriteAbove", "retainCount");
  }

  @Test
  void aPairKeepsItsLatestKnownRetainedBytesUntilItIsDropped() {
    sync(onIdle(), result(SYNCED).deletes("REWRITE").retainedBytes(900));
    assertThat(gauge()).containsExactly("900.0");

    sync(onIdle(), result(UP_TO_DATE).deletes("POSITIONS").retainedBytes(700));
    sync(onIdle(), result(UP_TO_DATE).deletes("POSITIONS").unknownRetainedBytes());
    sync(onIdle(), result(FAILED).unknownRetainedBytes());
    sync(onIdle().dryRun(), result(PLANNED).deletes("VECTORS").retainedBytes(1));

    JsonNode pair = pair();
    assertThat(pair.path("retainedBytes").asLong()).isEqualTo(700);
    assertThat(pair.path("deletes").asString()).isEqualTo("POSITIONS");
    assertThat(gauge()).containsExactly("700.0");
    assertThat(
            get("/api/v1/conversions/tables/" + pair.path("id") + "/syncs")
                .json()
                .findValues("retainedBytes"))
        .map(JsonNode::toString)
        .containsExactly("null", "null", "700", "900");

    DropBody drop = drop(schema).table("t").engine("idle");
    running(post("/api/v1/conversions/drop", drop).text("/id"), 1)
        .report(1)
        .result(result(DROPPED).unknownRetainedBytes())
        .success();
    assertThat(gauge()).isEmpty();
  }

  @Test
  void anEntrysOptionsWinOverItsJobsAndTheWordDefaultResetsOne() {
    String id =
        submit(
            conversionOf(
                    entry(schema),
                    entry(schema)
                        .table("t")
                        .method("cdc")
                        .primaryKey("id")
                        .retain("1h")
                        .with("retainCount", "default"))
                .engine("idle")
                .retain("7d")
                .retainCount(3)
                .deletes("default"));

    ConversionSpec spec = specOf(id);

    assertThat(spec.syncs())
        .map(entry -> spec.options().forEntry(entry).pair())
        .containsExactly(
            new PairOptions(
                /* method= */ null,
                /* deletes= */ null,
                /* rewriteAbove= */ null,
                Duration.ofDays(7),
                3,
                /* mergeSmallFiles= */ null,
                List.of(),
                List.of(),
                List.of(),
                /* branch= */ null,
                List.of(),
                List.of(PairOption.DELETES)),
            new PairOptions(
                Method.CDC,
                /* deletes= */ null,
                /* rewriteAbove= */ null,
                Duration.ofHours(1),
                /* retainCount= */ null,
                /* mergeSmallFiles= */ null,
                List.of("id"),
                List.of(),
                List.of(),
                /* branch= */ null,
                List.of(),
                List.of(PairOption.DELETES, PairOption.RETAIN_COUNT)));
  }

  @Test
  void aPairShowsItsOptionsAndAJobThatNamesNoMethodCoversIt() {
    sync(
        onIdle(),
        result(SYNCED)
            .method("CDC")
            .with("retain", "7d")
            .with("retainCount", 3)
            .with("mergeSmallFiles", false)
            .with("primaryKey", List.of("id")));
    sync(onIdle(), result(FAILED).with("errorCode", "UNAVAILABLE"));

    assertThat(List.of("/method", "/retain", "/retainCount", "/primaryKey/0", "/health"))
        .map(field -> pair().at(field).asString())
        .containsExactly("CDC", "7d", "3", "id", "FAILING");

    sync(onIdle().method("MIRROR"), result(SYNCED).method("MIRROR").with("rewriteAbove", 0.3));
    sync(
        onIdle().method("REGISTER"),
        result(FAILED).method("REGISTER").with("errorCode", "TARGET_TAKEN"));

    assertThat(List.of("/method", "/rewriteAbove", "/retain", "/health"))
        .map(field -> pair().at(field).asString(""))
        .containsExactly("MIRROR", "0.3", "", "OK");
  }

  @Test
  void aPairShowsItsLeftoversUntilADropOfThemWhichKeepsThePair() {
    sync(onIdle(), result(SYNCED).with("leftovers", List.of("The tag x")));
    sync(onIdle(), result(UP_TO_DATE).with("leftovers", null));
    assertThat(pair().path("leftovers").valueStream())
        .map(JsonNode::asString)
        .containsExactly("The tag x");

    DropBody drop = drop(schema).table("t").onlyLeftovers().engine("idle");
    running(post("/api/v1/conversions/drop", drop).text("/id"), 1)
        .report(1)
        .result(result(DROPPED).with("leftovers", List.of()))
        .success();

    assertThat(pair().path("leftovers").toString()).isEqualTo("[]");
  }

  private JsonNode pair() {
    return get("/api/v1/conversions/tables?schema=" + schema).json().at("/items/0");
  }

  /** Plays the job's driver, and fails the job. */
  private static ConversionSpec specOf(String jobId) {
    PlayedDriver driver = running(jobId, 1);
    String spec = driver.next().text("/assignment/spec");
    driver.report(1).failure();

    return JsonMapper.shared().readValue(spec, ConversionSpec.class);
  }

  private static void assertCarriesOptions(String jobId) {
    assertThat(specOf(jobId).options().pair())
        .extracting(
            PairOptions::deletes,
            PairOptions::rewriteAbove,
            PairOptions::retainCount,
            PairOptions::branch,
            PairOptions::tags)
        .containsExactly(Deletes.VECTORS, 0.25, 2, "staging", List.of("eod_*"));
  }

  private ConversionBody onIdle() {
    return conversion(schema).table("t").engine("idle");
  }

  private ConversionBody withOptions() {
    return onIdle()
        .deletes("vectors")
        .rewriteAbove(0.25)
        .retainCount(2)
        .with("branch", "staging")
        .with("tags", List.of("eod_*"));
  }

  private static void sync(ConversionBody job, PlayedResult result) {
    running(submit(job), 1).report(1).result(result).success();
  }

  private PlayedResult result(SyncStatus status) {
    return PlayedResult.of(schema, "t", status);
  }

  private List<String> gauge() {
    return get("/actuator/prometheus")
        .raw()
        .body()
        .lines()
        .filter(line -> line.startsWith("tarn_table_retained_bytes{") && line.contains(schema))
        .map(line -> line.substring(line.lastIndexOf(' ') + 1))
        .toList();
  }
}
