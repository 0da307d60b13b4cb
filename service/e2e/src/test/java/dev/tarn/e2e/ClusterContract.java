package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.client.api.EnginesApi;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What holds on YARN and on Kubernetes alike. After each test, nothing is left on the cluster. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClusterContract {
  static final String SPARK_HOME = System.getenv("TARN_TEST_SPARK_HOME");

  /** Where drivers reach a server that the test starts. */
  static final String HOST = System.getenv("TARN_TEST_HOST");

  Path folder;
  TarnProcess tarn;
  Lake lake;
  private ExternalPostgres postgres;

  /** An engine's settings that name the cluster, as the inside of a YAML map. */
  abstract String cluster();

  /** Spark settings with a Hadoop catalog "lake". */
  abstract String sparkConf();

  /** Further Spark settings with which a driver never gets room. */
  abstract String withoutRoom();

  /** The engines of a subclass's own tests. */
  abstract String moreEngines() throws IOException;

  /** The ids of the drivers that have this job's label. */
  abstract List<String> labelled(Job job) throws IOException;

  /** SUCCEEDED, FAILED or another of the cluster's words, in capitals. */
  abstract String stateOf(String clusterId) throws IOException;

  abstract int executorsOf(String clusterId) throws IOException;

  abstract void kill(String clusterId) throws IOException;

  abstract List<String> leftovers() throws IOException;

  /** Spark settings for a small application, with a Hadoop catalog "lake". */
  static String oneExecutor(String warehouse) {
    return """
        spark.executor.instances 1
        spark.executor.extraJavaOptions %s
        spark.ui.enabled false
        spark.sql.shuffle.partitions 2
        spark.sql.catalog.lake org.apache.iceberg.spark.SparkCatalog
        spark.sql.catalog.lake.type hadoop
        spark.sql.catalog.lake.warehouse %s
        """
        .formatted(TarnProcess.JVM_ARGS, warehouse);
  }

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    this.folder = folder;
    postgres = new ExternalPostgres(folder);
    tarn = replica("first");
    tarn.settings(
            "server.address: 0.0.0.0\ntarn.engines:\n"
                + engine("good", "cluster", "")
                + engine(
                    "client",
                    "client",
                    "spark.driver.host %1$s\nspark.driver.bindAddress %1$s".formatted(HOST))
                + engine("full", "cluster", withoutRoom())
                + engine("elsewhere", "cluster", withoutRoom()).replace("{s", "{max-running: 0, s")
                + engine(
                    "dying", "cluster", "spark.driver.extraJavaOptions -javaagent:/no/such.jar")
                + engine(
                    "unmade",
                    "cluster",
                    sparkConf().replaceAll("(?m)^(.*lake.warehouse .*)$", "$1-unmade"))
                + moreEngines())
        .start();
    lake = new Lake(folder.resolve("good.conf"));
    lake.createSchema("sales");
  }

  private TarnProcess replica(String name) throws IOException {
    TarnProcess replica = postgres.replica(name);
    // Only an engine's own env may lead to YARN.
    replica.environment.put("HADOOP_CONF_DIR", "");
    return replica;
  }

  String engine(String name, String mode, String conf) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve(name + ".conf"),
            "spark.driver.extraJavaOptions " + TarnProcess.JVM_ARGS + "\n" + sparkConf() + conf);
    return "  %s: {spark-home: '%s', deploy-mode: %s, properties-file: '%s', allowed-roots: ['*'], callback-url: 'http://%s:%d', %s}\n"
        .formatted(name, SPARK_HOME, mode, file, HOST, tarn.port, cluster());
  }

  @AfterEach
  void nothingIsLeft() {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(1))
        .untilAsserted(() -> assertThat(leftovers()).isEmpty());
  }

  @AfterAll
  void stop() throws Exception {
    tarn.close();
    postgres.close();
  }

  Job submit(String engine, String table) throws Exception {
    return tarn.submit(Lake.request("sales", table).engine(engine).maxAttempts(1));
  }

  private void awaitState(String clusterId, String state) {
    await().untilAsserted(() -> assertThat(stateOf(clusterId)).isEqualTo(state));
  }

  @Test
  void aGoodJobIsLabelledAndSucceedsOnTheClusterToo() throws Exception {
    lake.create("sales", "orders", Lake.Delete.EQUALITY);

    Job job = submit("good", "orders");

    String id = tarn.placed(job).getClusterId();
    assertThat(labelled(job)).containsExactly(id);
    assertThat(tarn.success(job))
        .extracting(ConversionResult::getRowCount)
        .containsExactly((long) Lake.LIVE_ROWS);
    awaitState(id, "SUCCEEDED");
    lake.assertConverted("sales", "orders");
  }

  @Test
  void aFailingJobFailsOnTheClusterToo() throws Exception {
    Job job = submit("good", "missing");

    String id = tarn.placed(job).getClusterId();
    assertThat(tarn.awaitEnd(job).getState()).isEqualTo(JobState.FAILED);
    awaitState(id, "FAILED");
    assertThat(tarn.results(job))
        .extracting(ConversionResult::getErrorCode)
        .containsExactly("TABLE_NOT_FOUND");
  }

  @Test
  void aDriverBesideTheServiceUsesTheClustersExecutors() throws Exception {
    lake.create("sales", "returns", Lake.Delete.POSITION);

    tarn.awaitSuccess(submit("client", "returns"));

    lake.assertConverted("sales", "returns");
  }

  @Test
  void aWatcherRunsWithNoExecutorAndIsReplacedWhenSomebodyKillsIt() throws Exception {
    lake.createSchema("followed");
    try (Following following = Following.start(tarn, lake, "followed", "good")) {
      await().until(() -> following.schedule().getWatching());
      String watcher =
          await()
              .until(
                  () -> postgres.value("SELECT cluster_id FROM driver WHERE state = 'WATCHING'"),
                  Objects::nonNull)
              .toString();
      awaitState(watcher, "RUNNING");
      assertThat(executorsOf(watcher)).isZero();

      kill(watcher);

      following.assertFollows("t");
    }
  }

  @Test
  void aPendingDriverIsKilledByAReplicaThatDidNotLaunchIt() throws Exception {
    Job job;
    try (TarnProcess launching = replica("launching")) {
      launching.settings("tarn.engines:\n" + engine("elsewhere", "cluster", withoutRoom())).start();
      job = submit("elsewhere", "orders");
      tarn.placed(job);
      launching.kill();
    }
    assertThat(leftovers()).isNotEmpty();

    assertThat(tarn.api.jobs().cancelJob(job.getId()).getState()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aPendingDriverIsKilledAfterARestart() throws Exception {
    Job job = submit("full", "orders");
    tarn.placed(job);
    tarn.kill();
    tarn.start();

    assertThat(tarn.now(job).getState()).isEqualTo(JobState.STARTING);
    assertThat(leftovers()).isNotEmpty();
    assertThat(tarn.api.jobs().cancelJob(job.getId()).getState()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aDriverThatSomebodyKillsEndsItsAttempt() throws Exception {
    Job job = submit("full", "orders");
    String id = tarn.placed(job).getClusterId();

    kill(id);

    assertThat(tarn.awaitEnd(job).getError().getMessage())
        .contains(id)
        .containsAnyOf("KILLED", "Deleted");
  }

  @Test
  void aDriverThatDiesAsItStartsLeavesTheCause() throws Exception {
    Job job = tarn.awaitEnd(submit("dying", "orders"));

    assertThat(job.getError().getCode()).isEqualTo("LAUNCH_FAILED");
    assertThat(job.getError().getMessage())
        .contains(job.getAttempts().get(0).getClusterId(), "/no/such.jar");
    assertThat(tarn.api.jobs().getJobLog(job.getId(), null, null).getItems())
        .anyMatch(line -> line.contains("JAR manifest missing"));
  }

  @Test
  void aWarehouseThatIsNotMadeYetPassesTheCheck() throws Exception {
    tarn.awaitSuccess(new EnginesApi(tarn.api.client()).checkEngine("unmade", null));
  }
}
