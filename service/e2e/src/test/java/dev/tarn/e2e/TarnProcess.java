package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.cli.Service;
import dev.tarn.client.ApiException;
import dev.tarn.client.api.UpkeepApi;
import dev.tarn.client.model.Attempt;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Role;
import dev.tarn.client.model.TokenRequest;
import dev.tarn.client.model.UpkeepEntry;
import dev.tarn.client.model.UpkeepRequest;
import dev.tarn.samples.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** One replica: the archive's bin/tarn as a process, with a home and a port of its own. */
public final class TarnProcess implements AutoCloseable {
  public static final Path INSTALL = Path.of(System.getProperty("tarn.install")).normalize();
  static final String JVM_ARGS = System.getProperty("tarn.jvm.args");

  /** Shared, or every service would make its own. */
  public static final Path CLASS_ARCHIVE = INSTALL.resolveSibling("class-archive");

  static final String TOKEN = "e2e-admin-token";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(4));
    Awaitility.setDefaultPollDelay(Duration.ZERO);
  }

  public final Path home;
  final int port = Ports.claim();
  public final Service api = new Service("http://127.0.0.1:" + port, TOKEN);
  final Map<String, String> environment =
      new HashMap<>(Map.of("TARN_ADMIN_TOKEN", TOKEN, "TARN_SECRET_KEY", "e2e-secret-key"));
  private final Set<ProcessHandle> orphans = new HashSet<>();
  private Process process;
  private boolean killed;

  public TarnProcess(Path home) throws IOException {
    this.home = Files.createDirectories(home);
    sparkDefaults("");
  }

  public TarnProcess settings(String yaml) throws IOException {
    Files.writeString(home.resolve("tarn.yaml"), yaml);
    return this;
  }

  public TarnProcess sparkDefaults(String conf) throws IOException {
    Files.writeString(
        home.resolve("spark-defaults.conf"),
        "spark.driver.extraJavaOptions " + JVM_ARGS + "\n" + conf);
    return this;
  }

  /** Puts the admin token in the home, where a command line with no TARN_TOKEN looks for it. */
  public TarnProcess adminTokenInHome() throws IOException {
    environment.remove("TARN_ADMIN_TOKEN");
    Files.writeString(home.resolve("admin-token"), TOKEN);
    return this;
  }

  /** Starts the process without waiting for it. */
  Process launch() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(INSTALL.resolve("bin/tarn").toString(), "serve")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(home.resolve("service.log").toFile()));
    builder
        .environment()
        .putAll(
            Map.of(
                "TARN_HOME",
                home.toString(),
                "TARN_PORT",
                String.valueOf(port),
                "TARN_CLASS_ARCHIVE",
                CLASS_ARCHIVE.toString(),
                "JAVA_OPTS",
                JVM_ARGS));
    builder.environment().putAll(environment);
    process = builder.start();
    return process;
  }

  public TarnProcess start() throws IOException {
    launch();
    return awaitReady();
  }

  TarnProcess awaitReady() {
    await()
        .ignoreExceptions()
        .until(
            () ->
                !process.isAlive()
                    || call("GET", "/actuator/health/readiness", "").statusCode() == 200);
    assertThat(process.isAlive()).as(this::log).isTrue();
    return this;
  }

  /** kill -9. Its drivers and its Postgres live on. */
  public void kill() throws InterruptedException {
    process.descendants().forEach(orphans::add);
    process.destroyForcibly().waitFor();
    killed = true;
  }

  /** SIGTERM, without waiting. */
  Process terminate() {
    process.descendants().forEach(orphans::add);
    process.destroy();
    return process;
  }

  String log() {
    try {
      return Files.readString(home.resolve("service.log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public HttpResponse<String> call(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(api.url() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json")
            .setHeader("Authorization", "Bearer " + TOKEN);
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  /** A new token. With no scopes it reaches everything. */
  String token(Role role, String... scopes) throws ApiException {
    return api.tokens()
        .createToken(
            new TokenRequest()
                .name(UUID.randomUUID().toString())
                .role(role)
                .scopes(scopes.length == 0 ? List.of("*") : List.of(scopes)))
        .getToken();
  }

  public Job submit(ConversionRequest request) throws ApiException {
    return api.conversions().submitConversion(request, null);
  }

  /** Submits upkeep of one table of the catalog "lake". */
  public Job upkeep(String schema, String table, UpkeepRequest options) throws ApiException {
    return new UpkeepApi(api.client())
        .submitUpkeep(
            options.tables(List.of(new UpkeepEntry().catalog("lake").schema(schema).table(table))),
            null);
  }

  Job run(ConversionRequest request) throws ApiException {
    return awaitEnd(submit(request));
  }

  Job awaitEnd(Job job) {
    return await()
        .until(() -> api.jobs().getJob(job.getId(), "10s"), now -> now.getFinishedAt() != null);
  }

  Job now(Job job) throws ApiException {
    return api.jobs().getJob(job.getId(), null);
  }

  /** The job's attempt, once the cluster has its driver. */
  Attempt placed(Job job) {
    Job seen =
        endedOr(job, attempts -> attempts.stream().anyMatch(one -> one.getClusterId() != null));
    assertThat(seen.getAttempts().get(0).getClusterId()).as(seen.toString()).isNotNull();
    return seen.getAttempts().get(0);
  }

  /** Waits until the job's latest attempt, of this number, has a Spark session. */
  void awaitSpark(Job job, int attempt) {
    Job seen =
        endedOr(
            job,
            attempts ->
                attempts.size() == attempt
                    && attempts.get(attempt - 1).getSparkApplicationId() != null);
    assertThat(seen.getState()).as(seen.toString()).isEqualTo(JobState.RUNNING);
  }

  private Job endedOr(Job job, Predicate<List<Attempt>> reached) {
    return await()
        .until(
            () -> now(job), now -> now.getFinishedAt() != null || reached.test(now.getAttempts()));
  }

  public List<ConversionResult> results(Job job) throws ApiException {
    return api.results(job).stream().map(ConversionResult.class::cast).toList();
  }

  void awaitSuccess(Job job) throws ApiException {
    Job ended = awaitEnd(job);
    assertThat(ended.getState())
        .as(
            "%s%n%s",
            ended, String.join("\n", api.jobs().getJobLog(job.getId(), null, null).getItems()))
        .isEqualTo(JobState.SUCCEEDED);
  }

  /** The results of a conversion that must succeed. */
  List<ConversionResult> success(Job job) throws ApiException {
    awaitSuccess(job);
    return results(job);
  }

  /** The process that this replica launched, or reused, for the job's latest attempt. */
  public ProcessHandle processOf(Job job) {
    return processOfDriver(driverOf(job));
  }

  public ProcessHandle service() {
    return process.toHandle();
  }

  public ProcessHandle processOfDriver(String id) {
    return ProcessHandle.of(
            Long.parseLong(lastInLog("Launched driver " + id + " on \\S+ as process (\\d+)")))
        .orElseThrow();
  }

  /** The drivers that this replica launched and that still run. */
  public List<ProcessHandle> drivers() {
    return process
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("java"))
        .filter(child -> !makesClassArchive(child))
        .toList();
  }

  public static boolean makesClassArchive(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains(".jsa.tmp");
  }

  /** A connection to the embedded Postgres. */
  public Connection postgres() throws IOException, SQLException {
    return postgres("postgres", remembered("postgres-password"));
  }

  Connection postgres(String role, String password) throws IOException, SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + remembered("postgres-port") + "/tarn", role, password);
  }

  /** The content of one of the home's small files. */
  String remembered(String name) throws IOException {
    return Files.readString(home.resolve(name)).strip();
  }

  String driverOutput(Job job) throws IOException {
    return Files.readString(home.resolve("work/" + driverOf(job) + "/output.log"));
  }

  private String driverOf(Job job) {
    return lastInLog("\\[job " + job.getId() + "].*(?:Launched|warm) driver (\\S+)");
  }

  private String lastInLog(String regex) {
    return await()
        .until(
            () -> Pattern.compile(regex).matcher(log()).results().reduce((first, last) -> last),
            Optional::isPresent)
        .orElseThrow()
        .group(1);
  }

  /** An orphan that nobody has reaped yet counts as alive, but has no program. */
  static void awaitGone(ProcessHandle process) {
    await().until(() -> !process.isAlive() || process.info().command().isEmpty());
  }

  static void signal(ProcessHandle process, String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  @Override
  public void close() throws IOException {
    if (process != null) {
      terminate().onExit().join();
    }
    orphans.forEach(ProcessHandle::destroyForcibly);
    orphans.forEach(TarnProcess::awaitGone);
    Path postgres = home.resolve("postgres/data/postmaster.pid");
    if (killed && Files.exists(postgres)) {
      ProcessHandle.of(Long.parseLong(Files.readAllLines(postgres).get(0)))
          .ifPresent(ProcessHandle::destroy);
    }
  }
}
