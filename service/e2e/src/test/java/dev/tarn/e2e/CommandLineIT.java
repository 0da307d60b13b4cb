package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.client.model.Job;
import dev.tarn.samples.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** bin/tarn as people and pipelines call it, and engines whose settings are wrong. */
@Tag("full")
class CommandLineIT {
  @TempDir static Path folder;
  private static TarnProcess tarn;

  @BeforeAll
  static void start() throws Exception {
    // Spark reads its own version from this resource.
    Files.writeString(
        Files.createDirectories(folder.resolve("old")).resolve("spark-version-info.properties"),
        "version=3.5.6\n");
    Files.writeString(
        folder.resolve("old.conf"), "spark.driver.extraClassPath " + folder.resolve("old"));
    Files.writeString(
        folder.resolve("typo.conf"),
        "spark.sql.catalog.typo org.apache.iceberg.spark.SparkCatalogue\nspark.driver.extraJavaOptions "
            + TarnProcess.JVM_ARGS);
    tarn =
        new TarnProcess(folder.resolve("home"))
            .settings(
                """
            tarn.engines:
              held: {max-running: 0}
              old: {properties-file: '%1$s/old.conf'}
              typo: {properties-file: '%1$s/typo.conf'}
              no-master: {master: 'spark://127.0.0.1:%2$d'}
              no-master-cluster: {master: 'spark://127.0.0.1:%2$d', deploy-mode: cluster}
              no-callback: {callback-url: 'http://127.0.0.1:%2$d'}
            """
                    .formatted(folder, Ports.claim()));
    tarn.adminTokenInHome().start();
  }

  @AfterAll
  static void stop() throws Exception {
    tarn.close();
  }

  private static CompletableFuture<Command> begin(Map<String, String> environment, String... words)
      throws IOException {
    return Command.start(
        environment,
        Stream.concat(
                Stream.of(TarnProcess.INSTALL.resolve("bin/tarn").toString()), Stream.of(words))
            .toList());
  }

  private static Command cli(String... words) throws IOException {
    return begin(Map.of("TARN_HOME", tarn.home.toString()), words).join();
  }

  /** On the service that other tests share, so that this class starts no driver. */
  private static Command onShared(String... words) throws IOException {
    return begin(
            Map.of("TARN_URL", SharedTarn.TARN.api.url(), "TARN_TOKEN", TarnProcess.TOKEN), words)
        .join();
  }

  private static Command convert(String... words) throws IOException {
    Stream<String> conf = SharedTarn.CONF.entrySet().stream().map(setting -> "--conf=" + setting);
    return onShared(
        Stream.of(Stream.of("convert"), Stream.of(words), conf)
            .flatMap(part -> part)
            .toArray(String[]::new));
  }

  @Test
  void convertTakesATableASchemaOrABatchFileAndExitsZeroOnlyOnSuccess() throws Exception {
    Lake lake = SharedTarn.LAKE;
    Stream.of("a", "b", "c").forEach(table -> lake.create("cli", table, Lake.Delete.POSITION));
    Path batch =
        Files.write(
            folder.resolve("batch.json"),
            "{\"syncs\": [{\"catalog\": \"lake\", \"schema\": \"cli\", \"MORTABLE\": \"b\"},]}"
                .getBytes(UTF_16));

    Command table = convert("lake.cli.a", "--cow-table", "fast");
    assertThat(table.expect(0)).containsPattern("lake.cli.a +fast +SYNCED +27");
    assertThat(table.err()).contains("SUCCEEDED 1/1\n").doesNotContain("\r");
    assertThat(
            new ObjectMapper()
                .readTree(convert(batch.toString(), "--json").expect(0))
                .at("/results/0/cowTable")
                .asText())
        .isEqualTo("b_cow");
    Command schema = convert("lake.cli", "--exclude", "a", "--as-recommended");
    assertThat(schema.expect(0))
        .containsPattern("b_cow +UP_TO_DATE")
        .containsPattern("c_cow +SYNCED");
    assertThat(schema.err())
        .containsPattern("lake.cli.b +its pair exists")
        .containsPattern("lake.cli.c +a new pair with MIRROR and REWRITE");
    assertThat(convert("lake.cli.absent").expect(1))
        .containsPattern("FAILED .* there is no Iceberg table");
    assertThat(onShared("survey", "lake.cli").expect(0).lines())
        .allMatch(line -> line.length() <= 120)
        .last()
        .asString()
        .startsWith("tarn convert lake.cli");
    assertThat(convert("lake.cli.a", "--parallelism", "0"))
        .matches(
            refused -> refused.status() == 1 && refused.err().contains("--parallelism: must be"));
    lake.assertConverted("cli", "a", "fast");

    String id = convert("lake.cli.b", "--no-wait").expect(0).strip();
    assertThat(onShared("logs", "-f", id).expect(0)).contains("UP_TO_DATE");
    assertThat(onShared("jobs", "--state", "succeeded").expect(0)).contains(id);
    assertThat(onShared("cancel", id).expect(1)).contains("SUCCEEDED");
  }

