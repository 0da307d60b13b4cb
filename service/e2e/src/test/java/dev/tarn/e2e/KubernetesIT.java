package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on Kubernetes, with an uploaded job jar. It runs under .ci/clusters/kubernetes. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Kubernetes.VARIABLE, matches = ".+")
class KubernetesIT extends ClusterContract {
  private static final Path UPLOADS = Kubernetes.SHARED.resolve("uploads");
  private static final String HIDDEN = Kubernetes.SHARED.resolve("planted-714").toString();

  @Override
  String cluster() {
    return "master: '" + Kubernetes.MASTER + "'";
  }

  @Override
  String sparkConf() {
    return """
        spark.kubernetes.container.image %s
        spark.kubernetes.container.image.pullPolicy Never
        spark.kubernetes.namespace jobs
        spark.kubernetes.authenticate.driver.serviceAccountName spark
        spark.kubernetes.file.upload.path file://%s
        """
            .formatted(System.getenv("TARN_TEST_IMAGE"), UPLOADS)
        + Kubernetes.podConf(Kubernetes.SHARED.resolve("warehouse"));
  }

  @Override
  String withoutRoom() {
    return "spark.kubernetes.node.selector.size none";
  }

  @Override
  String moreEngines() throws IOException {
    String absent = "spark.kubernetes.%scontainer.image localhost/absent:1";
    // The catalog's name makes each of its settings a secret.
    String secret =
        """
        spark.sql.catalog.secret org.apache.iceberg.spark.SparkCatalog
        spark.sql.catalog.secret.type hadoop
        spark.sql.catalog.secret.warehouse %s
        """;
    return engine("no-driver-image", "cluster", absent.formatted(""))
        + engine("no-executor-image", "cluster", absent.formatted("executor."))
        + engine("late-secret", "cluster", "spark.kubernetes.driver.secretKeyRef.LATE late:key")
        + engine("secret", "cluster", secret.formatted(HIDDEN));
  }

  @Override
  List<String> labelled(Job job) throws IOException {
    return Kubernetes.list("pods", "-l=spark-role=driver,tarn-job-id=" + job.getId()).stream()
        .map(pod -> "jobs/" + Kubernetes.name(pod))
        .toList();
  }

  @Override
  String stateOf(String clusterId) throws IOException {
    return Kubernetes.kubectl("get", pod(clusterId), "-o=jsonpath={.status.phase}")
        .toUpperCase(Locale.ROOT);
  }

  @Override
  int executorsOf(String clusterId) throws IOException {
    String driver =
        Kubernetes.kubectl(
            "get", pod(clusterId), "-o=jsonpath={.metadata.labels.spark-app-selector}");
    return Kubernetes.list("pods", "-l=spark-role=executor,spark-app-selector=" + driver).size();
  }

  @Override
  void kill(String clusterId) throws IOException {
    Kubernetes.kubectl("delete", pod(clusterId));
  }

  private static String pod(String clusterId) {
    return clusterId.replace("jobs/", "pod/");
  }

  @Override
  List<String> leftovers() throws IOException {
    try (Stream<Path> uploads = Files.list(Files.createDirectories(UPLOADS))) {
      return Stream.concat(Kubernetes.leftovers().stream(), uploads.map(Path::toString)).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"no-driver-image", "no-executor-image"})
  void anImageThatCannotBeHadIsNamedLongBeforeTheStartTimeout(String engine) throws Exception {
    // A job with nothing to copy would succeed with no executor.
    String table = engine.replace('-', '_');
    lake.create("sales", table, Lake.Delete.EQUALITY);

    Job job = tarn.awaitEnd(submit(engine, table));

    assertThat(job.getError().getCode()).isEqualTo("LAUNCH_FAILED");
    assertThat(job.getError().getMessage()).contains("ErrImageNeverPull", "localhost/absent:1");
  }

  @Test
  void aSecretThatIsMissingFailsTheJobAndOneThatComesLateDoesNot() throws Exception {
    lake.create("sales", "late", Lake.Delete.POSITION);
    Job failed = tarn.awaitEnd(submit("late-secret", "late"));
    assertThat(failed.getError().getMessage())
        .contains("CreateContainerConfigError", "secret \"late\" not found");
    assertThat(failed.getError().getRetryable()).isFalse();

    Job job = submit("late-secret", "late");
    await().until(() -> tarn.now(job).getAttempts().toString().contains("not found"));
    Kubernetes.kubectl("create", "secret", "generic", "late", "--from-literal=key=value");
    tarn.awaitSuccess(job);
    Kubernetes.kubectl("delete", "secret", "late");
  }

  @Test
  void aSecretOfThePropertiesFileReachesTheDriverInASecretAlone() throws Exception {
    Lake hidden = new Lake(folder.resolve("secret.conf"), "secret");
    hidden.create("sales", "cards", Lake.Delete.EQUALITY);
    ConversionRequest request = Lake.request("sales", "cards").engine("secret").maxAttempts(1);
    request.getSyncs().get(0).catalog("secret");

    Job job = tarn.submit(request);

    tarn.awaitSpark(job, 1);
    List<String> secrets =
        Kubernetes.list("secrets", "-l=tarn-job-id=" + job.getId())
            .get(0)
            .get("data")
            .valueStream()
            .map(value -> new String(Base64.getDecoder().decode(value.asText()), UTF_8))
            .filter(value -> value.equals(HIDDEN) || value.matches("\\p{XDigit}{64}"))
            .toList();
    assertThat(secrets).as("The warehouse and the launch token").hasSize(2);
    assertThat(Kubernetes.list("configmaps,pods,services").toString())
        .contains("spark.sql.catalog.secret.warehouse")
        .doesNotContain(secrets);
    tarn.awaitSuccess(job);
    hidden.assertConverted("sales", "cards");
  }
}
