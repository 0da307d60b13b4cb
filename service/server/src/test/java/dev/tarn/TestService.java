package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.settings.ServiceAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The service in this JVM, started once for all tests, on real Postgres. Its engines start no
 * Spark: "local" holds its queue, and "idle" launches a process that only waits, so that a test can
 * play the driver's part.
 */
public final class TestService {
  public static final String ADMIN = "test-admin-token";

  public static final String NO_TOKEN = null;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Path HOME = temporaryFolder();
  private static final ConfigurableApplicationContext CONTEXT = start();

  static {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    Awaitility.setDefaultPollDelay(Duration.ZERO);
  }

  private TestService() {}

  public record Answer(int status, JsonNode json, HttpResponse<String> raw) {
    public String text(String pointer) {
      return json.at(pointer).asString();
    }

    /** One field of each item of a list. */
    public List<String> items(String field) {
      assertThat(status).as(raw.body()).isEqualTo(200);
      return json.path("items").valueStream().map(item -> item.path(field).asString()).toList();
    }

    /** The fields that a 400 names. */
    public List<String> wrongFields() {
      assertThat(status).as(raw.body()).isEqualTo(400);
      return json.path("errors").findValuesAsString("field");
    }
  }

  public static Path home() {
    return HOME;
  }

  public static <T> T bean(Class<T> type) {
    return CONTEXT.getBean(type);
  }

  public static <T> T bean(String name, Class<T> type) {
    return CONTEXT.getBean(name, type);
  }

  public static Answer get(String path) {
    return call("GET", path, ADMIN, "");
  }

  public static Answer post(String path, Body<?> body, String... headers) {
    return call("POST", path, ADMIN, body, headers);
  }

  /** Posts JSON text in which single quotes stand for double ones. */
  public static Answer post(String path, String body, String... headers) {
    return call("POST", path, ADMIN, body, headers);
  }

  public static Answer call(
      String method, String path, String token, Body<?> body, String... headers) {
    return call(method, path, token, body.toString().getBytes(UTF_8), headers);
  }

  public static Answer call(
      String method, String path, String token, String body, String... headers) {
    return call(method, path, token, body.replace('\'', '"').getBytes(UTF_8), headers);
  }

