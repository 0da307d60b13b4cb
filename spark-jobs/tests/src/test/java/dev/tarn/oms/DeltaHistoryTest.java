package dev.tarn.oms;

import static dev.tarn.oms.TestStore.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.oms.OmsCommit;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import scala.Option;

/**
 * Tables that delta-spark wrote, with every version compared file by file with its own snapshot.
 */
@Tag("full")
class DeltaHistoryTest {
  private final Path lake = SharedSpark.folder("lake {a,b} [1]");
  private final TestStore store =
      new TestStore(SharedSpark.folder("store [*] 100%"), List.of(lake + "/**"));
  private final Set<String> expected = new HashSet<>();

  @Test
  void mergeDeletionVectorsOptimizeAndRestore() throws IOException {
    Path table = lake.resolve("orders *? ü#");
    sql(
        table,
        "CREATE TABLE %s USING delta PARTITIONED BY (part) TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id, concat('a b%%', id %% 2) AS part FROM range(0, 40, 1, 2)");
    sql(table, "DELETE FROM %s WHERE id < 3");
    store.refresh();
    sql(
        table,
        "MERGE INTO %s t USING (SELECT id, 'c' AS part FROM range(38, 42)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    sql(table, "OPTIMIZE %s");
    sql(table, "RESTORE TABLE %s TO VERSION AS OF 1");
    Files.writeString(
        table.resolve("_delta_log/00000000000000000001.00000000000000000002.compacted.json"),
        Files.readString(Logs.commit(table, 1)) + Files.readString(Logs.commit(table, 2)));
    List<OmsCommit> commits = store.refresh().commits();
    Files.delete(
        table.resolve("_delta_log/00000000000000000001.00000000000000000002.compacted.json"));

    remember(table, 0, 0);
    assertStoreAgrees();
    assertThat(commits)
        .extracting(
            OmsCommit::operation, OmsCommit::numRows, OmsCommit::hiddenRows, OmsCommit::dataChange)
        .containsExactlyInAnyOrder(
            tuple("MERGE", 39L, 5L, true),
            tuple("OPTIMIZE", 39L, 0L, false),
            tuple("RESTORE", 37L, 3L, true));
    assertThat(commits)
        .extracting(OmsCommit::operation, OmsCommit::rowsWritten)
        .contains(tuple("MERGE", 4L), tuple("RESTORE", 0L));
    // Four files in two partitions.
    assertThat(commits)
        .filteredOn(commit -> commit.operation().equals("RESTORE"))
        .extracting(OmsCommit::smallFiles, OmsCommit::surplusFiles)
        .containsExactly(tuple(4L, 2L));
    assertThat(commits).allMatch(commit -> commit.partitionColumns().equals(List.of("part")));
  }

  @Test
  @Tag("slow")
  void aLogThatWasCleanedUpStartsAtEachKindOfCheckpoint() throws IOException {
    Map<String, Map<String, String>> kinds =
        Map.of(
            "single",
            Map.of(),
            "multi",
            Map.of("checkpoint.partSize", "2"),
            "v2json",
            Map.of("checkpointV2.topLevelFileFormat", "json"),
            "v2parquet",
            Map.of("checkpointV2.topLevelFileFormat", "parquet"));
    for (String kind : kinds.keySet()) {
      Path table = lake.resolve(kind);
      sql(
          table,
          "CREATE TABLE %s USING delta TBLPROPERTIES (delta.checkpointPolicy = '"
              + (kind.startsWith("v2") ? "v2" : "classic")
              + "') AS SELECT id FROM range(0, 9, 1, 3)");
      sql(table, "INSERT INTO %s VALUES (10)");
      kinds
          .get(kind)
          .forEach((key, value) -> SPARK.conf().set("spark.databricks.delta." + key, value));
      log(table).checkpoint();
      kinds.get(kind).keySet().forEach(key -> SPARK.conf().unset("spark.databricks.delta." + key));
      sql(table, "INSERT OVERWRITE %s VALUES (11)");
      remember(table, 0, 1);
      Files.delete(Logs.commit(table, 0));
    }

    store.refresh();

    assertStoreAgrees();
    assertThat(
            TestStore.strings(
                store
                    .table("rawactions")
                    .where("origin = 'CHECKPOINT'")
                    .selectExpr("file_name")
                    .distinct()))
        .anyMatch(file -> file.matches(".*/single/.*\\.checkpoint\\.parquet"))
        .anyMatch(file -> file.matches(".*/multi/.*\\.checkpoint\\.\\d+\\.\\d+\\.parquet"))
        .anyMatch(file -> file.matches(".*/v2json/.*\\.checkpoint\\..{36}\\.json"))
        .anyMatch(file -> file.matches(".*/v2parquet/.*\\.checkpoint\\..{36}\\.parquet"));
  }

  @Test
  @Tag("slow")
  void aGapIsReportedAndATableThatIsMadeAgainGetsANewIncarnation() throws IOException {
    Path gap = lake.resolve("gap");
    Path again = lake.resolve("again");
    sql(gap, "CREATE TABLE %s USING delta AS SELECT id FROM range(0, 4, 1, 2)");
    sql(again, "CREATE TABLE %s USING delta AS SELECT id FROM range(0, 4, 1, 2)");
    remember(gap, 0, 0);
    remember(again, 0, 0);
    store.refresh();

    sql(gap, "INSERT OVERWRITE %s VALUES (5)");
    sql(gap, "INSERT INTO %s VALUES (6)");
    log(gap).checkpoint();
    remember(gap, 0, 2);
    Files.delete(Logs.commit(gap, 0));
    Files.delete(Logs.commit(gap, 1));
    Logs.delete(again);
    DeltaLog.clearCache();
    sql(
        again,
        "CREATE TABLE %s (id BIGINT, day INT) USING delta CLUSTER BY (day) TBLPROPERTIES (delta.columnMapping.mode = 'name')");
    sql(again, "INSERT INTO %s VALUES (1, 2)");
    remember(again, 1, 0);
    TestStore.Run run = store.refresh();

    assertStoreAgrees();
    assertThat(run.table(gap).message()).contains("has a gap: 1 of the commits 1 to 2");
    assertThat(run.commits())
        .filteredOn(commit -> commit.version() == 2)
        .extracting(OmsCommit::rowsWritten)
        .containsExactly(1L);
    assertThat(run.table(again).incarnation()).isEqualTo(1);
    assertThat(run.commits())
        .filteredOn(commit -> commit.incarnation() == 1)
        .hasSize(2)
        .allMatch(commit -> commit.clusteringColumns().equals(List.of("day")));
    assertThat(store.table("filelifetimes").where("removed_version IS NULL").count()).isEqualTo(3);
  }

  @Test
  @Tag("slow")
  void anEmptyCommitIsReadAsDeltaReadsIt() throws IOException {
    for (String name : List.of("plain", "checkpointed")) {
      Path table = lake.resolve(name);
      sql(table, "CREATE TABLE %s USING delta AS SELECT 0 AS id");
      for (int id = 1; id <= 3; id++) {
        sql(table, "INSERT INTO %s VALUES (" + id + ")");
      }
      if (name.equals("checkpointed")) {
        log(table).checkpoint();
      }
      Logs.write(table, 1, "");
      // Delta's checksums, and Hadoop's, know what the file held.
      try (Stream<Path> files = Files.list(table.resolve("_delta_log"))) {
        for (Path file : files.filter(file -> file.toString().endsWith(".crc")).toList()) {
          Files.delete(file);
        }
      }
      DeltaLog.clearCache();
      sql(table, "INSERT INTO %s VALUES (4)");
      assertThat(SPARK.read().format("delta").load(table.toString()).count())
          .isEqualTo(name.equals("plain") ? 4 : 5);
      remember(table, 0, 0);
    }

    TestStore.Run run = store.refresh();

    assertStoreAgrees();
    assertThat(run.commits()).hasSize(10);
    assertThat(run.table(lake.resolve("plain")).message()).contains("01.json is empty");
  }

  private static void sql(Path table, String statement) {
    SPARK.sql(statement.formatted("delta.`" + table + "`"));
  }

  private static DeltaLog log(Path table) {
    return DeltaLog.forTable(SPARK, new org.apache.hadoop.fs.Path(table.toString()));
  }

  /** Delta 4 takes one argument more than Delta 3. Each has a longer form too. */
  private static Snapshot snapshotAt(DeltaLog log, long version) {
    Method method =
        Stream.of(DeltaLog.class.getMethods())
            .filter(found -> found.getName().equals("getSnapshotAt"))
            .min(Comparator.comparingInt(Method::getParameterCount))
            .orElseThrow();
    Object[] arguments = {version, Option.empty(), Option.empty(), true};
    try {
      return (Snapshot) method.invoke(log, Arrays.copyOf(arguments, method.getParameterCount()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void remember(Path table, int incarnation, long firstVersion) {
    DeltaLog log = log(table);
    for (long version = log.update(false, Option.empty(), Option.empty()).version();
        version >= firstVersion;
        version--) {
      Snapshot snapshot = snapshotAt(log, version);
      String prefix = "file:" + table + "|" + incarnation + "|" + version;
      expected.addAll(
          TestStore.strings(
              snapshot
                  .allFiles()
                  .selectExpr(
                      "concat_ws('|', '"
                          + prefix
                          + "', path, size, deletionVector.pathOrInlineDv, deletionVector.offset)")));
    }
  }

  private void assertStoreAgrees() {
    assertThat(
            TestStore.strings(
                store
                    .table("actionsnapshots")
                    .selectExpr(
                        "concat_ws('|', data_path, incarnation, commit_version, add_file.path, add_file.size, add_file.deletionVector.pathOrInlineDv, add_file.deletionVector.offset)")))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
  }
}
