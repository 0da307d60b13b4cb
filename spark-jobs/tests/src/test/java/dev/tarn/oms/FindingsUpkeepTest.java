package dev.tarn.oms;

import static dev.tarn.contract.oms.OmsOperation.OPTIMIZE;
import static dev.tarn.contract.oms.OmsOperation.REORG;
import static dev.tarn.contract.oms.OmsOperation.VACUUM;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DEFERRED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.DONE;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.FAILED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.PLANNED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.SKIPPED;
import static dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus.UP_TO_DATE;
import static dev.tarn.oms.TestStore.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.oms.OmsCommit;
import dev.tarn.contract.oms.OmsOperation;
import dev.tarn.contract.oms.OmsUpkeepResult;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.contract.oms.OmsUpkeepSpec.Target;
import dev.tarn.contract.oms.SnapshotMode;
import dev.tarn.contract.oms.StoreLocation;
import dev.tarn.driver.FailedAttempts;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.oms.upkeep.OmsUpkeepJob;
import dev.tarn.testing.RecordingReporter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.crypto.DecryptionPropertiesFactory;
import org.apache.parquet.crypto.EncryptionPropertiesFactory;
import org.apache.parquet.crypto.FileDecryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Upkeep of real Delta tables. The tests say which findings the service would have. */
@Tag("full")
class FindingsUpkeepTest {
  private static final String NO_RETENTION =
      "'delta.deletedFileRetentionDuration' = 'interval 0 seconds'";
  private static final String VECTORS = "'delta.enableDeletionVectors' = 'true'";

  private final Path lake = SharedSpark.folder("lake");
  private final TestStore store = new TestStore(lake + "/**");
  private final Map<String, OmsCommit> heads = new HashMap<>();
  private AllowedRoots roots = AllowedRoots.ANY;
  private Scopes scopes = Scopes.ALL;
  private List<String> named;
  private Long maxBytes;
  private boolean dryRun;
  private JobError error;

  @Test
  void itMendsWithinMaxBytesAsTheDryRunSaidAndOnlyOnce() throws IOException {
    Path large =
        create("a[1]* `b` 100%", 4, "PARTITIONED BY (part) TBLPROPERTIES (" + VECTORS + ")");
    Path small = create("small", 5, "");
    sql("DELETE FROM %s WHERE id = 3", large);
    refresh();
    List<String> rows = rows(large);
    long largeBytes = bytes(large);
    long smallBytes = bytes(small);
    Target[] targets = {target(large, OPTIMIZE, REORG), target(small, OPTIMIZE)};

    maxBytes = smallBytes;
    dryRun = true;
    assertThat(upkeep(target(large, OPTIMIZE), target(small, OPTIMIZE)))
        .extracting("rank", "status", "filesAfter", "bytesRewritten")
        .containsExactly(tuple(1, DEFERRED, 8L, 0L), tuple(2, PLANNED, 1L, smallBytes));

    maxBytes = largeBytes + smallBytes - 1;
    List<OmsUpkeepResult> plan = upkeep(targets);
    assertThat(version(large)).isEqualTo(1);
    dryRun = false;
    List<OmsUpkeepResult> done = upkeep(targets);

    assertThat(done)
        .extracting(
            "status", "operations", "filesBefore", "filesAfter", "bytesBefore", "bytesAfter")
        .containsExactly(
            tuple(DONE, List.of(OPTIMIZE), 8L, 2L, largeBytes, bytes(large)),
            tuple(DEFERRED, List.of(), 5L, 5L, smallBytes, smallBytes));
    assertThat(plan)
        .usingRecursiveFieldByFieldElementComparatorOnFields(
            "operations", "filesAfter", "bytesRewritten")
        .isEqualTo(done);
    assertThat(done.get(0).message()).contains("next refresh");
    assertThat(rows(large)).isEqualTo(rows);

    maxBytes = 1L;
    assertThat(upkeep(targets)).extracting("status").containsExactly(UP_TO_DATE, DEFERRED);
    assertThat(List.of(version(large), version(small))).containsExactly(2L, 0L);
  }

