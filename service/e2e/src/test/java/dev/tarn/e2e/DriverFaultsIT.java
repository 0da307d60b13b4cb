package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.SyncInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drivers that die, freeze, say nothing or never start. */
@Tag("full")
class DriverFaultsIT {
  @TempDir static Path folder;
  private static TarnProcess tarn;

  @BeforeAll
  static void start() throws Exception {
    tarn =
        new TarnProcess(folder.resolve("home"))
            .settings(
                """
            tarn:
              jobs: {lease: 15s, retry-delay: 0s, drain: 3m}
              engines:
                local:
                  allowed-conf: [spark.hadoop.wxd.apikey, spark.sql.catalog.leaky*]
                remote: {spark-home: '%s', deploy-mode: cluster, properties-file: lake.conf, allowed-roots: ['%s']}
                mute: {spark-home: '%s'}
                astray: {master: nowhere}
            """
                    .formatted(
                        SparkHomes.detaching(folder.resolve("remote")),
                        folder,
                        SparkHomes.exitingAtOnce(folder.resolve("mute"))))
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    tarn.close();
  }

  private static Lake lake() throws IOException {
    return new Lake(tarn.home.resolve("lake.conf"));
  }

  private static HeldBatch heldTable(String name) throws Exception {
    lake().create("faults", name, Lake.Delete.EQUALITY);
    return new HeldBatch(tarn.home.resolve("data"), "faults", name);
  }

  private static List<String> attemptErrors(Job job) throws Exception {
    return tarn.now(job).getAttempts().stream()
        .map(attempt -> attempt.getError() == null ? "none" : attempt.getError().getCode())
        .toList();
  }

  @Test
  void aKilledDriverIsRetriedAlsoWhenTheServiceWasDown() throws Exception {
    HeldBatch held = heldTable("killed");
    Job job = tarn.submit(held.request());
    tarn.awaitSpark(job, 1);

    tarn.processOf(job).destroyForcibly();
    tarn.awaitSpark(job, 2);
    ProcessHandle second = tarn.processOf(job);
    tarn.kill();
    second.destroyForcibly();
    held.release();
    tarn.start();

    tarn.success(job);
    assertThat(attemptErrors(job)).containsExactly("DRIVER_LOST", "DRIVER_LOST", "none");
    lake().assertConverted("faults", "killed");
  }

  @Test
  @Tag("slow")
  void aFrozenDriverThatWakesAfterItsRetryChangesNothing() throws Exception {
    HeldBatch held = heldTable("frozen");
    Job job = tarn.submit(held.request().engine("remote"));
    tarn.awaitSpark(job, 1);
    ProcessHandle frozen =
        ProcessHandle.of(Long.parseLong(Files.readAllLines(folder.resolve("remote/pids")).get(0)))
            .orElseThrow();
    try {
      TarnProcess.signal(frozen, "STOP");
      held.release();
      List<ConversionResult> results = tarn.success(job);
      Job ended = tarn.now(job);

      TarnProcess.signal(frozen, "CONT");
      TarnProcess.awaitGone(frozen);

      assertThat(attemptErrors(job)).containsExactly("LEASE_EXPIRED", "none");
      assertThat(tarn.now(job)).isEqualTo(ended);
      assertThat(tarn.results(job)).isEqualTo(results);
      lake().assertConverted("faults", "frozen");
    } finally {
      frozen.destroyForcibly();
    }
  }

  @Test
  void exitingWithZeroIsNoSuccess() throws Exception {
    Job job = tarn.run(Lake.request("faults", "t").engine("mute").maxAttempts(2));

    assertThat(job.getState()).isEqualTo(JobState.FAILED);
    assertThat(attemptErrors(job)).containsExactly("NO_OUTCOME", "NO_OUTCOME");
    assertThat(job.getError().getMessage()).contains("Nothing to do");
  }

  @Test
  void aLaunchThatCannotStartFailsOnceWithSparksReason() throws Exception {
    Job job = tarn.run(Lake.request("faults", "t").engine("astray"));

    assertThat(attemptErrors(job)).containsExactly("LAUNCH_FAILED");
    assertThat(job.getError().getMessage()).contains("Master must either be");
  }

