package dev.tarn.oms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.oms.OmsCommit;
import dev.tarn.contract.oms.OmsConf;
import dev.tarn.contract.oms.OmsStatus;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsTableResult;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.contract.oms.SnapshotMode;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.DeltaLog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StoreTest {
  private final Path lake = SharedSpark.folder("lake");

  @Test
  void aResetWipesAStoreAndNothingElse() throws IOException {
    TestStore store = new TestStore(Logs.append(lake.resolve("t"), 2));
    Path checkpoints = SharedSpark.folder("checkpoints");
    Path checkpoint =
        Path.of(
            store
                .run(OmsStep.INGEST, "--checkpointBase=" + checkpoints)
                .succeeded()
                .streams()
                .get(0)
                .checkpoint()
                .substring("file:".length()));

    for (String foreign :
        List.of(
            "notes.txt",
            "orders/_delta_log/0.json",
            "rawactions/mine.csv",
            "_checkpoints/mine/offsets")) {
      Path file = store.folder(foreign);
      Files.createDirectories(file.getParent());
      Files.writeString(file, "keep");
      List<Path> before = files(store.base);
      assertThat(store.run(OmsStep.INITIALIZE).error().message()).contains("Nothing was deleted");
      assertThat(files(store.base)).isEqualTo(before);
      for (Path made = file; made.toFile().delete(); ) {
        made = made.getParent();
      }
    }
    Logs.delete(store.folder("actionsnapshots"));
    DeltaLog.clearCache();
    Path plain =
        Files.createFile(
            Files.createDirectory(store.folder("actionsnapshots")).resolve("part-0.parquet"));
    assertThat(store.run(OmsStep.INITIALIZE).error().message()).contains(plain.toString());
    Files.delete(plain);

    store.run(OmsStep.INITIALIZE, "--checkpointBase=" + checkpoints).succeeded();

    assertThat(checkpoint).doesNotExist();
    assertThat(store.rawCommits()).isEmpty();
    assertThat(store.refresh().commits()).hasSize(2);
  }

  @Test
  void aFolderThatIsNotAStoreIsNeitherResetNorTakenOver() throws IOException {
    TestStore store = new TestStore();
    Logs.append(store.folder("rawactions"), 1);
    List<Path> before = files(store.base);

    assertThat(store.run(OmsStep.INITIALIZE).error().code()).isEqualTo("NOT_A_STORE");
    assertThat(store.run(OmsStep.REFRESH).error().code()).isEqualTo("NOT_A_STORE");
    assertThat(store.run(OmsStep.PROCESS, "--skipInitializeOMS").error().code())
        .isEqualTo("NOT_INITIALIZED");
    assertThat(files(store.base)).isEqualTo(before);
  }

  @Test
  void aStoreWithNoSourcesSaysSoAndKeepsItsTableNamesAndFormat() throws IOException {
    TestStore store = new TestStore();
    store.conf = Map.of(OmsConf.PREFIX + "raw.action.table", "raw");

    assertThat(store.refresh().reporter().warnings())
        .anyMatch(warning -> warning.contains("has no sources"));

    assertThat(store.table("raw").columns())
        .startsWith(
            "add",
            "remove",
            "metaData",
            "protocol",
            "txn",
            "cdc",
            "commitInfo",
            "domainMetadata",
            "file_name",
            "path",
            "puid",
            "commit_version",
            "commit_ts",
            "update_ts",
            "commit_date");
    store.conf = Map.of(OmsConf.PREFIX + "raw.action.table", "other");
    assertThat(store.run(OmsStep.PROCESS).error().message()).endsWith("was made with raw.");
    Files.writeString(store.folder("_tarn_oms.json"), "{\"formatVersion\": 2}");
    assertThat(store.run(OmsStep.INITIALIZE).error().code()).isEqualTo("UNKNOWN_STORE_FORMAT");
  }

  @Test
  void aTablePastTheSnapshotLimitGetsItsNewestVersionsWholeAndTheOthersOnceItIsRaised() {
    Path big = Logs.append(lake.resolve("big"), 5);
    TestStore store = new TestStore(big, Logs.append(lake.resolve("small"), 2));

    assertThat(store.refresh("--maxSnapshotRows=11").table(big).message())
        .contains("from 3 on", "maxSnapshotRows");
    assertThat(snapshots(store))
        .containsExactlyInAnyOrder("big 3: 4", "big 4: 5", "small 0: 1", "small 1: 2");
    assertThat(store.covered.values()).containsExactly(covered(big, 3));

    // Not even the current version fits.
    Logs.append(big, 2);
    store.refresh("--maxSnapshotRows=1");
    assertThat(snapshots(store)).hasSize(5).contains("big 6: 7");

    store.covered.clear();
    store.refresh("--maxSnapshotRows=11");
    assertThat(store.covered.values()).as("after a lost report").containsExactly(covered(big, 6));

    store.refresh();
    Logs.assertHolds(store, Map.of("big", 7, "small", 2));
    assertThat(store.covered).isEmpty();
  }

  @Test
  @Tag("slow")
  void byDefaultALongHistoryGetsItsNewestTenMillionRows() {
    Path table = lake.resolve("long");
    for (int version = 0; version < 3000; version++) {
      Logs.write(
          table,
          version,
          Stream.of("a", "b", "c", "d", "e")
              .map(("{\"add\":{\"path\":\"" + version + "%s\",\"size\":1}}\n")::formatted)
              .collect(Collectors.joining()));
    }
    TestStore store = new TestStore(table);

    store.refresh();

    // Version v has 5 (v + 1) files. Those from 2236 on come to 10,002,670.
    assertThat(snapshots(store))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(2237, 3000)
                .mapToObj(version -> "long %d: %d".formatted(version, 5 * (version + 1)))
                .toList());
    assertThat(store.covered.values()).containsExactly(covered(table, 2237));
  }

  @Test
  void aViewWithNoMetastoreIsRefusedAndATableThatIsGivenUpDoesNotStayFrozen() {
    Path table = Logs.append(lake.resolve("t"), 2);
    TestStore store = new TestStore(table);
    store.refresh();
    Logs.append(table, 1);

    store.snapshots = SnapshotMode.VIEW;
    assertThat(store.run(OmsStep.INITIALIZE).error().code()).isEqualTo("VIEW_UNAVAILABLE");
    assertThat(store.run(OmsStep.REFRESH).error().message()).contains("no metastore");
    assertThat(store.folder("_tarn_oms.json")).content().contains("\"snapshots\":\"table\"");
    assertThat(snapshots(store)).hasSize(2);

    store.snapshots = SnapshotMode.NONE;
    store.refresh();
    assertThat(snapshots(store)).isEmpty();

    store.snapshots = SnapshotMode.TABLE;
    store.refresh();
    Logs.assertHolds(store, Map.of("t", 3));
  }

  /** "table version: files" of each version in actionsnapshots. */
  private static List<String> snapshots(TestStore store) {
    return TestStore.strings(
        store
            .table("actionsnapshots")
            .groupBy("data_path", "commit_version")
            .count()
            .selectExpr(
                "concat(substring_index(data_path, '/', -1), ' ', commit_version, ': ', count)"));
  }

  private static OmsUpdate.Covered covered(Path table, long version) {
    return new OmsUpdate.Covered(HadoopFiles.uid("file:" + table), 0, version);
  }

  @Test
  void storageThatOnlyChecksBeforeItRenamesIsRefusedThoughASecondWriteFails() throws IOException {
    Path disk = SharedSpark.folder("mounted");
    SharedSpark.get()
        .sparkContext()
        .hadoopConfiguration()
        .set("fs.viewfs.mounttable.unsafe.link./disk", disk.toUri().toString());
    TestStore store = new TestStore(Logs.append(lake.resolve("t"), 1));

    store.location = "viewfs://unsafe/disk";

    TestStore.Run run = store.run(OmsStep.REFRESH);

    assertThat(run.error().code()).isEqualTo("UNSAFE_STORAGE");
    assertThat(run.error().message()).contains("HDFSLogStore", "viewfs");
    assertThat(files(disk)).noneMatch(Files::isRegularFile);
  }

  @Test
  void oddButValidCommitsAreTakenAsTheyAre() {
    Path table = Logs.append(lake.resolve("odd: one"), 1);
    Logs.write(
        table,
        1,
        """
        {"add":{"path":"not escaped.parquet","size":"7","partitionValues":{"a":null,"b":1}}}

        {"somethingNew":{"x":1}}
        {"metaData":{"id":"another id"}}
        {"commitInfo":{"timestamp":5,"inCommitTimestamp":86400000,"operation":"ODD","operationParameters":{"n":1,"o":{"p":[true]}},"clientVersion":"delta-rs.1"}}""");
    Logs.write(
        table,
        2,
        "{\"remove\":{\"path\":\"not escaped.parquet\"}}\n{\"commitInfo\":\"any JSON\"}\n");
    TestStore store = new TestStore(lake + "/**");

    List<OmsCommit> commits =
        store.refresh().commits().stream()
            .sorted(Comparator.comparing(OmsCommit::version))
            .toList();

    assertThat(commits)
        .extracting(
            OmsCommit::incarnation,
            OmsCommit::totalBytes,
            OmsCommit::numRows,
            OmsCommit::bytesRemoved)
        .containsExactly(
            tuple(0, 100L, 10L, 0L), tuple(0, 107L, null, 0L), tuple(0, 100L, 10L, 7L));
    assertThat(commits.get(1))
        .extracting(OmsCommit::timestamp, OmsCommit::engine, OmsCommit::operationParameters)
        .containsExactly(
            Instant.parse("1970-01-02T00:00:00Z"),
            "delta-rs.1",
            Map.of("n", "1", "o", "{\"p\":[true]}"));
    assertThat(TestStore.strings(store.table("rawactions").select("unknown_action").na().drop()))
        .containsExactlyInAnyOrder("{\"somethingNew\":{\"x\":1}}", "{\"commitInfo\":\"any JSON\"}");
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }

  @Test
  void everyTableFolderGetsAResultAndOneThatMayBeAheadOfItsLogSaysSo() throws IOException {
    Path plain = Logs.append(lake.resolve("plain"), 1);
    Files.createDirectory(plain.resolve("_delta_log/_staged_commits"));
    Path managed = Logs.append(lake.resolve("managed"), 1);
    Logs.write(
        managed,
        1,
        "{\"protocol\":{\"readerFeatures\":[\"catalogManaged\"],\"writerFeatures\":[\"catalogManaged\"]}}");
    Path staged = lake.resolve("staged");
    Files.createFile(
        Files.createDirectories(staged.resolve("_delta_log/_staged_commits"))
            .resolve("00000000000000000007." + UUID.randomUUID() + ".json"));
    Path empty = Files.createDirectories(lake.resolve("empty/_delta_log")).getParent();
    Files.createDirectory(lake.resolve("no table"));
    TestStore store = new TestStore(lake + "/**");
    store.run(OmsStep.INGEST).succeeded();

    TestStore.Run run = store.run(OmsStep.INGEST).succeeded();
    assertThat(run.reporter().results(OmsTableResult.class)).hasSize(4);
    assertThat(run.table(plain).message()).isNull();
    assertThat(run.table(managed).message()).contains("catalog-managed", "ahead of its log");
    assertThat(run.table(staged).message()).contains("no commit", "version 7");
    assertThat(run.table(empty))
        .extracting(OmsTableResult::status, OmsTableResult::errorCode)
        .containsExactly(OmsStatus.SKIPPED, "EMPTY_LOG");
    assertThat(run.fed(OmsUpdate.Seen.class))
        .filteredOn(table -> table.lag() != null)
        .extracting(OmsUpdate.Seen::path)
        .containsExactlyInAnyOrder("file:" + managed, "file:" + staged);

    // As the first release left it.
    Path ingest = Logs.commit(store.folder("rawactions"), 1);
    Files.write(
        ingest,
        Files.readAllLines(ingest).stream()
            .filter(line -> !line.contains("tarn.managed"))
            .toList());
    Files.deleteIfExists(ingest.resolveSibling("00000000000000000001.crc"));
    DeltaLog.clearCache();
    assertThat(store.run(OmsStep.INGEST).table(managed).message()).contains("catalog-managed");

    Logs.write(managed, 2, "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":2}}");
    assertThat(store.run(OmsStep.INGEST).table(managed).message()).isNull();
  }

  @Test
  @Tag("slow")
  void aStoreGoesOnAfterItsOwnerTurnsOnColumnMappingAndDeletionVectors() {
    Path table = Logs.append(lake.resolve("t"), 2);
    TestStore store = new TestStore(table);
    store.refresh();
    for (String name : List.of("commitinfosnapshots", "filelifetimes")) {
      TestStore.SPARK.sql(
          "ALTER TABLE "
              + store.sqlName(name)
              + " SET TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableDeletionVectors = true)");
    }
    TestStore.SPARK.sql(
        "ALTER TABLE " + store.sqlName("filelifetimes") + " ADD COLUMN note STRING");
    TestStore.SPARK.sql(
        "DELETE FROM " + store.sqlName("filelifetimes") + " WHERE added_version = 0");
    Logs.append(table, 1);
    store.reportedThrough = 0;

    assertThat(store.refresh().commits())
        .extracting(OmsCommit::version, OmsCommit::numFiles)
        .containsExactlyInAnyOrder(tuple(0L, 1L), tuple(1L, 2L), tuple(2L, 2L));
    assertThat(store.table("filelifetimes").where("is_live AND added_version = 2").count())
        .isEqualTo(1);
  }
}
