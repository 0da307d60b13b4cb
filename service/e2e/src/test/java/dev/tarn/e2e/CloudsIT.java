package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.client.api.EnginesApi;
import dev.tarn.client.api.ErasuresApi;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConversionResult;
import dev.tarn.client.model.DropRequest;
import dev.tarn.client.model.ErasureRequest;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.OmsRequest;
import dev.tarn.client.model.OmsSourceInput;
import dev.tarn.client.model.OmsStoreRequest;
import dev.tarn.client.model.SyncInput;
import dev.tarn.e2e.clouds.Blobs;
import dev.tarn.e2e.clouds.FakeAzure;
import dev.tarn.e2e.clouds.FakeCloud;
import dev.tarn.e2e.clouds.FakeGcs;
import dev.tarn.e2e.clouds.NameServer;
import dev.tarn.samples.TableWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Azure's and Google's real clients, with the manual's credentials, against fakes of their storage.
 */
@Tag("slow")
@EnabledIfEnvironmentVariable(named = CloudsIT.JARS, matches = ".+")
class CloudsIT {
  /** Names the folder with the clients' jars. Only .ci/matrix sets it, inside a namespace. */
  static final String JARS = "TARN_TEST_CLOUD_JARS";

  private static final String AZURE_KEY =
      Base64.getEncoder().encodeToString("test".getBytes(UTF_8));

  @TempDir static Path folder;
  private static NameServer names;
  private static FakeAzure azure;
  private static FakeGcs gcs;
  private static TarnProcess tarn;

  /** Each has a catalog of its name. */
  enum Client {
    ADLS_FILE_IO(FakeAzure.ROOT, "org.apache.iceberg.azure.adlsv2.ADLSFileIO"),
    HADOOP_AZURE(FakeAzure.ROOT, "org.apache.iceberg.hadoop.HadoopFileIO"),
    // A REST catalog's default.
    RESOLVING_AZURE(FakeAzure.ROOT, "org.apache.iceberg.io.ResolvingFileIO"),
    GCS_FILE_IO(FakeGcs.ROOT, "org.apache.iceberg.gcp.gcs.GCSFileIO"),
    HADOOP_GCS(FakeGcs.ROOT, "org.apache.iceberg.hadoop.HadoopFileIO");

    final String catalog = name().toLowerCase(Locale.ROOT);
    final String root;
    final String fileIo;

    Client(String root, String fileIo) {
      this.root = root;
      this.fileIo = fileIo;
    }

    FakeCloud cloud() {
      return root.equals(FakeAzure.ROOT) ? azure : gcs;
    }
  }

  @BeforeAll
  static void start() throws Exception {
    names = new NameServer();
    assertThatException().isThrownBy(() -> InetAddress.getAllByName("control.invalid"));
    assertThat(names.asked.remove("control.invalid")).isTrue();
    azure = new FakeAzure();
    gcs = new FakeGcs();
    Path properties = Files.createFile(folder.resolve("clouds.conf"));
    String jars;
    try (Stream<Path> files = Files.list(Path.of(System.getenv(JARS)))) {
      jars = files.map(Path::toString).sorted().collect(Collectors.joining(","));
    }
    tarn =
        new TarnProcess(folder.resolve("home"))
            .settings(
                """
                tarn.engines:
                  bare: {properties-file: %1$s, allowed-roots: ["%2$s/", "%3$s/"]}
                  cloud: {properties-file: %1$s, allowed-roots: ["%2$s/", "%3$s/"], keep-warm: 5m, jars: [%4$s]}
                """
                    .formatted(properties, FakeAzure.ROOT, FakeGcs.ROOT, jars))
            .start();
    StringBuilder conf = new StringBuilder(hadoopSettings());
    for (Client client : Client.values()) {
      conf.append(catalogSettings(client, client.fileIo));
    }
    Files.writeString(properties, conf);
  }

  @AfterEach
  void theClientsTurnedOnlyToTheFakes() {
    assertThat(names.asked).isEmpty();
    assertThat(azure.unknown).isEmpty();
    assertThat(gcs.unknown).isEmpty();
  }

  @AfterAll
  static void stop() throws IOException {
    tarn.close();
    azure.close();
    gcs.close();
    names.close();
  }

  @Test
  void theCheckNamesEachMissingJar() throws Exception {
    EnginesApi engines = new EnginesApi(tarn.api.client());

    Job bare = tarn.awaitEnd(engines.checkEngine("bare", null));

    assertThat(tarn.api.results(bare).toString())
        .containsPattern("catalog adls_file_io: .*iceberg-azure-bundle")
        .containsPattern("catalog hadoop_azure: .*hadoop-azure:3.4.2")
        .containsPattern("catalog gcs_file_io: .*iceberg-gcp-bundle")
        .containsPattern("catalog hadoop_gcs: .*gcs-connector")
        .containsPattern("root abfs.*: .*hadoop-azure:3.4.2")
        .containsPattern("root gs.*: .*gcs-connector");
    tarn.awaitSuccess(engines.checkEngine("cloud", null));
  }

