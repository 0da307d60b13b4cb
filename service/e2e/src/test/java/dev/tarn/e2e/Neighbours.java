package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.samples.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Servers that Tarn works with, as processes on loopback. The scripts in .ci install them. */
public final class Neighbours implements AutoCloseable {
  /** Names the folder into which .ci/run installs them. */
  public static final String TOOLS = "TARN_TEST_TOOLS";

  /** Names the JDK on which Trino runs. Only .ci/matrix sets it. */
  static final String TRINO_JDK = "TARN_TEST_JDK25";

  static final String BUCKET = "lake";

  private final Path folder;
  private final List<Process> processes = new ArrayList<>();
  private String s3Endpoint;

  public Neighbours(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
  }

  static String tool(String name) {
    return Path.of(System.getenv(TOOLS), "bin", name).toString();
  }

  /** The command that runs a job of the Flink module. */
  static List<String> flink(String job, List<String> arguments) throws IOException {
    List<String> command =
        java(
            System.getProperty("java.home"),
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--class-path=" + classPath("flink"),
            "dev.tarn.e2e.flink." + job);
    command.addAll(arguments);
    return command;
  }

  /** Starts SeaweedFS with one bucket, and returns its S3 endpoint. */
  public String s3() throws IOException {
    int port = Ports.claim();
    Path users =
        Files.writeString(
            folder.resolve("s3.json"),
            """
        {"identities": [{"name": "test", "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}], "actions": ["Admin"]}]}
        """);
    List<String> command =
        new ArrayList<>(
            List.of(
                tool("weed"),
                "server",
                "-s3",
                "-dir=" + folder,
                "-s3.config=" + users,
                "-s3.port=" + port,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-s3.port.iceberg=0",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=50"));
    for (String flag :
        List.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc",
            "s3.port.grpc")) {
      command.add("-" + flag + "=" + Ports.claim());
    }
    start("s3", port, command);
    s3Endpoint = "http://127.0.0.1:" + port;
    try (S3Client client = s3Client()) {
      await()
          .ignoreExceptions()
          .until(() -> client.createBucket(request -> request.bucket(BUCKET)) != null);
      await()
          .ignoreExceptions()
          .until(
              () ->
                  client.putObject(
                          request -> request.bucket(BUCKET).key("ready"),
                          RequestBody.fromString("yes"))
                      != null);
    }
    return s3Endpoint;
  }

  void createBucket(String name) {
    try (S3Client client = s3Client()) {
      client.createBucket(request -> request.bucket(name));
    }
  }

  /** Copies a folder into the bucket. */
  public void upload(Path local, String prefix) throws IOException {
    try (S3Client client = s3Client();
        Stream<Path> files = Files.walk(local)) {
      files.filter(Files::isRegularFile).toList().parallelStream()
          .forEach(
              file ->
                  client.putObject(
                      request -> request.bucket(BUCKET).key(prefix + "/" + local.relativize(file)),
                      file));
    }
  }

  private S3Client s3Client() {
    return S3Client.builder().endpointOverride(URI.create(s3Endpoint)).forcePathStyle(true).build();
  }

  /** Starts moto, and returns its Glue endpoint. */
  public String glue() throws IOException {
    int port = Ports.claim();
    start(
        "glue",
        port,
        List.of(tool("moto_server"), "--host", "127.0.0.1", "--port", String.valueOf(port)));
    return "http://127.0.0.1:" + port;
  }

  /**
   * Starts Nessie with its store in memory and its warehouse in the bucket, and returns its URL.
   */
  String nessie() throws IOException {
    int port = Ports.claim();
    Path settings =
        Files.writeString(
            folder.resolve("nessie.properties"),
            """
        quarkus.http.host=127.0.0.1
        quarkus.http.port=%d
        quarkus.management.host=127.0.0.1
        quarkus.management.port=%d
        quarkus.otel.sdk.disabled=true
        nessie.version.store.type=IN_MEMORY
        nessie.catalog.default-warehouse=lake
        nessie.catalog.warehouses.lake.location=s3://%s/nessie
        nessie.catalog.service.s3.default-options.endpoint=%s
        nessie.catalog.service.s3.default-options.path-style-access=true
        # Iceberg 1.12 does not find the signing endpoint that this Nessie announces.
        nessie.catalog.service.s3.default-options.request-signing-enabled=false
        nessie.catalog.service.s3.default-options.region=us-east-1
        nessie.catalog.service.s3.default-options.access-key=urn:nessie-secret:quarkus:keys
        keys.name=test-key
        keys.secret=test-secret
        """
                .formatted(port, Ports.claim(), BUCKET, s3Endpoint));
    // Nessie needs Java 21.
    List<String> command =
        java(
            System.getenv(TOOLS),
            "-Dquarkus.config.locations=" + settings.toUri(),
            "-jar",
            Path.of("target/nessie.jar").toAbsolutePath().toString());
    start("nessie", port, command);
    return "http://127.0.0.1:" + port;
  }

  /** Starts Prometheus with the archive's alert rules, has it scrape Tarn, and returns its URL. */
  String prometheus(int tarnPort, String token) throws IOException {
    int port = Ports.claim();
    Path settings =
        Files.writeString(
            folder.resolve("prometheus.yaml"),
            """
        global: {scrape_interval: 2s, evaluation_interval: 1s}
        rule_files: ['%s']
        scrape_configs:
          - job_name: tarn
            metrics_path: /actuator/prometheus
            authorization: {credentials: '%s'}
            static_configs: [{targets: ['127.0.0.1:%d']}]
        """
                .formatted(TarnProcess.INSTALL.resolve("prometheus/alerts.yaml"), token, tarnPort));
    start(
        "prometheus",
        port,
        List.of(
            tool("prometheus"),
            "--config.file=" + settings,
            "--web.listen-address=127.0.0.1:" + port));
    return "http://127.0.0.1:" + port;
  }

  /** Starts Trino with the catalog "lake" on this Glue and the bucket, and returns its JDBC URL. */
  String trino(String glueEndpoint) throws IOException {
    int port = Ports.claim();
    Path catalog =
        Files.writeString(
            folder.resolve("trino.properties"),
            """
        iceberg.catalog.type=glue
        hive.metastore.glue.endpoint-url=%s
        hive.metastore.glue.region=us-east-1
        hive.metastore.glue.aws-access-key=test-key
        hive.metastore.glue.aws-secret-key=test-secret
        hive.metastore.glue.default-warehouse-dir=s3://%s/warehouse
        fs.s3.enabled=true
        s3.endpoint=%s
        s3.region=us-east-1
        s3.path-style-access=true
        s3.aws-access-key=test-key
        s3.aws-secret-key=test-secret
        """
                .formatted(glueEndpoint, BUCKET, s3Endpoint));
    List<String> command =
        java(
            System.getenv(TRINO_JDK),
            "--add-modules=jdk.incubator.vector",
            "--class-path=" + classPath("trino"),
            "dev.tarn.e2e.trino.TrinoServer",
            String.valueOf(port),
            catalog.toString());
    start("trino", port, command);
    return "jdbc:trino://127.0.0.1:" + port + "/lake?user=test";
  }

  /**
   * Starts a standalone master and a worker from the bundled Spark home, and returns the master's
   * URL.
   */
  String sparkCluster() throws IOException {
    String sparkClass = TarnProcess.INSTALL.resolve("spark/bin/spark-class").toString();
    int master = Ports.claim();
    int worker = Ports.claim();
    String url = "spark://127.0.0.1:" + master;
    start(
        "master",
        master,
        List.of(
            sparkClass,
            "org.apache.spark.deploy.master.Master",
            "--host",
            "127.0.0.1",
            "--port",
            String.valueOf(master),
            "--webui-port",
            "0"));
    start(
        "worker",
        worker,
        List.of(
            sparkClass,
            "org.apache.spark.deploy.worker.Worker",
            "--host",
            "127.0.0.1",
            "--port",
            String.valueOf(worker),
            "--webui-port",
            "0",
            "--cores",
            "4",
            "--memory",
            "8g",
            "--work-dir",
            folder.resolve("worker").toString(),
            url));
    return url;
  }

  /** The drivers and executors on the worker. */
  List<ProcessHandle> sparkProcesses() {
    return processes.stream()
        .flatMap(Process::children)
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .toList();
  }

  private static List<String> java(String home, String... arguments) {
    List<String> command = new ArrayList<>(List.of(home + "/bin/java", "-Xmx2g"));
    command.addAll(List.of(TarnProcess.JVM_ARGS.split(" ")));
    command.addAll(List.of(arguments));
    return command;
  }

  private static String classPath(String module) throws IOException {
    Path target = Path.of(module, "target").toAbsolutePath();
    return target.resolve("classes") + ":" + Files.readString(target.resolve("classpath"));
  }

  private void start(String name, int port, List<String> command) throws IOException {
    Path log = folder.resolve(name + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .put("SPARK_DAEMON_JAVA_OPTS", "-Dspark.master.rest.enabled=false " + TarnProcess.JVM_ARGS);
    Process process = builder.start();
    processes.add(process);
    await().ignoreExceptions().until(() -> !process.isAlive() || listens(port));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  private static boolean listens(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    }
  }

  @Override
  public void close() {
    for (Process process : processes) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
