package dev.tarn.iceberg.upkeep.expiry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tarn.contract.access.Scopes;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.StreamingWriter;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest {
  private final Lake lake = new Lake(TestCatalog.REST);

  @ParameterizedTest
  @EnumSource(names = {"JDBC", "REST", "HADOOP"})
  void deletesWhatOnlyOldSnapshotsListAndSparesEveryRef(TestCatalog kind) {
    Source source = new Lake(kind).create("t").append(0, 3);
    long tagged = source.table().currentSnapshot().snapshotId();
    source.table().manageSnapshots().createTag("audit", tagged).setMaxRefAgeMs("audit", 1).commit();
    source.append(3, 6).sync();
    List<String> synced = Contents.rows(source.cow());
    source.append(6, 9).table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    source.append(9, 10);
    List<Path> files = Contents.onDisk(source.table());

    assertThat(expire(source, Instant.now(), true).snapshots()).isEqualTo(2);
    assertThat(Contents.onDisk(source.table())).isEqualTo(files);
    assertThat(expire(source).snapshots()).isEqualTo(2);

    assertThat(Contents.namesOnDisk(source.table())).contains("v0", "v3").doesNotContain("v6");
    assertThat(Contents.unlisted(source.table()))
        .allMatch(file -> file.endsWith("version-hint.text"));
    Contents.assertWhole(source.table());
    assertThat(source.table().refs()).hasSize(3);
    assertThat(Contents.rows(source.cow())).isEqualTo(synced);
  }

  @Test
  void goesByWhenASnapshotWasSuperseded() {
    Source source = lake.create("t").append(0, 3).append(3, 6);
    Instant cutoff = Instant.ofEpochMilli(source.table().currentSnapshot().timestampMillis());
    await().until(() -> System.currentTimeMillis() > cutoff.toEpochMilli());
    source.append(6, 9);

    assertThat(expire(source, cutoff, false).snapshots()).isEqualTo(1);
  }

  @Test
  void honoursTheTablesOwnLimits() {
    Source kept = lake.create("kept", "gc.enabled", "false").append(0, 3).append(3, 6);
    assertThat(expire(kept).note()).contains("gc.enabled=false");
    assertThat(kept.table().snapshots()).hasSize(2);

    Source two = lake.create("two", "history.expire.min-snapshots-to-keep", "2");
    assertThat(expire(two.append(0, 1).append(1, 2).append(2, 3)).snapshots()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "stream"})
  void idleWritersFindTheirProgressAndHoldNoHistory(String branch) {
    Source source = lake.create("t").append(0, 3);
    StreamingWriter flink = StreamingWriter.flink("job", branch);
    StreamingWriter abandoned = StreamingWriter.flink("earlier-job", branch);
    StreamingWriter connect = StreamingWriter.connect(branch);
    abandoned.upsert(source.table(), 1, 0, "a");
    flink.upsert(source.table(), 1, 1, "b");
    connect.upsert(source.table(), 70, 2, "c");
    flink.upsert(source.table(), 2, 1, "d");
    source.table().newAppend().toBranch(branch).commit();
    List<Long> old =
        SnapshotUtil.ancestorIds(source.table().snapshot(branch), source.table()::snapshot);

    expire(source);
    expire(source);

    Table table = source.table();
    assertThat(SnapshotUtil.ancestorIds(table.snapshot(branch), table::snapshot))
        .hasSize(3)
        .doesNotContainAnyElementsOf(old);
    assertThat(Stream.of(abandoned, flink, connect).map(writer -> writer.progressIn(table)))
        .containsExactly("1", "2", "70");
    assertThat(table.snapshot(branch).summary()).containsKey("tarn.upkeep");
    assertThat(expire(source).snapshots()).isZero();
    assertThat(Contents.metadataFile(source.table())).isEqualTo(Contents.metadataFile(table));
  }

  @Test
  void noMarkerStopsAFastForward() {
    Source source = lake.create("t").append(0, 1);
    StreamingWriter flink = StreamingWriter.flink("job", "main");
    flink.upsert(source.table(), 1, 1, "a");
    source.append(5, 6).table().newAppend().toBranch("audit").commit();

    assertThat(expire(source).snapshots()).isEqualTo(1);

    source.table().manageSnapshots().fastForwardBranch("main", "audit").commit();
    assertThat(flink.progressIn(source.table())).isEqualTo("1");
  }

  @Test
  void flinksUpsertsOnFormat3KeepTheHistoryThatTheirVectorsNeed() {
    Source source = lake.create("t", "format-version", "3").append(0, 3);
    StreamingWriter.flink("job", "main").upsert(source.table(), 1, 1, "a");

    assertThat(expire(source).note()).contains("Flink upserts");
    assertThat(source.table().snapshots()).hasSize(2);
  }

  @Test
  void aMarkerNeverHidesTheProgressOfAWriterThatWakesUp() {
    Source source = lake.create("t");
    StreamingWriter flink = StreamingWriter.flink("job", "main");
    flink.upsert(source.table(), 1, 1, "a");
    source.append(5, 6);

    beforeFirstCommit(source, () -> flink.upsert(source.table(), 2, 1, "b"));

    assertThat(flink.progressIn(source.table())).isEqualTo("2");
  }

  @Test
  void aRollbackDuringTheCommitKeepsItsSnapshot() {
    Source source = replaced();
    long first = source.table().history().get(0).snapshotId();

    beforeFirstCommit(source, () -> source.table().manageSnapshots().rollbackTo(first).commit());

    assertThat(Contents.ids(source.table())).containsExactly(0L, 1L, 2L);
  }

  @Test
  void aTagThatARestCatalogDropsDuringTheCommitIsNamedAndItsFilesStay() {
    Source source = replaced();
    long first = source.table().history().get(0).snapshotId();

    assertThatThrownBy(
            () ->
                beforeFirstCommit(
                    source,
                    () -> source.table().manageSnapshots().createTag("late", first).commit()))
        .hasMessageContaining("the ref late");

    assertThat(Contents.namesOnDisk(source.table())).contains("v0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitOfUnknownOutcomeDeletesNothingAndTheNextRunFinishes(boolean lands) {
    Source source = replaced();
    AtomicBoolean down = new AtomicBoolean();
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && !down.getAndSet(true) && lands) {
            assertThat(server.get().status()).isEqualTo(200);
          }
          return down.get() ? Gate.Reply.error(507, "Fault", "Down") : server.get();
        };

    assertThatThrownBy(() -> lake.behind(gate, () -> expire(source)))
        .hasMessageContaining("may or may not have landed");
    assertThat(Contents.namesOnDisk(source.table())).contains("v0");

    expire(source);
    assertThat(Contents.namesOnDisk(source.table())).containsExactly("v3");
    assertThat(Contents.unlisted(source.table())).isEmpty();
  }

  /** Its first file is listed only by old snapshots. */
  private Source replaced() {
    Source source = lake.create("t").append(0, 3);
    source.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    return source.append(3, 4);
  }

  private void beforeFirstCommit(Source source, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && !done.getAndSet(true)) {
            action.run();
          }
          return server.get();
        };
    lake.behind(gate, () -> expire(source));
  }

  private static Expired expire(Source source) {
    return expire(source, Instant.now(), false);
  }

  private static Expired expire(Source source, Instant cutoff, boolean dryRun) {
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      LakeCatalog catalog = catalogs.get(source.lake().catalogName);
      return new Expiry(catalog, catalog.load(source.lake().name(source.name())))
          .run(cutoff, dryRun);
    }
  }
}