  @ParameterizedTest
  @EnumSource
  void aTableIsSyncedSweptAndDropped(Client client) throws Exception {
    Lake lake = lake(client, "sync");
    Table source = lake.create("sync", "t", Lake.Delete.EQUALITY);
    ConversionRequest sync = request(client, "sync").verify(true);
    tarn.success(tarn.submit(request(client, "sync").retainCount(1)));
    lake.assertConverted("sync", "t");
    String data = lake.load("sync", "t_cow").location() + "/data";

    new TableWriter(source).deleteByKey("id", List.of(11L));
    tarn.success(tarn.submit(sync));
    Lake.append(source, 30);
    ConversionResult refused =
        client
            .cloud()
            .answering(403, "DELETE", data + "/.*", () -> tarn.success(tarn.submit(sync)).get(0));
    assertThat(refused.getMessage()).contains("could not be deleted");
    assertThat(Blobs.filesIn(data)).hasSize(5);

    Lake.append(source, 40);
    tarn.success(tarn.submit(sync));
    lake.assertConverted("sync", "t");
    Table cow = lake.load("sync", "t_cow");
    assertThat(Lake.rows(cow)).hasSize(Lake.LIVE_ROWS + 19);
    assertThat(Blobs.filesIn(data))
        .containsExactlyInAnyOrderElementsOf(Lake.dataFiles(cow, task -> true));

    tarn.success(
        tarn.api
            .conversions()
            .dropConversion(
                new DropRequest()
                    .catalog(client.catalog)
                    .schema("sync")
                    .morTable("t")
                    .engine("cloud"),
                null));
    assertThat(Blobs.filesIn(cow.location())).isEmpty();

    tarn.success(tarn.submit(request(client, "sync").method(Method.REGISTER)));
    lake.assertConverted("sync", "t");
  }

