package dev.tarn.oms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.oms.OmsCommit;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.samples.DeltaLogWriter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.delta.DeltaLog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** History expires or is forgotten, and what a table is now stays right. */
@Tag("full")
class RetentionTest {
  private final Instant old = Instant.now().minus(Duration.ofDays(100));
  private final Instant young = Instant.now().minus(Duration.ofDays(1));

  private final Path lake = SharedSpark.folder("lake");
  private final TestStore store = new TestStore(lake + "/**");
  private final Random random = new Random(15);

  /** A table that adds and removes files at random, and remembers them for every version. */
  private final class Model {
    final String name;
    final Path path;
    final DeltaLogWriter log;
    final List<List<DeltaLogWriter.DataFile>> versions = new ArrayList<>();

    Model(String name) {
      this.name = name;
      this.path = lake.resolve(name);
      this.log = new DeltaLogWriter(path, "{\"type\": \"struct\", \"fields\": []}");
    }

    Model commit(int commits, Instant time) {
      for (int i = 0; i < commits; i++) {
        List<DeltaLogWriter.DataFile> live =
            new ArrayList<>(versions.isEmpty() ? List.of() : versions.get(versions.size() - 1));
        List<DeltaLogWriter.DataFile> removed =
            live.stream().filter(file -> random.nextInt(4) == 0).toList();
        List<DeltaLogWriter.DataFile> added =
            Stream.of("a", "b")
                .map(
                    part ->
                        new DeltaLogWriter.DataFile(
                            versions.size() + part, 1 + random.nextInt(1000), 1))
                .toList();
        log.commit(time, new DeltaLogWriter.Author(name + "-writer", "cluster"), added, removed);
        live.removeAll(removed);
        live.addAll(added);
        versions.add(live);
      }
      return this;
    }

    /** As {@link TestStore#history} has it. */
    Stream<String> history(int from, String operation) {
      return IntStream.range(from, versions.size())
          .mapToObj(
              version ->
                  "%s %d %s %d %d"
                      .formatted(
                          name,
                          version,
                          operation,
                          versions.get(version).size(),
                          versions.get(version).stream()
                              .mapToLong(DeltaLogWriter.DataFile::bytes)
                              .sum()));
    }

    Stream<String> files(int from) {
      return versions.stream()
          .skip(from)
          .flatMap(List::stream)
          .map(file -> name + " " + file.path())
          .distinct();
    }

    OmsUpdate.Expired expired(int incarnation, long version) {
      return new OmsUpdate.Expired(
          HadoopFiles.uid("file:" + path), incarnation, version, version == 0);
    }
  }

  @Test
  void olderHistoryGoesAndTheRestCanStillBeCarriedOnAndMadeAnew() throws IOException {
    Model busy = new Model("busy").commit(8, old).commit(1, young).commit(1, old);
    Model quiet = new Model("quiet").commit(6, old);
    Model dropped = new Model("dropped").commit(3, old);
    assertThat(store.refresh().fed(OmsUpdate.Expired.class)).isEmpty();
    Path aside = Files.move(dropped.path, SharedSpark.folder("aside").resolve("dropped"));

    store.retention = Duration.ofDays(30);
    assertThat(store.refresh().fed(OmsUpdate.Expired.class))
        .containsExactlyInAnyOrder(busy.expired(0, 8), quiet.expired(0, 6), dropped.expired(1, 0));
    assertHistory(busy.history(8, "WRITE"), quiet.history(5, ""));
    assertThat(
            strings(
                "filelifetimes", "concat(substring_index(data_path, '/', -1), ' ', add_file.path)"))
        .containsExactlyInAnyOrderElementsOf(Stream.concat(busy.files(8), quiet.files(5)).toList());
    assertThat(strings("rawactions", "commitInfo.userName"))
        .containsExactly("busy-writer", "busy-writer");

    Files.move(aside, dropped.path);
    dropped.commit(1, young);
    quiet.commit(3, young);
    store.refresh();
    assertHistory(busy.history(8, "WRITE"), quiet.history(6, "WRITE"), dropped.history(3, "WRITE"));

    for (String table : List.of("commitinfosnapshots", "filelifetimes", "actionsnapshots")) {
      Logs.delete(store.folder(table));
    }
    DeltaLog.clearCache();
    store.reportedThrough = 0;
    TestStore.Run anew = store.refresh();
    assertHistory(busy.history(8, "WRITE"), quiet.history(6, "WRITE"), dropped.history(3, "WRITE"));
    assertThat(anew.commits()).hasSize(6);
    assertThat(anew.fed(OmsUpdate.Expired.class))
        .containsExactlyInAnyOrder(busy.expired(0, 8), quiet.expired(0, 6), dropped.expired(1, 3));
  }

