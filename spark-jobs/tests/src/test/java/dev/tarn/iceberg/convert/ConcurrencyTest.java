package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers, readers, other syncs and crashes during a sync. */
@Tag("full")
class ConcurrencyTest {
  private final Lake lake = new Lake();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicBoolean running = new AtomicBoolean(true);

  @AfterEach
  void stopThreads() {
    running.set(false);
    threads.shutdown();
  }

  @ParameterizedTest
  @CsvSource({
    "JDBC, REGISTER, false",
    "REST, REGISTER, true",
    "JDBC, CDC, false",
    "JDBC, MIRROR, false"
  })
  void aBusyWriterStarvesNoSyncAndAReaderSeesOnlyWholeSnapshots(
      TestCatalog kind, Method method, boolean compactSource) throws Exception {
    Source source = new Lake(kind).create("t", "commit.retry.num-retries", "20").append(0, 50);
    String flag = "--compact_source=" + compactSource;
    source.sync(method, flag);
    Set<List<String>> published = new HashSet<>(Set.of(Contents.rows(source.cow())));
    Set<List<String>> seen = ConcurrentHashMap.newKeySet();
    Map<Long, String> model = new HashMap<>();
    LongStream.range(0, 50).forEach(id -> model.put(id, "v" + id));
    AtomicLong rounds = new AtomicLong();
    Future<?> writer = repeat(() -> write(source, model, rounds.getAndIncrement()));
    Future<?> reader = repeat(() -> seen.add(Contents.rows(source.cow())));

    for (int i = 0; i < 3; i++) {
      long before = rounds.get();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> rounds.get() > before + 1 || writer.isDone());
      ConversionResult result = source.trySync(method, flag);
      assertThat(result.status()).as("%s", result).isEqualTo(SYNCED);
      List<String> rows =
          Contents.rowsAt(source.table(), Long.parseLong(result.sourceSnapshotId()));
      assertThat(Contents.rows(source.cow())).isEqualTo(rows);
      published.add(rows);
    }
    running.set(false);
    writer.get();
    reader.get();