  @Test
  @Tag("slow")
  void itKeepsTheLatestZorderAndTheClusteringAndPurgesHiddenRows() throws IOException {
    Path ordered = create("ordered", 1, "");
    Path clustered = create("clustered", 5, "CLUSTER BY (id)");
    Path hiding = create("hiding", 1, "TBLPROPERTIES (" + VECTORS + ")");
    sql("DELETE FROM %s WHERE id = 3", hiding);
    refresh();
    sql("OPTIMIZE %s ZORDER BY (id, `n.x`)", ordered);
    sql("INSERT INTO %s " + select(5), ordered);
    Target stale = target(clustered, List.of("part"), null, OPTIMIZE);

    assertThat(
            upkeep(
                target(ordered, List.of("part"), null, OPTIMIZE),
                stale,
                target(hiding, OPTIMIZE, REORG)))
        .extracting("operations", "filesAfter")
        .containsExactly(
            tuple(List.of(OPTIMIZE), 1L), tuple(List.of(OPTIMIZE), 1L), tuple(List.of(REORG), 1L));

    assertThat(lastCommit(ordered)).contains("\"zOrderBy\":\"[\\\"id\\\",\\\"`n.x`\\\"]\"");
    assertThat(lastCommit(clustered)).contains("\"clusterBy\":\"[\\\"id\\\"]\"");
    assertThat(lastCommit(hiding).lines().filter(line -> line.startsWith("{\"add\"")))
        .singleElement()
        .asString()
        .contains("\\\"numRecords\\\":19")
        .doesNotContain("deletionVector");
    assertThat(lastCommit(ordered) + lastCommit(clustered) + lastCommit(hiding))
        .doesNotContain("\"protocol\"");
  }