  @Test
  @Tag("slow")
  void aStoppingServiceFinishesItsJobsStartsNoOthersAndLeavesNoProcess() throws Exception {
    HeldBatch held = heldTable("drained");
    Job job = tarn.submit(held.request());
    tarn.awaitSpark(job, 1);
    ProcessHandle driver = tarn.processOf(job);

    Process service = tarn.terminate();
    await().until(() -> tarn.call("GET", "/actuator/health/readiness", "").statusCode() == 503);
    Job late = tarn.submit(Lake.request("faults", "t").engine("mute").maxAttempts(1));
    held.release();
    service.waitFor();

    TarnProcess.awaitGone(driver);
    assertThat(tarn.home.resolve("postgres/data/postmaster.pid")).doesNotExist();
    assertThat(tarn.log())
        .containsPattern(job.getId() + ".*ended as SUCCEEDED")
        .doesNotContainPattern(late.getId() + ".*Launched");
    tarn.start();
    assertThat(tarn.awaitEnd(late).getAttempts()).hasSize(1);
    lake().assertConverted("faults", "drained");
  }

  @Test
  void aPlantedSecretShowsNowhere() throws Exception {
    String secret = "planted-" + UUID.randomUUID();
    lake().create("faults", "secret", Lake.Delete.POSITION);
    // No driver takes this URL, and the error that says so quotes it.
    ConversionRequest request =
        new ConversionRequest()
            .addSyncsItem(new SyncInput().catalog("lake").schema("faults").morTable("secret"))
            .addSyncsItem(new SyncInput().catalog("leaky").schema("s").morTable("t"))
            .maxAttempts(1)
            .conf(
                Map.of(
                    "spark.hadoop.wxd.apikey",
                    "Basic " + secret,
                    "spark.sql.catalog.leaky",
                    "org.apache.iceberg.spark.SparkCatalog",
                    "spark.sql.catalog.leaky.type",
                    "jdbc",
                    "spark.sql.catalog.leaky.warehouse",
                    folder.toString(),
                    "spark.sql.catalog.leaky.uri",
                    "jdbc:none:db?password=" + secret));
    Job job = tarn.submit(request);
    ProcessHandle driver = tarn.processOf(job);
    // The launch script becomes the JVM.
    String process =
        await()
                .until(
                    () -> Files.readString(Path.of("/proc/" + driver.pid() + "/cmdline")),
                    command -> command.contains("-Xmx"))
            + Files.readString(Path.of("/proc/" + driver.pid() + "/environ"));
    tarn.awaitEnd(job);

    assertThat(process)
        .contains("dev.tarn.driver.Driver")
        .doesNotContain(
            secret,
            TarnProcess.TOKEN,
            tarn.environment.get("TARN_SECRET_KEY"),
            Files.readString(tarn.home.resolve("lake-password")).strip());
    String answers =
        Stream.of(
                    "",
                    "/" + job.getId(),
                    "/" + job.getId() + "/results",
                    "/" + job.getId() + "/logs")
                .map(path -> tarn.call("GET", "/api/v1/jobs" + path, "").body())
                .collect(Collectors.joining())
            + tarn.call("GET", "/api/v1/conversions/tables", "").body()
            + tarn.call("GET", "/actuator/prometheus", "").body();
    assertThat(answers).containsPattern("Cannot sync leaky[^\"]*\\*\\*\\*").doesNotContain(secret);
    assertThat(databaseDump()).contains(job.getId().toString()).doesNotContain(secret);
    // The home holds the service's log, the work folders and Postgres's own files.
    Process search =
        new ProcessBuilder("grep", "-rlF", "-D", "skip", secret, tarn.home.toString()).start();
    assertThat(new String(search.getInputStream().readAllBytes(), UTF_8)).isEmpty();
    assertThat(tarn.api.jobs().getJobLog(job.getId(), null, null).getItems())
        .anyMatch(line -> line.contains("[job " + job.getId() + "]"));
  }

  private static String databaseDump() throws Exception {
    assertThat(Integer.parseInt(tarn.remembered("postgres-port"))).isBetween(20_000, 29_999);
    assertThatThrownBy(() -> tarn.postgres("postgres", "guess")).hasMessageContaining("password");
    assertThatThrownBy(() -> tarn.postgres("lake", tarn.remembered("lake-password")))
        .hasMessageContaining("permission denied");
    try (Connection database = tarn.postgres("tarn", tarn.remembered("postgres-password"));
        ResultSet dump =
            database
                .createStatement()
                .executeQuery(
                    "SELECT schema_to_xml('public', true, false, ''), current_setting('fsync')")) {
      dump.next();
      assertThat(dump.getString(2)).isEqualTo("on");
      return dump.getString(1);
    }
  }
}