    assertThat(seen).isNotEmpty().isSubsetOf(published);
    source.sync(method, flag);
    assertThat(Contents.rows(source.cow()))
        .containsExactlyInAnyOrderElementsOf(
            model.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList());
  }

  private static void write(Source source, Map<Long, String> model, long round) {
    source.append(100 + round, 101 + round).deleteByKey(round);
    model.put(100 + round, "v" + (100 + round));
    model.remove(round);
    source.upsert(49, "round " + round);
    model.put(49L, "round " + round);
    try {
      source.deleteByPosition(round + 25);
      model.remove(round + 25);
    } catch (ValidationException e) {
      // Like any compaction, compactSource fails a position delete on a file that it replaced.
      assertThat(e).hasMessageContaining("missing data files");
    }
  }

  @ParameterizedTest
  @CsvSource({"JDBC, REGISTER", "JDBC, CDC", "REST, MIRROR", "REST, REGISTER", "HADOOP, REGISTER"})
  void twoSyncsOfOnePairAtOnceBothSucceed(TestCatalog kind, Method method) throws Exception {
    Source source = new Lake(kind).create("t").append(0, 9);

    for (int round = 0; round < 3; round++) {
      source.deleteByPosition(round);
      CyclicBarrier bothRewrote = new CyclicBarrier(2);
      List<Future<ConversionResult>> syncs = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        syncs.add(
            threads.submit(
                () ->
                    source.syncAround(
                        method, SyncStep.REWRITTEN, () -> meet(bothRewrote), "--retain_count=0")));
      }
      assertThat(List.of(syncs.get(0).get(), syncs.get(1).get()))
          .allSatisfy(
              result -> assertThat(result.status()).as("%s", result).isIn(SYNCED, UP_TO_DATE));
      source.expire();
      source.assertCowMatches();
    }
    assertThat(source.pins()).hasSize(method == REGISTER ? 1 : 0);
  }

  /** The name is free when Iceberg looks, so only the database's unique key refuses it. */
  @Test
  void aFirstSyncThatLosesItsNameInTheCatalogsDatabaseLeavesNoPin() throws Exception {
    Source source = lake.create("t").append(0, 9);
    lake.create("rival");
    String uri = SharedSpark.get().conf().get("spark.sql.catalog." + lake.catalogName + ".uri");

    try (Connection database = DriverManager.getConnection(uri);
        Statement sql = database.createStatement()) {
      database.setAutoCommit(false);
      sql.executeUpdate(
          "UPDATE iceberg_tables SET table_name = 't_cow' WHERE table_namespace = '%s' AND table_name = 'rival'"
              .formatted(lake.schema));
      Future<ConversionResult> sync = threads.submit(() -> source.trySync(REGISTER));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> sql.executeQuery("SELECT FROM pg_locks WHERE NOT granted").next());
      database.commit();

      assertThat(sync.get().errorCode()).isEqualTo("TARGET_TAKEN");
    }
    assertThat(source.pins()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(SyncStep.class)
  void aSyncThatStallsWhileOthersAndMaintenanceGoOnDoesNoHarm(SyncStep step) {
    Source source = lake.create("t").append(0, 5).append(5, 10);
    source.deleteByPosition(0).sync();
    source.deleteByPosition(1);

    ConversionResult woken =
        source.syncAround(
            REGISTER,
            step,
            () -> {
              source.deleteByPosition(6).compact();
              source.sync("--retain_count=0");
              source.expire();
            },
            "--retain_count=0");

    assertThat(woken.status()).as("%s", woken).isIn(SYNCED, UP_TO_DATE);
    source.expire();
    source.assertCowMatches();
    assertThat(source.pins()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(SyncStep.class)
  void theSyncAfterACrashLeavesOnePin(SyncStep step) {
    Source source = lake.create("t").append(0, 5);
    source.deleteByPosition(0).sync();
    source.deleteByPosition(1).crashAfter(REGISTER, step, "--retain_count=0");
    assertThat(Contents.rows(source.cow())).hasSize(step.compareTo(SyncStep.PUBLISHED) < 0 ? 4 : 3);

    source.sync("--retain_count=0");

    assertThat(source.pins()).hasSize(1);
    assertThat(source.table().snapshots()).hasSize(3);
    assertThat(Contents.unlisted(source.cow())).isEmpty();
  }

  @Test
  void thePinOfACrashedRunGoesEvenIfTheSourceWasRolledBack() {
    Source source = lake.create("t").append(0, 5);
    long synced = Long.parseLong(source.sync().sourceSnapshotId());
    source.append(5, 6).crashAfter(REGISTER, SyncStep.PINNED);
    source.table().manageSnapshots().rollbackTo(synced).commit();

    source.sync("--retain", "0s");

    assertThat(source.pins()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void filesThatOrphanRemovalTookFromAStalledSyncAreWrittenAgain(Method method) {
    Source source = lake.create("t").append(0, 5);
    source.sync(method);
    Source owner = method == REGISTER ? source : new Source(lake, "t_cow");

    source.deleteByPosition(0);
    ConversionResult result =
        source.syncAround(
            method,
            SyncStep.REWRITTEN,
            owner::removeOrphans,
            "--compact_source=" + (method == REGISTER));

    assertThat(result.status()).isEqualTo(SYNCED);
    source.assertCowMatches();
  }

  @Test
  void aDropDuringTheFirstSyncLeavesNoUnpinnedTable() {
    Source source = lake.create("t").append(0, 5).deleteByPosition(0);

    source.syncAround(REGISTER, SyncStep.SECURED, () -> lake.drop("t_cow", "t"));

    source.expire();
    source.assertCowMatches();
  }

  @Test
  void compactionBehindAnUpsertKeepsBothPinsAndTheUpsert() {
    Source source = lake.create("t").append(0, 4).deleteByPosition(0);
    long read = source.table().currentSnapshot().snapshotId();

    ConversionResult result =
        source.syncAround(
            REGISTER, SyncStep.REWRITTEN, () -> source.upsert(1, "new"), "--compact_source");
    source.expire();

    assertThat(result.sourceCompacted()).isTrue();
    assertThat(result.sourceSnapshotId()).isEqualTo(String.valueOf(read));
    assertThat(source.pins()).hasSize(2);
    assertThat(Contents.rows(source.cow())).containsExactly("1|v1", "2|v2", "3|v3");
    assertThat(Contents.rows(source.table())).containsExactly("1|new", "2|v2", "3|v3");
    source.sync();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "rollback", "compaction"})
  void compactionThatLosesARaceLeavesMainAlone(String race) {
    Source source = lake.create("t").append(0, 4);
    long first = source.table().currentSnapshot().snapshotId();
    source.deleteByKey(0);
    AtomicLong winner = new AtomicLong();

    ConversionResult result =
        source.syncAround(
            REGISTER,
            SyncStep.REWRITTEN,
            () -> {
              switch (race) {
                case "delete" -> source.deleteByPosition(1);
                case "rollback" -> source.table().manageSnapshots().rollbackTo(first).commit();
                default -> source.compact();
              }
              winner.set(source.table().currentSnapshot().snapshotId());
            },
            "--compact_source");

    assertThat(result.sourceCompacted()).isFalse();
    assertThat(result.message()).startsWith("The source was not compacted");
    assertThat(source.table().currentSnapshot().snapshotId()).isEqualTo(winner.get());
    assertThat(Contents.unlisted(source.table())).isEmpty();
    assertThat(Contents.rows(source.cow())).containsExactly("1|v1", "2|v2", "3|v3");
    assertThat(Contents.locations(source.cow()))
        .allMatch(file -> file.startsWith(source.cow().location() + "/"));
    source.sync();
  }

  private Future<?> repeat(Runnable action) {
    return threads.submit(
        () -> {
          while (running.get()) {
            action.run();
          }
        });
  }

  private static void meet(CyclicBarrier barrier) {
    try {
      barrier.await(2, TimeUnit.MINUTES);
    } catch (Exception e) {
      throw new AssertionError("The other sync did not get as far", e);
    }
  }
}