  @Test
  void vacuumSparesWhatARetentionACloneOrAnotherTableNeeds() throws IOException {
    Path table =
        create("t %20[x]", 1, "PARTITIONED BY (part) TBLPROPERTIES (" + NO_RETENTION + ")");
    Set<Path> cloned = dataFiles(table);
    Path clone = lake.resolve("clone");
    sql("CREATE TABLE %s SHALLOW CLONE %s", clone, table);
    sql("INSERT OVERWRITE %s " + select(1), table);
    Set<Path> removed = dataFiles(table);
    removed.removeAll(cloned);
    sql("INSERT OVERWRITE %s " + select(1), table);
    create(table.getFileName() + "/ab", 1, "");
    Files.writeString(Files.createDirectories(table.resolve("export")).resolve("own.parquet"), "");
    Path retaining = create("retaining", 1, "PARTITIONED BY (part)");
    sql("INSERT OVERWRITE %s " + select(1), retaining);
    refresh();
    Set<Path> kept = dataFiles(lake);
    for (Path file : kept) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(90))));
    }

    // By itself, Delta would go by the age of these files, since it has forgotten their removal.
    assertThat(upkeep(target(table, List.of(), 24L, VACUUM), target(retaining, VACUUM)))
        .extracting("status")
        .containsExactly(UP_TO_DATE, UP_TO_DATE);
    FileTime recently = FileTime.from(Instant.now().minus(Duration.ofHours(1)));
    Files.setLastModifiedTime(removed.iterator().next(), recently);
    kept.add(
        Files.setLastModifiedTime(
            Files.createFile(table.resolve("uncommitted.parquet")), recently));
    dryRun = true;
    assertThat(upkeep(target(table, VACUUM)))
        .extracting("status", "filesDeleted")
        .containsExactly(tuple(PLANNED, 2L));
    assertThat(dataFiles(lake)).isEqualTo(kept);
    dryRun = false;
    OmsUpkeepResult result = upkeep(target(table, VACUUM)).get(0);

    kept.removeAll(removed);
    assertThat(dataFiles(lake)).isEqualTo(kept);
    assertThat(result.filesDeleted()).isEqualTo(2);
    assertThat(result.message()).contains("shallow clone reads them: 2");
    assertThat(rows(clone)).hasSize(20).isEqualTo(rows(table));

    // An orphan as old as the others is all that a longer retention lets go.
    Path orphan = Files.writeString(table.resolve("orphan.parquet"), "");
    Files.setLastModifiedTime(orphan, FileTime.from(Instant.now().minus(Duration.ofDays(90))));
    refresh();
    assertThat(upkeep(target(table, List.of(), 24L, VACUUM)).get(0).filesDeleted()).isEqualTo(1);
    assertThat(Files.readString(Logs.commit(table, version(table) - 1)))
        .containsPattern("specifiedRetentionMillis\":\"?86400000");

    // The driver reads that RETAIN from the commits that the store has not seen.
    sql("INSERT OVERWRITE %s " + select(1), table);
    assertThat(upkeep(target(table, VACUUM))).extracting("status").containsExactly(UP_TO_DATE);
  }

  @Test
  void itLeavesAloneWhatIsNotItsToChangeAndGoesOnPastAFailure() throws IOException {
    Path source = create("own/source", 5, "");
    Path clone = lake.resolve("own/clone");
    sql("CREATE TABLE %s SHALLOW CLONE %s", clone, source);
    Path broken = create("own/broken", 5, "");
    Map<String, Path> logs = new HashMap<>();
    for (String name : List.of("own/gone", "own/again", "own/managed", "read/t", "beyond/t")) {
      logs.put(name, Logs.append(lake.resolve(name), 1));
    }
    refresh();
    Files.delete(dataFiles(broken).iterator().next());
    Logs.delete(logs.get("own/gone"));
    Logs.delete(logs.get("own/again"));
    create("own/again", 5, "");
    Logs.write(
        logs.get("own/managed"),
        1,
        """
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["catalogManaged"],"writerFeatures":["catalogManaged"]}}
        """);
    roots = new AllowedRoots(List.of(lake + "/own", lake + "/read"));
    scopes = Scopes.parse(List.of(lake + "/own", lake + "/beyond", "read-only:" + lake + "/read"));

    List<OmsUpkeepResult> results =
        upkeep(
            Stream.of(
                    "own/gone",
                    "own/again",
                    "own/managed",
                    "read/t",
                    "beyond/t",
                    "own/clone",
                    "own/broken",
                    "own/source")
                .map(name -> target(lake.resolve(name), OPTIMIZE))
                .toArray(Target[]::new));

    assertThat(results)
        .extracting("status", "errorCode")
        .containsExactly(
            tuple(SKIPPED, "TABLE_GONE"),
            tuple(SKIPPED, "TABLE_CHANGED"),
            tuple(SKIPPED, "CATALOG_MANAGED"),
            tuple(SKIPPED, "FORBIDDEN"),
            tuple(SKIPPED, "FORBIDDEN"),
            tuple(SKIPPED, "UNSUPPORTED_TABLE"),
            tuple(FAILED, "UPKEEP_FAILED"),
            tuple(DONE, null));
    assertThat(error.code()).isEqualTo("TABLES_FAILED");
    assertThat(error.message()).contains("1 of 8 tables failed", "own/broken", ".parquet");
    assertThat(List.of(version(clone), version(broken), version(logs.get("own/again"))))
        .containsOnly(0L);

    named = List.of("read.t");
    assertThat(upkeep(target(logs.get("read/t"), OPTIMIZE)))
        .extracting("status")
        .containsExactly(FAILED);
    assertThat(error.message()).contains("is not read-only");
  }

  @Test
  @Tag("slow")
  void aWriterThatDeletesRowsDuringTheRewriteWins() throws IOException {
    Path table = create("busy", 5, "");
    refresh();
    String delete =
        """
        {"remove":{"path":"%s","deletionTimestamp":1,"dataChange":true}}
        """
            .formatted(dataFiles(table).iterator().next().getFileName());

    SparkContext context = SPARK.sparkContext();
    WriterInBetween.write = () -> Logs.write(table, 1, delete);
    context
        .hadoopConfiguration()
        .set("parquet.crypto.factory.class", WriterInBetween.class.getName());
    try {
      assertThat(upkeep(target(table, OPTIMIZE)))
          .extracting("status", "filesAfter")
          .containsExactly(tuple(DEFERRED, 4L));
    } finally {
      context.hadoopConfiguration().unset("parquet.crypto.factory.class");
    }

    assertThat(error).isNull();
    assertThat(version(table)).isEqualTo(1);
    assertThat(rows(table)).hasSize(80);
  }

  /** Parquet asks it about each file that it writes, which is after the snapshot was read. */
  public static final class WriterInBetween
      implements EncryptionPropertiesFactory, DecryptionPropertiesFactory {
    static volatile Runnable write;

    @Override
    public FileEncryptionProperties getFileEncryptionProperties(
        Configuration conf, org.apache.hadoop.fs.Path file, WriteSupport.WriteContext context) {
      write.run();
      return null;
    }

    @Override
    public FileDecryptionProperties getFileDecryptionProperties(
        Configuration conf, org.apache.hadoop.fs.Path file) {
      return null;
    }
  }

  private Path create(String name, int tasks, String clauses) {
    Path table = lake.resolve(name);
    SPARK.sql("CREATE TABLE " + name(table) + " USING delta " + clauses + " AS " + select(tasks));
    return table;
  }

  /** Each task writes 20 rows, of two partitions whose folders have escaped names. */
  private static String select(int tasks) {
    return "SELECT id, -id AS `n.x`, IF(pmod(id, 2) = 0, 'a b/c', 'd:e+f') AS part FROM range(0, %d, 1, %d)"
        .formatted(20 * tasks, tasks);
  }

  private static void sql(String statement, Path... tables) {
    SPARK
        .sql(statement.formatted(Stream.of(tables).map(FindingsUpkeepTest::name).toArray()))
        .collectAsList();
  }

  private static String name(Path table) {
    return "delta.`" + table.toString().replace("`", "``") + "`";
  }

  private static List<String> rows(Path table) {
    return SPARK.sql("SELECT * FROM " + name(table)).collectAsList().stream()
        .map(Row::toString)
        .sorted()
        .toList();
  }

  private static long bytes(Path table) {
    return SPARK.sql("DESCRIBE DETAIL " + name(table)).first().<Long>getAs("sizeInBytes");
  }

  private static long version(Path table) {
    long version = 0;
    while (Files.exists(Logs.commit(table, version + 1))) {
      version++;
    }
    return version;
  }

  private static String lastCommit(Path table) throws IOException {
    return Files.readString(Logs.commit(table, version(table)));
  }

  private static Set<Path> dataFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".parquet"))
          .collect(Collectors.toCollection(HashSet::new));
    }
  }

  private void refresh() {
    store.snapshots = SnapshotMode.NONE;
    store
        .refresh()
        .commits()
        .forEach(
            commit ->
                heads.merge(commit.path(), commit, (a, b) -> a.version() > b.version() ? a : b));
  }

  private Target target(Path table, OmsOperation... operations) {
    return target(table, List.of(), null, operations);
  }

  private Target target(
      Path table, List<String> zorder, Long retainHours, OmsOperation... operations) {
    OmsCommit head = heads.get("file:" + table);
    return new Target(
        head.puid(),
        head.path(),
        table.toString(),
        head.version(),
        head.timestamp(),
        List.of(operations),
        zorder,
        retainHours,
        false);
  }

  private List<OmsUpkeepResult> upkeep(Target... targets) {
    RecordingReporter reporter = new RecordingReporter();
    OmsUpkeepSpec.Findings findings =
        new OmsUpkeepSpec.Findings(
            new StoreLocation(store.location, "oms"), List.of(targets), List.of(), null);
    error = null;
    try {
      OmsUpkeepJob.run(
          new JobContext("job", SharedSpark.get(), roots, scopes, reporter, FailedAttempts.NONE),
          new OmsUpkeepSpec(
              "main", named, List.of(OmsOperation.values()), maxBytes, dryRun, findings));
    } catch (JobFailure e) {
      error = e.error();
    }
    SparkSession.setActiveSession(SPARK);
    return reporter.results(OmsUpkeepResult.class);
  }
}
