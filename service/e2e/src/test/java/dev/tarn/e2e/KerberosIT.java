package dev.tarn.e2e;

import static dev.tarn.e2e.SecuredCluster.KEYTABS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.EnginesApi;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobError;
import dev.tarn.client.model.OmsRequest;
import dev.tarn.client.model.OmsSourceInput;
import dev.tarn.client.model.OmsStoreRequest;
import dev.tarn.client.model.OmsTableState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on a secured YARN and HDFS. It runs under .ci/clusters/kerberos. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = SecuredCluster.VARIABLE, matches = ".+")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KerberosIT {
  private static final String ENV = "HADOOP_CONF_DIR: '" + SecuredCluster.HADOOP_FOLDER + "'";
  private static final String ON_YARN = "master: yarn, deploy-mode: cluster";
  private static final String WARM = ", keep-warm: 20m, max-running: 1";
  private static final String AS_ETL = login("etl@TARN.TEST", "etl.keytab");
  private static final String NO_ROOM = "spark.yarn.queue " + Yarn.FULL_QUEUE + "\n";

  private Path folder;
  private SecuredCluster cluster;
  private ExternalPostgres postgres;
  private TarnProcess tarn;
  private Lake lake;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    this.folder = folder;
    cluster = new SecuredCluster();
    Yarn.makeHome("etl");
    postgres = new ExternalPostgres(folder);
    tarn = postgres.replica("tarn");
    tarn.environment.put("HADOOP_CONF_DIR", "");
    String outdated = login("etl@TARN.TEST", "outdated.keytab");
    tarn.settings(
            "tarn.engines:\n"
                + engine("good", ON_YARN + WARM, ENV, AS_ETL)
                + engine("client", "master: yarn" + WARM, ENV, AS_ETL)
                + engine("beside", "master: 'local[1]'" + WARM, ENV, AS_ETL)
                + engine("full", ON_YARN, ENV, AS_ETL + NO_ROOM)
                + engine(
                    "dying",
                    ON_YARN,
                    ENV,
                    AS_ETL + "spark.driver.extraJavaOptions -javaagent:/no/such.jar")
                + engine(
                    "cached",
                    ON_YARN,
                    ENV + ", KRB5CCNAME: 'FILE:" + KEYTABS + "/tickets'",
                    NO_ROOM)
                + engine(
                    "open",
                    ON_YARN,
                    "HADOOP_CONF_DIR: '" + SecuredCluster.OPEN_FOLDER + "'",
                    "spark.yarn.stagingDir " + folder.toUri())
                + engine("outdated", ON_YARN, ENV, outdated)
                + engine("outdated-beside", "master: 'local[1]'", ENV, outdated)
                + engine("stranger", ON_YARN, ENV, login("nobody", "etl.keytab"))
                + engine("gone", ON_YARN, ENV, login("etl@GONE.TEST", "gone.keytab"))
                + engine("anonymous", ON_YARN, ENV, ""))
        .start();
    lake = new Lake(folder.resolve("good.conf"));
  }

  private static String login(String principal, String keytab) {
    return "spark.kerberos.principal %s\nspark.kerberos.keytab %s/%s\n"
        .formatted(principal, KEYTABS, keytab);
  }

  private String engine(String name, String settings, String env, String conf) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve(name + ".conf"),
            """
            spark.driver.extraJavaOptions %s
            spark.executor.memory 600m
            spark.yarn.jars local:%s/jars/*
            %s%s
            """
                .formatted(
                    TarnProcess.JVM_ARGS,
                    ClusterContract.SPARK_HOME,
                    ClusterContract.oneExecutor(Yarn.HDFS + "/warehouse"),
                    conf));
    return "  %s: {spark-home: '%s', properties-file: '%s', allowed-roots: ['*'], env: {%s}, %s}\n"
        .formatted(name, ClusterContract.SPARK_HOME, file, env, settings);
  }

  @AfterEach
  void nothingIsLeft() {
    await()
        .pollInterval(Duration.ofSeconds(1))
        .untilAsserted(
            () -> {
              assertThat(cluster.liveApplications()).isEmpty();
              assertThat(Yarn.staged()).isEmpty();
            });
  }

  @AfterAll
  void stop() throws Exception {
    tarn.close();
    postgres.close();
  }

  @Test
  void driversAndAWatcherOutliveTheirTicketsAndTokens() throws Exception {
    lake.createSchema("sales");
    lake.create("sales", "client", Lake.Delete.EQUALITY);
    lake.create("sales", "beside", Lake.Delete.EQUALITY);
    lake.createSchema("followed");
    lake.create("followed", "t", Lake.Delete.EQUALITY);
    tarn.api
        .oms()
        .putStore(
            "ops",
            new OmsStoreRequest()
                .engine("good")
                .baseLocation(Yarn.HDFS + "/user/etl/oms")
                .addSourcesItem(new OmsSourceInput().path(Yarn.HDFS + "/delta")),
            null,
            null);

    try (Following following = Following.start(tarn, lake, "followed", "good")) {
      following.awaitLevel("t");
      List<String> drivers = work(following, 1);
      assertThat(cluster.application(drivers.get(0)).get("user").asText()).isEqualTo("etl");
      assertThat(cluster.foldersWithKeytabs()).containsExactly("rwx------", "rwx------");

      cluster.awaitExpiry();

      assertThat(work(following, 2)).isEqualTo(drivers);
      assertThat(following.schedule().getLastError()).isNull();
      assertThat(postgres.number("SELECT count(*) FROM job WHERE attempt > 1")).isZero();
    } finally {
      // The warm drivers may leave now.
      postgres.value(
          "WITH cooled AS (UPDATE driver SET warm_until = now() RETURNING 1) SELECT count(*) FROM cooled");
    }
  }

  /** Has the watcher and each warm driver use HDFS, and returns their applications. */
  private List<String> work(Following following, int round) throws Exception {
    following.delete("t", 10 + round);
    following.awaitLevel("t");
    List<String> drivers = new ArrayList<>(List.of(watcher()));

    Path delta = DeltaTables.append(folder.resolve("delta"), 1);
    String commit = "/_delta_log/%020d.json".formatted(round - 1);
    Yarn.upload(Path.of(delta + commit), "/delta" + commit);
    drivers.add(driverOf(tarn.api.oms().refreshStore("ops", null, new OmsRequest())));
    assertThat(
            tarn.api
                .oms()
                .listStoreTables("ops", null, null, null, null, null, null, null)
                .getItems())
        .extracting(OmsTableState::getTotalBytes)
        .containsExactly(100L * round);

    for (String engine : List.of("client", "beside")) {
      new Following(tarn, lake, "sales").delete(engine, 10 + round);
      drivers.add(driverOf(tarn.submit(Lake.request("sales", engine).engine(engine))));
      lake.assertConverted("sales", engine);
    }
    return drivers;
  }

  private String watcher() throws SQLException {
    return postgres.value("SELECT cluster_id FROM driver WHERE state = 'WATCHING'").toString();
  }

  private String driverOf(Job job) throws ApiException {
    tarn.awaitSuccess(job);
    return tarn.now(job).getAttempts().get(0).getSparkApplicationId();
  }

  @ParameterizedTest
  @CsvSource({"full, etl", "cached, hadoop"})
  void aCancelKillsTheApplication(String engine, String user) throws Exception {
    Job job = check(engine);
    String id = tarn.placed(job).getClusterId();

    tarn.api.jobs().cancelJob(job.getId());

    await().until(() -> cluster.application(id).get("state").asText().equals("KILLED"));
    assertThat(cluster.application(id).get("diagnostics").asText())
        .contains("killed by user " + user, "Tarn has ended its attempt");
  }

  /**
   * The ResourceManager gives the log's address. A secured node opens a log only with Hadoop's
   * native library, which this one lacks, so it answers 500 once it has let the caller in.
   */
  @Test
  void theRequestsForADeadDriversLogPassSpnego() throws Exception {
    Job job = tarn.awaitEnd(check("dying"));

    String node = "http://localhost:8042/ws/v1/node";
    assertThat(cluster.statusWithoutTicket(Yarn.URL + "/ws/v1/cluster/apps")).isEqualTo("401");
    assertThat(cluster.statusWithoutTicket(node)).isEqualTo("401");
    assertThat(tarn.api.jobs().getJobLog(job.getId(), null, null).getItems())
        .anyMatch(line -> line.contains("500 for URL: " + node + "/containers/container_"));
    assertThat(Path.of(System.getenv("TARN_TEST_CLUSTER"), "logs/node.log"))
        .content()
        .contains("Secure IO is not possible without native code");
    assertThat(job.getError().getMessage()).contains("JAR manifest missing");
  }

  @Test
  void aClusterWithoutKerberosIsStillWatchedAfterALogin() throws Exception {
    tarn.awaitEnd(check("outdated"));
    Job job = check("open");

    assertThat(tarn.placed(job).getClusterId()).startsWith("application_");

    tarn.api.jobs().cancelJob(job.getId());
    await()
        .until(
            () -> tarn.now(job).getAttempts().get(0).getClusterStatus().matches("(?is)killed.*"));
  }

  @ParameterizedTest
  @CsvSource({
    "outdated, etl@TARN.TEST cannot log in with the keytab, outdated.keytab",
    "outdated-beside, failure to login: for principal: etl@TARN.TEST, outdated.keytab",
    "stranger, spark.kerberos.principal is nobody@TARN.TEST, etl.keytab has no key",
    "anonymous, the cluster needs Kerberos, spark.kerberos.keytab"
  })
  void theCheckNamesAWrongLogin(String engine, String what, String where) throws Exception {
    JobError error = tarn.awaitEnd(check(engine)).getError();

    assertThat(error.getCode()).isEqualTo("LAUNCH_FAILED");
    assertThat(error.getMessage()).contains(what, where);
    assertThat(error.getRetryable()).isFalse();
  }

  @Test
  void aLaunchMayBeRetriedIfTheKdcIsDown() throws Exception {
    JobError error = tarn.awaitEnd(check("gone")).getError();

    assertThat(error.getMessage()).contains("the KDC does not answer the login of etl@GONE.TEST");
    assertThat(error.getRetryable()).isTrue();
  }

  private Job check(String engine) throws ApiException {
    return new EnginesApi(tarn.api.client()).checkEngine(engine, null);
  }
}