  @Test
  @Tag("slow")
  void aForgottenTableKeepsItsFilesAndNoWordOfWhoWroteThem() {
    Model secret = new Model("secret").commit(5, young);
    Model other = new Model("other").commit(2, young);
    store.run(OmsStep.INGEST).succeeded();

    TestStore.Run run = store.forget(secret.path);
    assertThat(run.fed(OmsUpdate.Expired.class)).containsExactly(secret.expired(0, 5));
    assertThat(run.table(secret.path).message()).contains("history was removed");
    assertHistory(secret.history(4, ""), other.history(0, "WRITE"));
    assertThat(strings("rawactions", "commitInfo.userName")).containsOnly("other-writer");
    assertThat(
            store.table("rawactions").where("remove IS NOT NULL AND path LIKE '%secret'").count())
        .isZero();
    assertThat(strings("commitinfosnapshots", "userName")).containsOnly("other-writer");

    secret.commit(1, young);
    assertThat(store.refresh().commits()).extracting(OmsCommit::version).containsExactly(5L);
    assertHistory(
        secret.history(4, "").limit(1), secret.history(5, "WRITE"), other.history(0, "WRITE"));
  }

  @Test
  @Tag("slow")
  void theVacuumDeletesWhatWasRemovedOrAbandonedAndNotWhatAJobIsWriting() throws IOException {
    Model table = new Model("table");
    for (int round = 0; round < 11; round++) {
      table.commit(1, young);
      store.refresh();
    }
    Path lifetimes = store.folder("filelifetimes");
    Path beingWritten = Files.createFile(lifetimes.resolve("is_live=true/part-new.parquet"));
    Path abandoned = Files.createFile(lifetimes.resolve("is_live=true/part-old.parquet"));
    Files.setLastModifiedTime(abandoned, FileTime.from(old));
    long before = dataFiles(lifetimes).size();

    store.retention = Duration.ofDays(30);
    store.refresh();
    assertThat(dataFiles(lifetimes)).hasSize((int) before - 1).doesNotContain(abandoned);
    assertThat(Logs.commit(lifetimes, 0)).exists();

    // Each run finds what the one before it removed past its retention.
    store.retention = Duration.ofMillis(1);
    store.refresh();
    store.refresh();
    DeltaLog.clearCache();
    assertThat(dataFiles(lifetimes))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    Stream.of(beingWritten),
                    Stream.of(store.table("filelifetimes").inputFiles())
                        .map(file -> Path.of(URI.create(file))))
                .toList());
    assertThat(Logs.commit(lifetimes, 9)).doesNotExist();
    assertHistory(table.history(10, ""));
  }

  @Test
  void aForgottenTableLeavesTheDiskWhereverDeltaPutItsRows() throws IOException {
    Model secret = new Model("secret").commit(1, young);
    Model other = new Model("other").commit(1, young);
    store.refresh();
    String snapshots = store.sqlName("actionsnapshots");
    TestStore.SPARK.sql(
        "ALTER TABLE " + snapshots + " SET TBLPROPERTIES (delta.enableDeletionVectors = true)");
    secret.commit(1, young);
    store.refresh();
    TestStore.SPARK.sql(
        "DELETE FROM " + snapshots + " WHERE data_path LIKE '%secret' AND commit_version = 0");
    Path raw = store.folder("rawactions");
    TestStore.SPARK.sql(
        "ALTER TABLE %s SET TBLPROPERTIES (delta.columnMapping.mode = 'name')"
            .formatted(store.sqlName("rawactions")));
    TestStore.SPARK.sql("OPTIMIZE " + store.sqlName("rawactions"));
    assertThat(dataFiles(raw)).anyMatch(file -> !file.getParent().equals(raw));
    Path copy = Files.createDirectory(raw.resolve("backup")).resolve("part-0.parquet");
    Path inner = Logs.append(store.folder("filelifetimes/t1"), 1).resolve("part-1.parquet");
    for (Path foreign : List.of(copy, inner)) {

      Files.setLastModifiedTime(Files.createFile(foreign), FileTime.from(old));
    }

    store.forget(secret.path);
    assertThat(
            TestStore.strings(
                TestStore.SPARK
                    .read()
                    .parquet(store.table("actionsnapshots").inputFiles())
                    .selectExpr(
                        "concat(substring_index(data_path, '/', -1), ' ', commit_version)")))
        .as("behind deletion vectors too")
        .containsOnly("secret 1", "other 0");
    store.retention = Duration.ofMillis(1);
    store.refresh();

    assertThat(copy).exists();
    assertThat(inner).exists();
    Logs.delete(copy.getParent());
    Logs.delete(inner.getParent());
    Dataset<Row> onDisk =
        TestStore.SPARK
            .read()
            .parquet(dataFiles(raw).stream().map(Path::toString).toArray(String[]::new));
    assertThat(onDisk.where("commitInfo.userName = 'secret-writer'").count()).isZero();
    assertHistory(secret.history(1, ""), other.history(0, ""));
    store.run(OmsStep.INITIALIZE).succeeded();
    assertThat(dataFiles(raw)).as("after a reset").isEmpty();
  }

  private static List<Path> dataFiles(Path table) throws IOException {
    try (Stream<Path> files = Files.walk(table)) {
      return files
          .filter(file -> file.getFileName().toString().matches("part-.*\\.parquet"))
          .toList();
    }
  }

  @SafeVarargs
  private void assertHistory(Stream<String>... tables) {
    List<String> expected = new ArrayList<>();
    for (Stream<String> table : tables) {
      table.forEach(expected::add);
    }
    assertThat(store.history()).containsExactlyInAnyOrderElementsOf(expected);
  }

  private List<String> strings(String table, String expression) {
    return TestStore.strings(store.table(table).selectExpr(expression).na().drop());
  }
}
