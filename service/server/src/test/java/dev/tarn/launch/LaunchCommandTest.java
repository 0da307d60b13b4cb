package dev.tarn.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.TestService;
import dev.tarn.contract.driver.DriverProtocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What spark-submit is asked to do for clusters that the tests cannot run. */
class LaunchCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      yarn       | --master yarn                      | /lib/tarn-jobs.jar                                | spark.yarn.appMasterEnv.
      kubernetes | --master k8s://https://k8s.example | --jars local:///opt/extra.jar .* local:///opt/jobs.jar | spark.kubernetes.driverEnv.
      """)
  void theTokenTravelsInAPrivateFileAndNoSecretOnTheCommandLine(
      String engine, String master, String jars, String environmentPrefix) throws IOException {
    Files.writeString(
        TestService.home().resolve("cluster.conf"),
        "spark.executor.instances 3\nspark.hadoop.fs.s3a.secret.key engine-secret\n");
    String id =
        TestService.submit(
            TestService.conversion(
                "launch",
                engine,
                "'engine': '%s', 'conf': {'spark.driver.memory': '3g', 'spark.hadoop.wxd.apikey': 'caller-secret'}"
                    .formatted(engine)));
    PlayedDriver driver = PlayedDriver.launched(id, 1);
    UUID driverId =
        TestService.bean(JdbcClient.class)
            .sql("SELECT driver_id FROM attempt WHERE job_id = ?::uuid")
            .param(id)
            .query(UUID.class)
            .single();

    String command =
        Files.readString(TestService.home().resolve("work/" + driverId + "/arguments"));

    assertThat(command)
        .contains(
            master,
            "--deploy-mode cluster",
            "--class dev.tarn.driver.Driver",
            "--conf spark.driver.memory=3g",
            "--conf spark.yarn.maxAppAttempts=1")
        .containsPattern(jars + " https://tarn.example\n")
        .doesNotContain("-secret", driver.launchToken(), "127.0.0.1");
    Path file =
        Path.of(
            Pattern.compile("--properties-file (.*?\\.conf)")
                .matcher(command)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    assertThat(file)
        .content()
        .contains(
            environmentPrefix + DriverProtocol.TOKEN_VARIABLE + "=" + driver.launchToken(),
            "spark.executor.instances=3")
        .doesNotContain("caller-secret");
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    TestService.post("/api/v1/jobs/" + id + "/cancel", "");
    await().until(() -> !Files.exists(file));
  }
}