  public static Answer call(
      String method, String path, String token, byte[] body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(bean(ServiceAddress.class).url() + path))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    HttpResponse<String> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    boolean json = response.headers().firstValue("Content-Type").orElse("").contains("json");
    return new Answer(
        response.statusCode(), JsonMapper.shared().readTree(json ? response.body() : ""), response);
  }

  /** Submits a conversion, and returns the job's id. */
  public static String submit(ConversionBody body) {
    Answer answer = post("/api/v1/conversions", body);
    assertThat(answer.status()).as(answer.raw().body()).isEqualTo(202);
    return answer.text("/id");
  }

  public static Answer job(String id) {
    return get("/api/v1/jobs/" + id);
  }

  public static String newToken(String role, String... scopes) {
    Answer answer =
        post(
            "/api/v1/tokens",
            TokenBody.token(UUID.randomUUID().toString(), role)
                .scopes(scopes.length == 0 ? new String[] {"*"} : scopes));
    assertThat(answer.status()).as(answer.raw().body()).isEqualTo(201);
    return answer.text("/token");
  }

  /** A name that no other test uses. */
  public static String newName() {
    return "n" + UUID.randomUUID().toString().substring(0, 8);
  }

  /** Makes a schedule's next tick come now, and returns the job that it submits. */
  public static String tick(String schedule) {
    String route = "/api/v1/schedules/" + schedule;
    JsonNode before = get(route).json().path("lastJobId");
    bean(JdbcClient.class)
        .sql("UPDATE schedule SET next_tick_at = now() WHERE name = ?")
        .param(schedule)
        .update();
    return Awaitility.await()
        .until(() -> get(route).json().path("lastJobId"), job -> !job.equals(before))
        .asString();
  }

  /** The value of the one metric whose line holds all these parts. */
  public static double metric(String name, String... parts) {
    List<String> lines =
        get("/actuator/prometheus")
            .raw()
            .body()
            .lines()
            .filter(
                line ->
                    line.startsWith(name + "{") && Arrays.stream(parts).allMatch(line::contains))
            .toList();
    assertThat(lines).hasSize(1);
    return Double.parseDouble(lines.get(0).substring(lines.get(0).lastIndexOf(' ') + 1));
  }

  private static ConfigurableApplicationContext start() {
    try {
      Path submit = Files.createDirectories(HOME.resolve("idle-spark/bin")).resolve("spark-submit");
      Files.writeString(
          submit,
          "#!/bin/sh\necho \"$@\" > arguments\nenv > environment\necho \"$$ $SPARK_TARN_LAUNCH_TOKEN\" > launch.tmp && mv launch.tmp launch\nexec sleep 300\n");
      Files.setPosixFilePermissions(submit, PosixFilePermissions.fromString("rwx------"));
      Files.createSymbolicLink(
          Files.createDirectories(HOME.resolve("versioned-spark")).resolve("bin"),
          submit.getParent());
      Files.createDirectories(HOME.resolve("hadoop"));
      // No ResourceManager speaks at the fake's port.
      Files.writeString(
          HOME.resolve("cluster.conf"),
          """
          spark.executor.instances 3
          spark.hadoop.fs.s3a.secret.key engine-secret
          spark.authenticate.secret rpc-key
          spark.executorEnv.DB_PASSWORD executor-secret
          spark.kubernetes.container.image.pullSecrets registry
          spark.kubernetes.namespace jobs
          spark.jars.repositories https://repo.example
          spark.yarn.stagingDir /user/
          spark.yarn.tags ours
          spark.hadoop.yarn.resourcemanager.address 127.0.0.1:%d
          """
              .formatted(FakeKubernetes.PORT));
      Files.writeString(HOME.resolve("watched.conf"), "");
      Files.writeString(HOME.resolve("locked.conf"), "spark.kubernetes.namespace locked");
      Files.writeString(
          HOME.resolve("tarn.yaml"),
          """
          tarn:
            port: 0
            admin-token: %s
            jobs: {retry-delay: 0s, drain: 0s, max-log-lines: 20, max-queued: 10000}
            webhooks: {allowed-hosts: [127.0.0.1], retry-delay: 100ms, max-attempts: 3}
            oidc:
              roles-claim: realm.groups
              operator: [data-eng]
              groups:
                - {name: /teams/sales, scopes: [lake.sales, "store:sales"]}
                - {name: finance, scopes: [lake.finance]}
                - {name: Helpdesk admin, scopes: [lake.helpdesk]}
                - {name: platform, scopes: ["*"]}
            engines:
              local: {max-running: 0, allowed-roots: ["s3a://ops/results"]}
              idle: {spark-home: idle-spark, max-running: 20, allowed-roots: ["s3a://ops/oms"]}
              single: {spark-home: idle-spark, max-running: 1, allowed-roots: ["s3a://ops/oms"]}
              double: {spark-home: idle-spark, max-running: 2}
              warm: {spark-home: idle-spark, max-running: 1, keep-warm: 5m}
              following: {spark-home: idle-spark, max-running: 20, allowed-roots: ["s3a://cows"]}
              kept: {spark-home: idle-spark, max-running: 20}
              watched: {spark-home: idle-spark, max-running: 0, properties-file: watched.conf, allowed-conf: ["spark.*"]}
              yarn: {spark-home: idle-spark, master: yarn, deploy-mode: cluster, properties-file: cluster.conf,
                     callback-url: "https://tarn.example", env: {HADOOP_CONF_DIR: "%2$s/hadoop", HADOOP_USER_NAME: etl}}
              wrapped: {spark-home: idle-spark, master: yarn, deploy-mode: cluster, properties-file: cluster.conf,
                        env: {HADOOP_CONF_DIR: "", YARN_CONF_DIR: ""}}
              kubernetes: {spark-home: idle-spark, master: "k8s://http://127.0.0.1:%3$d", deploy-mode: cluster, properties-file: cluster.conf,
                           callback-url: "https://tarn.example", job-jar: "local:///opt/jobs.jar", jars: ["local:///opt/extra.jar"]}
              locked: {spark-home: idle-spark, master: "k8s://http://127.0.0.1:%3$d", deploy-mode: cluster, properties-file: locked.conf}
              standalone: {spark-home: idle-spark, master: "spark://127.0.0.1:%3$d", deploy-mode: cluster, properties-file: cluster.conf}
              edited-standalone: {spark-home: idle-spark, master: "spark://127.0.0.1:%3$d", deploy-mode: cluster, env: {SPARK_CONF_DIR: "%2$s/edited"}}
              edited-kubernetes: {spark-home: idle-spark, master: "k8s://http://127.0.0.1:%3$d", deploy-mode: cluster,
                                  env: {SPARK_CONF_DIR: "%2$s/edited", HADOOP_CONF_DIR: "%2$s/edited/hadoop"}}
              versioned: {spark-home: versioned-spark}
              broken: {spark-home: nowhere}
              open: {spark-home: idle-spark, max-running: 0, allowed-conf: ["spark.sql.*"]}
          """
              .formatted(ADMIN, HOME, FakeKubernetes.PORT));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--tarn.home=" + HOME,
                "--spring.security.oauth2.resourceserver.jwt.issuer-uri=" + FakeIssuer.URL,
                "--spring.security.oauth2.resourceserver.jwt.audiences=tarn"));
    if (DockerClientFactory.instance().isDockerAvailable()) {
      PostgreSQLContainer postgres = new PostgreSQLContainer("postgres:18");
      postgres.start();
      arguments.add("--spring.datasource.url=" + postgres.getJdbcUrl());
      arguments.add("--spring.datasource.username=" + postgres.getUsername());
      arguments.add("--spring.datasource.password=" + postgres.getPassword());
    }
    SpringApplication.getShutdownHandlers()
        .add(
            () -> {
              ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
              FileSystemUtils.deleteRecursively(HOME.toFile());
            });
    return SpringApplication.run(TarnApplication.class, arguments.toArray(String[]::new));
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("tarn test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