  @Test
  @Tag("slow")
  void followCarriesOnARenamedSourceAndTakesNoOtherSourcesTable() throws Exception {
    Lake lake = SharedTarn.LAKE;
    Stream.of("old", "other").forEach(table -> lake.create("moved", table, Lake.Delete.POSITION));
    convert("lake.moved.old").expect(0);
    lake.rename("moved", "old", "fresh");
    Lake.append(lake.load("moved", "fresh"), 100);

    assertThat(onShared("follow", "lake.moved.other", "--cow-table", "old_cow").expect(1))
        .contains("is the CoW table of another source", "Deleted the schedule");
    assertThat(onShared("follow", "lake.moved.fresh", "--cow-table", "old_cow").expect(0))
        .containsPattern("lake.moved.fresh +lake.moved.old_cow .* OK")
        .contains("renamed from lake.moved.old");
    onShared("schedules", "delete", "follow-lake.moved.fresh").expect(0);
    lake.assertConverted("moved", "fresh", "old_cow");
  }

  @Test
  void aRefreshWithNoStoreSaysHowToDeclareOne() throws Exception {
    assertThat(cli("oms", "refresh").err()).contains("--base-location");
  }

  @Test
  @Tag("slow")
  void aWaitingCommandRidesOutARestart() throws Exception {
    Map<String, String> remote =
        Map.of(
            "TARN_HOME",
            folder.resolve("none").toString(),
            "TARN_URL",
            tarn.api.url(),
            "TARN_TOKEN",
            TarnProcess.TOKEN);
    CompletableFuture<Command> waiting = begin(remote, "convert", "lake.s.t", "--engine", "held");
    Callable<List<Job>> held =
        () ->
            tarn.api
                .jobs()
                .listJobs(
                    null, null, "held", null, null, null, null, null, null, null, null, null, null,
                    null, null)
                .getItems();
    await().until(held, jobs -> !jobs.isEmpty());

    tarn.kill();
    tarn.start();
    assertThat(held.call()).hasSize(1);
    cli("cancel", held.call().get(0).getId().toString()).expect(0);

    assertThat(waiting.join().expect(1)).contains("CANCELLED");
    assertThat(waiting.join().err()).contains("Cannot reach Tarn");
  }

  @Test
  void theLocalAdminTokenGoesToNoOtherUrl() throws Exception {
    assertThat(cli("jobs", "--url", "http://127.0.0.1:" + Ports.claim()).err())
        .contains("set TARN_TOKEN");
  }

  @Test
  @Tag("slow")
  void aWrongEngineSettingIsNamed() throws Exception {
    Map<String, String> messages =
        Map.of(
            "old",
            "Spark 3.5.6.*spark-home",
            "typo",
            "spark.sql.catalog.typo settings",
            "no-master",
            "Cannot reach spark://.*engine's master",
            "no-master-cluster",
            "engine's master",
            "no-callback",
            "engine's callback-url");
    Map<String, CompletableFuture<Command>> checks = new HashMap<>();
    for (String engine : messages.keySet()) {
      checks.put(engine, begin(Map.of("TARN_HOME", tarn.home.toString()), "check", engine));
    }

    assertThat(messages)
        .allSatisfy(
            (engine, message) ->
                assertThat(checks.get(engine).join().expect(1)).containsPattern(message));
  }
}