  @ParameterizedTest
  @EnumSource
  void anOutageOrARefusalIsNotDamage(Client client) throws Exception {
    Lake lake = lake(client, "faults");
    Table source = lake.createEmpty("faults", "t", 2);
    Lake.append(source, 0);
    ConversionRequest sync = request(client, "faults").maxAttempts(1);
    tarn.success(tarn.submit(sync));
    String copy = Lake.dataFiles(lake.load("faults", "t_cow"), task -> true).get(0);
    Lake.append(source, 10);
    String data = source.location() + "/data/.*";

    for (Map.Entry<Integer, String> fault :
        Map.of(503, "UNAVAILABLE", 403, "ACCESS_DENIED").entrySet()) {
      Job job = client.cloud().answering(fault.getKey(), "GET|HEAD", data, () -> tarn.run(sync));
      assertThat(tarn.results(job).get(0).getErrorCode()).as("%s", job).isEqualTo(fault.getValue());
    }
    tarn.success(tarn.submit(sync));
    assertThat(Lake.dataFiles(lake.load("faults", "t_cow"), task -> true))
        .hasSize(2)
        .contains(copy);

    Lake.append(source, 20);
    Blobs.filesIn(source.location() + "/data").forEach(new Blobs()::deleteFile);
    Job job = tarn.run(sync.maxAttempts(3));
    assertThat(tarn.results(job).get(0).getErrorCode()).as("%s", job).isEqualTo("FILE_MISSING");
    assertThat(job.getAttempts()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  void anErasureFailsUntilTheFilesAndTheirFolderAreGone(Client client) throws Exception {
    Lake lake = lake(client, "erase");
    Table source = lake.createEmpty("erase", "t", 2);
    source.updateSpec().addField("note").commit();
    TableWriter writer = new TableWriter(source);
    writer.append(
        LongStream.range(0, 4).mapToObj(id -> writer.row(id, id == 0 ? "alice" : "bob")).toList());
    tarn.success(tarn.submit(request(client, "erase")));
    source.newDelete().deleteFromRowFilter(Expressions.equal("note", "alice")).commit();
    ErasuresApi erasures = new ErasuresApi(tarn.api.client());
    ErasureRequest request =
        new ErasureRequest()
            .catalog(client.catalog)
            .schema("erase")
            .table("t")
            .engine("cloud")
            .maxAttempts(1);

    Job refused =
        client
            .cloud()
            .answering(
                403,
                "DELETE",
                ".*alice/.+",
                () -> tarn.awaitEnd(erasures.submitErasure(request, null)));
    assertThat(refused.getState()).isEqualTo(JobState.FAILED);
    assertThat(refused.getError().getMessage()).contains("did not delete");

    tarn.awaitSuccess(erasures.submitErasure(request, null));
    assertThat(Blobs.startingWith(source.location()))
        .noneMatch(location -> location.contains("alice"))
        .anyMatch(location -> location.contains("bob"));
    lake.assertConverted("erase", "t");
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_AZURE", "HADOOP_GCS"})
  void aStoreFollowsATableAndOnlyOneWriterWinsAFile(Client client) throws Exception {
    Path table = folder.resolve(client.catalog);
    upload(DeltaTables.append(table, 2), client.root + "/delta/db/t");
    tarn.api
        .oms()
        .putStore(
            client.catalog,
            new OmsStoreRequest()
                .engine("cloud")
                .baseLocation(client.root + "/stores")
                .sources(List.of(new OmsSourceInput().path(client.root + "/delta/**"))),
            null,
            null);

    // The job writes a file twice. It is told that there is none, as the loser of a race would be.
    String probes = ".*/stores/" + client.catalog + "/\\.[-0-9a-f]+\\.tmp";
    assertThat(client.cloud().answering(404, "GET|HEAD", probes, () -> refresh(client))).isOne();

    upload(DeltaTables.append(table, 1), client.root + "/delta/db/t");
    assertThat(refresh(client)).isEqualTo(2);
  }

  /** Returns the version of the store's one table. */
  private static long refresh(Client client) throws Exception {
    tarn.awaitSuccess(tarn.api.oms().refreshStore(client.catalog, null, new OmsRequest()));
    return tarn.api
        .oms()
        .listStoreTables(client.catalog, null, null, null, null, null, null, null)
        .getItems()
        .get(0)
        .getVersion();
  }

  private static void upload(Path table, String location) throws IOException {
    try (Stream<Path> files = Files.walk(table)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String target = location + "/" + table.relativize(file);
        if (Blobs.startingWith(target).isEmpty()) {
          Blobs.put(target, Files.readAllBytes(file));
        }
      }
    }
  }

  private static ConversionRequest request(Client client, String schema) {
    return new ConversionRequest()
        .addSyncsItem(new SyncInput().catalog(client.catalog).schema(schema).morTable("t"))
        .engine("cloud");
  }

  private static Lake lake(Client client, String schema) throws IOException {
    Path properties =
        Files.writeString(
            folder.resolve("test.conf"), catalogSettings(client, Blobs.class.getName()));
    Lake lake = new Lake(properties, client.catalog);
    lake.createSchema(schema);
    return lake;
  }

  /**
   * A catalog in the service's Postgres. With a project and a token, Google's SDK looks for
   * neither.
   */
  private static String catalogSettings(Client client, String fileIo) throws IOException {
    String lake = "spark.sql.catalog.lake";
    String own =
        """
        warehouse %s/%s
        io-impl %s
        adls.auth.shared-key.account.name tarn
        adls.auth.shared-key.account.key %s
        adls.connection-string.%s http://%s/tarn
        gcs.project-id tarn
        gcs.oauth2.token test
        gcs.service.host http://%s
        """
            .formatted(
                client.root,
                client.catalog,
                fileIo,
                AZURE_KEY,
                FakeAzure.HOST,
                azure.address(),
                gcs.address());
    return Stream.concat(
            Files.readAllLines(tarn.home.resolve("lake.conf")).stream()
                .filter(line -> line.startsWith(lake)),
            own.lines().map(line -> lake + "." + line))
        .map(line -> line.replace(lake, "spark.sql.catalog." + client.catalog) + "\n")
        .collect(Collectors.joining());
  }

  /**
   * Without its auth.type, Google's connector would ask the metadata server. It would also ask
   * Google itself whether the bucket has folders, whatever its root URL.
   */
  private static String hadoopSettings() throws Exception {
    return """
        spark.hadoop.fs.azure.account.key.%s %s
        spark.hadoop.fs.azure.abfs.endpoint %s
        spark.hadoop.fs.azure.always.use.https false
        spark.hadoop.fs.azure.io.retry.max.retries 0
        spark.hadoop.fs.gs.impl com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem
        spark.hadoop.fs.gs.auth.type SERVICE_ACCOUNT_JSON_KEYFILE
        spark.hadoop.fs.gs.auth.service.account.json.keyfile %s
        spark.hadoop.fs.gs.storage.root.url http://%s/
        spark.hadoop.fs.gs.hierarchical.namespace.folders.enable false
        spark.hadoop.fs.gs.http.max.retry 1
        """
        .formatted(FakeAzure.HOST, AZURE_KEY, azure.address(), serviceAccount(), gcs.address());
  }

  private static Path serviceAccount() throws Exception {
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    Map<String, String> account =
        Map.of(
            "type", "service_account",
            "client_id", "1",
            "client_email", "tarn@example.invalid",
            "private_key_id", "1",
            "private_key",
                "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                    .formatted(Base64.getEncoder().encodeToString(key)),
            "token_uri", "http://" + gcs.address() + "/token");
    return Files.write(
        folder.resolve("account.json"), new ObjectMapper().writeValueAsBytes(account));
  }
}
