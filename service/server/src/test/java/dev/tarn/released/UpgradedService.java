package dev.tarn.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.tarn.TarnApplication;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.driver.Release;
import dev.tarn.settings.ServiceAddress;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** This build's service on the dump of a released one. Its engine starts no Spark. */
final class UpgradedService implements AutoCloseable {
  private static final String ADMIN = "test-admin-token";

  private final Path home;
  private final EmbeddedPostgres postgres;
  private final ConfigurableApplicationContext context;
  private final RestClient http;

  /** The SQL says what else happened before the upgrade. */
  UpgradedService(Path home, String dump, String later) throws IOException, SQLException {
    this.home = home;
    postgres =
        EmbeddedPostgres.builder()
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setPGStartupWait(Duration.ofMinutes(2))
            .start();
    try (Connection connection = postgres.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(new ClassPathResource("released/" + dump).getContentAsString(UTF_8));
      statement.execute(later);
    }
    Path submit = Files.createDirectories(home.resolve("idle-spark/bin")).resolve("spark-submit");
    Files.writeString(
        submit,
        "#!/bin/sh\necho \"$SPARK_TARN_LAUNCH_TOKEN\" > token.tmp && mv token.tmp token\nexec sleep 300\n");
    Files.setPosixFilePermissions(submit, PosixFilePermissions.fromString("rwx------"));
    Files.writeString(
        home.resolve("tarn.yaml"),
        """
        spring.datasource.url: %s
        tarn:
          port: 0
          admin-token: %s
          secret-key: the-key-of-the-released-database-fixture
          jobs: {retention: 36500d, drain: 0s, start-timeout: 1h}
          engines.local: {spark-home: idle-spark, max-running: 10, keep-warm: 0s}
        """
            .formatted(postgres.getJdbcUrl("postgres", "postgres"), ADMIN));
    context = new SpringApplicationBuilder(TarnApplication.class).run("--tarn.home=" + home);
    http = RestClient.create(context.getBean(ServiceAddress.class).url());
  }

  /** The teams that the rows of job or schedule belong to, where this holds. */
  List<String> teams(String table, String condition) {
    return context
        .getBean(JdbcClient.class)
        .sql("SELECT DISTINCT team FROM %s WHERE %s".formatted(table, condition))
        .query((row, i) -> row.getString(1))
        .list();
  }

  JsonNode get(String route) {
    return get(route, ADMIN);
  }

  JsonNode get(String route, String token) {
    return http.get()
        .uri("/api/v1/" + route)
        .headers(headers -> headers.setBearerAuth(token))
        .retrieve()
        .body(JsonNode.class);
  }

  JsonNode post(String route, String body, String idempotencyKey) {
    return request("/api/v1/" + route, ADMIN, body)
        .header("Idempotency-Key", idempotencyKey)
        .retrieve()
        .body(JsonNode.class);
  }

  /** The spec that a driver of the job with this label would get. */
  <T> T spec(String run, Class<T> type) {
    String stored =
        context
            .getBean(JdbcClient.class)
            .sql("SELECT spec FROM job WHERE labels ->> 'run' = ? ORDER BY seq LIMIT 1")
            .param(run)
            .query(String.class)
            .single();
    return context.getBean(JsonMapper.class).readValue(stored, type);
  }

  /** Plays the job's driver, which syncs this table. Returns the driver's assignment. */
  JsonNode sync(String jobId, String table) {
    String launchToken =
        await()
            .atMost(Duration.ofSeconds(60))
            .ignoreExceptions()
            .until(() -> launchToken(jobId), Objects::nonNull);
    String key = "key-" + UUID.randomUUID();
    asDriver(
        DriverProtocol.REGISTER,
        launchToken,
        JsonMapper.shared().writeValueAsString(new DriverProtocol.Register(key, Release.VERSION)));
    JsonNode assignment = asDriver(DriverProtocol.NEXT, key, "{}").path("assignment");
    String result =
        """
        {"catalog": "lake", "schema": "sales", "morTable": "%1$s", "cowCatalog": "lake", "cowSchema": "sales",
         "cowTable": "%1$s_cow", "status": "SYNCED", "startedAt": "2026-01-01T00:00:00Z", "durationMs": 1}
        """
            .formatted(table);
    asDriver(
        DriverProtocol.REPORT,
        key,
        """
        {"jobId": "%s", "attempt": 1, "number": 1, "warnings": [], "log": [], "total": 1, "outcome": {"reusable": false},
         "load": {"items": [], "heapFull": false},
         "results": [{"key": "%s", "kind": "conversion", "status": "SYNCED", "body": %s}]}
        """
            .formatted(jobId, table, JsonMapper.shared().writeValueAsString(result)));
    return assignment;
  }

  private String launchToken(String jobId) throws IOException {
    String driver =
        context
            .getBean(JdbcClient.class)
            .sql("SELECT driver_id::text FROM attempt WHERE job_id = ?::uuid")
            .param(jobId)
            .query(String.class)
            .single();
    return Files.readString(home.resolve("work/" + driver + "/token")).strip();
  }

  private JsonNode asDriver(String route, String token, String body) {
    return request(DriverProtocol.BASE + route, token, body).retrieve().body(JsonNode.class);
  }

  private RestClient.RequestBodySpec request(String path, String token, String body) {
    return http.post()
        .uri(path)
        .headers(headers -> headers.setBearerAuth(token))
        .contentType(MediaType.APPLICATION_JSON)
        .body(body);
  }

  @Override
  public void close() throws IOException {
    // Drivers outlive their service.
    context
        .getBean(JdbcClient.class)
        .sql("SELECT pid FROM driver WHERE pid IS NOT NULL")
        .query(Long.class)
        .list()
        .forEach(
            pid ->
                ProcessHandle.current()
                    .children()
                    .filter(child -> child.pid() == pid)
                    .forEach(ProcessHandle::destroyForcibly));
    context.close();
    postgres.close();
  }
}
