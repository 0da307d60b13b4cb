package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tarn.client.api.EnginesApi;
import dev.tarn.client.api.OmsApi;
import dev.tarn.client.model.CheckResult;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.OmsRequest;
import dev.tarn.client.model.OmsSourceInput;
import dev.tarn.client.model.OmsStoreRequest;
import dev.tarn.client.model.OmsTableState;
import dev.tarn.client.model.SyncInput;
import dev.tarn.client.model.SyncStatus;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real neighbours: a standalone cluster, S3, Glue, a native plug-in and Python programs. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = Neighbours.TOOLS, matches = ".+")
class ClusterIT {
  private static final Path TARGET = Path.of("target").toAbsolutePath();

  @TempDir static Path folder;
  private static Neighbours neighbours;
  private static TarnProcess tarn;
  private static Lake lake;
  private static String s3;
  private static HttpServer refusing;

  @BeforeAll
  static void start() throws Exception {
    neighbours = new Neighbours(folder.resolve("neighbours"));
    s3 = neighbours.s3();
    String conf =
        """
        spark.executor.extraJavaOptions %1$s
        spark.cores.max 2
        spark.ui.enabled false
        spark.sql.shuffle.partitions 2
        spark.tarn.keyIndexAbove 1
        spark.hadoop.fs.s3a.endpoint %2$s
        spark.hadoop.fs.s3a.endpoint.region us-east-1
        spark.hadoop.fs.s3a.path.style.access true
        spark.hadoop.fs.s3a.access.key test-key
        spark.hadoop.fs.s3a.secret.key test-secret
        spark.sql.catalog.unmade org.apache.iceberg.spark.SparkCatalog
        spark.sql.catalog.unmade.type hadoop
        spark.sql.catalog.unmade.warehouse s3a://lake/unmade
        spark.sql.catalog.lake org.apache.iceberg.spark.SparkCatalog
        spark.sql.catalog.lake.type glue
        spark.sql.catalog.lake.warehouse s3://lake/warehouse
        spark.sql.catalog.lake.glue.endpoint %3$s
        spark.sql.catalog.lake.s3.endpoint %2$s
        spark.sql.catalog.lake.s3.path-style-access true
        spark.sql.catalog.lake.s3.access-key-id test-key
        spark.sql.catalog.lake.s3.secret-access-key test-secret
        spark.sql.catalog.lake.client.region us-east-1
        """
            .formatted(TarnProcess.JVM_ARGS, s3, neighbours.glue());
    tarn = new TarnProcess(folder.resolve("home")).sparkDefaults(conf);
    Files.writeString(
        tarn.home.resolve("comet.conf"),
        Files.readString(tarn.home.resolve("spark-defaults.conf"))
            + """
        spark.driver.extraClassPath %s:%s
        spark.plugins org.apache.spark.CometPlugin
        spark.shuffle.manager org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager
        spark.memory.offHeap.enabled true
        spark.memory.offHeap.size 1g
        """
                .formatted(
                    TARGET.resolve("comet.jar"), TarnProcess.INSTALL.resolve("lib/tarn-jobs.jar")));

    // With no index and no room for keys, the cluster-mode engine resolves equality deletes by a
    // shuffle.
    Files.writeString(
        tarn.home.resolve("shuffled.conf"),
        Files.readString(tarn.home.resolve("spark-defaults.conf"))
            + "spark.tarn.keyIndexAbove 1t\nspark.tarn.deleteKeyMemory 1\n");

    refusing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    refusing.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(403, -1);
          }
        });
    refusing.start();
    String catalog = conf.substring(conf.indexOf("spark.sql.catalog.lake "));
    Files.writeString(
        tarn.home.resolve("denied.conf"),
        Files.readString(tarn.home.resolve("spark-defaults.conf"))
            + catalog.replace("catalog.lake", "catalog.no_s3").replace("test-secret", "wrong")
            + catalog
                .replace("catalog.lake", "catalog.no_glue")
                .replaceFirst(
                    "glue.endpoint .*",
                    "glue.endpoint http://127.0.0.1:" + refusing.getAddress().getPort()));

    tarn.settings(
            """
        tarn.engines:
          denied: {keep-warm: 1s, properties-file: denied.conf}
          local: {allowed-roots: ["s3a://lake/"]}
          client: {keep-warm: 5s, master: "%1$s", deploy-mode: client, properties-file: spark-defaults.conf, allowed-roots: ["s3a://lake/"]}
          cluster: {keep-warm: 5s, master: "%1$s", deploy-mode: cluster, properties-file: shuffled.conf, allowed-roots: ["s3a://lake/"]}
          comet: {keep-warm: 5s, properties-file: comet.conf, allowed-roots: ["s3a://lake/"]}
        """
                .formatted(neighbours.sparkCluster()))
        .start();
    lake = new Lake(tarn.home.resolve("spark-defaults.conf"));
  }

  @AfterAll
  static void stop() throws Exception {
    try (Neighbours servers = neighbours) {
      refusing.stop(0);
      tarn.close();
    }
  }

  /** Converts a schema with every kind of delete, and returns the job. */
  private static Job convertEveryKind(String engine, ConversionRequest request) throws Exception {
    List<String> tables =
        Arrays.stream(Lake.Delete.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT))
            .toList();
    lake.createSchema(engine);
    tables.forEach(
        table -> lake.create(engine, table, Lake.Delete.valueOf(table.toUpperCase(Locale.ROOT))));

    Job job =
        tarn.submit(
            request
                .addSyncsItem(new SyncInput().catalog("lake").schema(engine))
                .method(Method.REGISTER)
                .engine(engine)
                .verify(true)
                .maxAttempts(1));

    assertThat(tarn.success(job))
        .extracting(
            ConversionResult::getStatus,
            ConversionResult::getRowCount,
            ConversionResult::getFilesRewritten)
        .hasSize(3)
        .containsOnly(tuple(SyncStatus.SYNCED, (long) Lake.LIVE_ROWS, 1L));
    tables.forEach(table -> lake.assertConverted(engine, table));
    Table cow = lake.load(engine, "equality_cow");
    assertThat(((SupportsPrefixOperations) cow.io()).listPrefix(cow.location() + "/metadata/"))
        .filteredOn(file -> file.location().contains("/tarn-keys-"))
        .hasSize(engine.equals("cluster") ? 0 : 2);
    assertThat(tarn.driverOutput(job)).doesNotContain("the key index");
    return tarn.now(job);
  }

  @Test
  @Tag("slow")
  void aStandaloneClusterWorksInClusterMode() throws Exception {
    assertConvertsTablesAndRefreshesAStoreOnS3("cluster");
  }

  @Test
  @Tag("slow")
  void aStandaloneClusterWorksInClientMode() throws Exception {
    assertConvertsTablesAndRefreshesAStoreOnS3("client");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster", "client"})
  @Tag("slow")
  void aWatcherOnAStandaloneClusterFollowsGlueAndHoldsNoExecutor(String engine) throws Exception {
    String schema = "followed_" + engine;
    lake.createSchema(schema);
    await().until(() -> neighbours.sparkProcesses().isEmpty());

    try (Following following = Following.start(tarn, lake, schema, engine)) {
      await().until(() -> following.schedule().getWatching());
      assertThat(neighbours.sparkProcesses()).hasSize(engine.equals("cluster") ? 1 : 0);
      following.assertFollows("t");
    }
    await().until(() -> neighbours.sparkProcesses().isEmpty());
  }

  private static void assertConvertsTablesAndRefreshesAStoreOnS3(String engine) throws Exception {
    assertThat(TarnProcess.INSTALL.resolve("spark/jars"))
        .isDirectoryNotContaining("regex:.*/(iceberg|delta)[^/]*");

    Job job = convertEveryKind(engine, new ConversionRequest().outputPath("s3a://lake/results"));

    assertThat(job.getAttempts().get(0).getSparkApplicationId()).startsWith("app-");
    for (Method method : List.of(Method.MIRROR, Method.CDC)) {
      SyncInput entry =
          new SyncInput()
              .catalog("lake")
              .schema(engine)
              .morTable("equality")
              .cowTable("by_" + method.name().toLowerCase(Locale.ROOT));
      tarn.success(
          tarn.submit(
              new ConversionRequest()
                  .addSyncsItem(entry.addPrimaryKeyItem("id"))
                  .method(method)
                  .engine(engine)
                  .maxAttempts(1)));
      lake.assertConverted(engine, "equality", entry.getCowTable());
    }
    assertWritesVectors(engine);
    assertRefreshes(engine);

    Job endless = tarn.api.oms().refreshStore(engine, null, new OmsRequest().triggerInterval("1s"));
    tarn.awaitSpark(endless, 1);
    assertThat(neighbours.sparkProcesses())
        .isNotEmpty()
        .map(process -> Files.readString(Path.of("/proc/" + process.pid() + "/cmdline")))
        .noneMatch(command -> command.contains("test-secret"));
    tarn.api.jobs().cancelJob(endless.getId());
    await().until(() -> neighbours.sparkProcesses().isEmpty());
  }

  private static void assertWritesVectors(String engine) throws Exception {
    ConversionRequest request =
        Lake.request(engine, "equality")
            .method(Method.REGISTER)
            .deletes(Deletes.VECTORS)
            .rewriteAbove(0.5)
            .engine(engine)
            .maxAttempts(1);
    request.getSyncs().get(0).cowTable("with_vectors");

    assertThat(tarn.success(tarn.submit(request)))
        .extracting(ConversionResult::getRowCount, ConversionResult::getFilesRewritten)
        .containsExactly(tuple((long) Lake.LIVE_ROWS, 0L));
    assertThat(Lake.rows(lake.load(engine, "with_vectors")))
        .containsExactlyInAnyOrderElementsOf(Lake.rows(lake.load(engine, "equality")));
  }

  private static Job assertRefreshes(String engine) throws Exception {
    neighbours.upload(DeltaTables.append(folder.resolve(engine), 3), "delta/" + engine + "/t");
    OmsApi oms = tarn.api.oms();
    oms.putStore(
        engine,
        new OmsStoreRequest()
            .engine(engine)
            .baseLocation("s3a://lake/oms")
            .addSourcesItem(new OmsSourceInput().path("s3a://lake/delta/" + engine + "/**")),
        null,
        null);
    Job job = oms.refreshStore(engine, null, new OmsRequest().maxAttempts(1));
    tarn.awaitSuccess(job);
    assertThat(oms.listStoreTables(engine, null, null, null, null, null, null, null).getItems())
        .extracting(OmsTableState::getVersion, OmsTableState::getTotalBytes)
        .containsExactly(tuple(2L, 300L));
    return job;
  }

  @Test
  void theBuiltInEngineReachesS3AndGlue() throws Exception {
    Job check = tarn.awaitEnd(new EnginesApi(tarn.api.client()).checkEngine("local", null));

    assertThat(check.getState()).as(check.toString()).isEqualTo(JobState.SUCCEEDED);
    assertThat(tarn.api.results(check))
        .map(result -> ((CheckResult) result).getItem())
        .contains("versions", "executors", "catalog lake", "catalog unmade", "root s3a://lake/");
    convertEveryKind("local", new ConversionRequest());
  }

  @Test
  void a403OfS3OrGlueIsAccessDenied() throws Exception {
    lake.createSchema("denied");
    lake.create("denied", "t", Lake.Delete.EQUALITY);
    ConversionRequest request = new ConversionRequest().method(Method.MIRROR).engine("denied");
    Stream.of("no_s3", "no_glue")
        .forEach(
            catalog ->
                request.addSyncsItem(
                    new SyncInput()
                        .catalog("lake")
                        .cowCatalog(catalog)
                        .schema("denied")
                        .morTable("t")));

    Job job = tarn.awaitEnd(tarn.submit(request));

    assertThat(tarn.results(job))
        .extracting(ConversionResult::getErrorCode)
        .containsExactly("ACCESS_DENIED", "ACCESS_DENIED");
    assertThat(job.getAttempts()).hasSize(1);
  }

  @Test
  @Tag("slow")
  void cometGivesTheSameResults() throws Exception {
    convertEveryKind("comet", new ConversionRequest());

    // Only a refresh runs Spark queries, which are what loads the library.
    assertThat(tarn.driverOutput(assertRefreshes("comet")))
        .containsIgnoringCase("Comet native library");
  }

  @Test
  void aGeneratedPythonClientConvertsATableThatPyIcebergThenReads() throws Exception {
    lake.createSchema("python");
    lake.create("python", "t", Lake.Delete.EQUALITY);
    Map<String, String> environment =
        Map.of(
            "PYTHONPATH",
            TARGET.resolve("python-client").toString(),
            "TARN_URL",
            tarn.api.url(),
            "TARN_TOKEN",
            TarnProcess.TOKEN);

    String rows =
        Command.run(
                environment,
                List.of(
                    Neighbours.tool("python"),
                    "src/test/python/convert_and_read.py",
                    "lake",
                    "python",
                    "t",
                    s3))
            .expect(0);

    assertThat(rows.lines())
        .hasSize(Lake.LIVE_ROWS)
        .containsExactlyInAnyOrderElementsOf(Lake.rows(lake.load("python", "t")));
  }
}
