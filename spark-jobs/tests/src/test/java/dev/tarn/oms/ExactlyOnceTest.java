package dev.tarn.oms;

import static dev.tarn.oms.TestStore.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tarn.contract.oms.OmsSource;
import dev.tarn.contract.oms.OmsSourceResult;
import dev.tarn.contract.oms.OmsStatus;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsStreamResult;
import dev.tarn.contract.oms.OmsTableResult;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.testing.RecordingReporter;
import dev.tarn.testing.SharedSpark;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.delta.DeltaLog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No commit is lost or stored twice, whatever happens between and during jobs. */
class ExactlyOnceTest {
  private final Path database = SharedSpark.folder("lake").resolve("sales.db");
  private final Path a = Logs.append(database.resolve("a"), 2);
  private final Path b = Logs.append(database.resolve("b"), 2);
  private final TestStore store = new TestStore(a);

  @Test
  @Tag("full")
  void aLostCheckpointANewSuffixAnotherLevelAndAVacuumChangeNothing() throws IOException {
    Path checkpoint =
        Path.of(store.refresh().streams().get(0).checkpoint().substring("file:".length()));

    // As after a kill between the commit to the store and the one to the checkpoint.
    Logs.delete(checkpoint.resolve("commits"));
    ingestOneMore();
    Files.writeString(checkpoint.resolve("metadata"), "damaged");
    ingestOneMore();
    Logs.delete(checkpoint);
    ingestOneMore();
    ingestOneMore("--checkpointSuffix=_2");
    store.sources =
        List.of(new OmsSource(a.toString(), -1, false), new OmsSource(b.toString(), 1, false));
    assertThat(ingestOneMore("--skipWildcardPathsConsolidation").streams()).hasSize(2);
    SPARK.sql("OPTIMIZE " + store.sqlName("rawactions"));
    SPARK.conf().set("spark.databricks.delta.retentionDurationCheck.enabled", false);
    SPARK.sql("VACUUM " + store.sqlName("rawactions") + " RETAIN 0 HOURS");
    store.refresh();

    Logs.assertHolds(store, Map.of("a", 7, "b", 2));
  }

  private TestStore.Run ingestOneMore(String... flags) {
    Logs.append(a, 1);
    TestStore.Run run = store.run(OmsStep.INGEST, flags).succeeded();
    assertThat(run.table(a).commitsIngested()).isEqualTo(1);
    return run;
  }

  /**
   * A job's only lasting effects are its commits, so undoing the later ones is a kill before them.
   */
  @Test
  @Tag("slow")
  void processGoesOnFromAKillAfterEachOfItsCommits() throws IOException {
    List<String> order =
        List.of("commitinfosnapshots", "filelifetimes", "actionsnapshots", "processedhistory");
    store.refresh();
    for (int committed = 1; committed < order.size(); committed++) {
      Logs.append(a, 1);
      long reported = store.reportedThrough;
      store.refresh();
      for (String table : order.subList(committed, order.size())) {
        undoLastCommit(store.folder(table));
      }
      store.reportedThrough = reported;

      Logs.append(a, 1);
      assertThat(store.refresh().commits()).hasSize(2);
    }
    Logs.delete(store.folder("commitinfosnapshots"));
    DeltaLog.clearCache();
    store.refresh();

    Logs.assertHolds(store, Map.of("a", 8, "b", 2));
    assertThat(store.table("filelifetimes").count()).isEqualTo(10);
  }

  private static void undoLastCommit(Path table) throws IOException {
    long last = 0;
    while (Files.exists(Logs.commit(table, last + 1))) {
      last++;
    }
    Files.delete(Logs.commit(table, last));
    Files.deleteIfExists(Path.of(Logs.commit(table, last).toString().replaceFirst("json$", "crc")));
    DeltaLog.clearCache();
  }

  @Test
  void aBadCommitStopsOnlyItsTableAndIsPickedUpOnceMended() throws IOException {
    Logs.append(a, 2);
    String whole = Files.readString(Logs.commit(a, 2));
    Logs.write(a, 2, whole.substring(0, whole.length() - 20));
    Path empty = Logs.append(database.resolve("empty"), 1);
    String first = Files.readString(Logs.commit(empty, 0));
    Logs.write(empty, 0, "");
    Path holed = Logs.append(database.resolve("holed"), 3);
    Path aside = Files.move(Logs.commit(holed, 1), database.resolve("aside"));

    TestStore.Run run = store.run(OmsStep.REFRESH, "--triggerMaxFiles=5");

    assertThat(run.error().retryable()).isFalse();
    assertThat(run.table(a).message()).contains(Logs.commit(a, 2).toString());
    assertThat(run.table(empty).message()).contains(Logs.commit(empty, 0).toString(), "empty");
    assertThat(run.table(holed).message()).contains(Logs.commit(holed, 1).toString(), "missing");
    assertThat(run.table(b).status()).isEqualTo(OmsStatus.SUCCEEDED);
    Logs.assertHolds(store, Map.of("a", 2, "b", 2, "holed", 1));

    Logs.write(a, 2, whole);
    Logs.write(empty, 0, first);
    Files.move(aside, Logs.commit(holed, 1));
    store.refresh();
    Logs.assertHolds(store, Map.of("a", 4, "b", 2, "empty", 1, "holed", 3));
  }

  @Test
  @Tag("full")
  void anEmptyCommitThatAnotherFollowsIsAVersionThatChangesNothing() {
    Logs.write(a, 2, "");
    Logs.append(a, 1);

    store.refresh();

    assertThat(store.history())
        .filteredOn(commit -> commit.startsWith("a "))
        .containsExactlyInAnyOrder(
            "a 0 WRITE 1 100", "a 1 WRITE 2 200", "a 2  2 200", "a 3 WRITE 3 300");
  }

  @Test
  @Tag("full")
  void aContinuousRefreshFollowsTablesThatComeAndGoPastABrokenOneAndLeavesNoStream()
      throws InterruptedException, IOException {
    // Its plan is the shortest, and fills a batch.
    Logs.write(Logs.append(database.resolve("broken"), 2), 0, "{");
    Logs.append(a, 1);
    Logs.append(b, 1);
    RecordingReporter reporter = new RecordingReporter();
    Thread job =
        new Thread(
            () ->
                store.run(
                    reporter, OmsStep.REFRESH, "--triggerInterval=500ms", "--triggerMaxFiles=2"));
    job.start();
    try {
      awaitProcessed(reporter, 6);
      Logs.append(a, 1);
      Logs.append(database.resolve("later"), 1);
      awaitProcessed(reporter, 8);
      Files.move(b, SharedSpark.folder("aside").resolve("b"));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  TestStore.updates(reporter, OmsUpdate.Seen.class).stream()
                      .anyMatch(
                          table ->
                              table.path().equals("file:" + b)
                                  && OmsUpdate.Seen.GONE.equals(table.errorCode())));
      assertThat(reporter.results(OmsStreamResult.class))
          .extracting(OmsStreamResult::status)
          .containsExactly(OmsStatus.RUNNING);
    } finally {
      stop(job);
    }

    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("stream execution thread"));
    store.run(OmsStep.PROCESS).succeeded();
    Logs.assertHolds(store, Map.of("a", 4, "b", 3, "later", 1));
  }

  @Test
  @Tag("full")
  void aContinuousRefreshEndsThoughItsWorkSwallowsTheInterrupt() throws InterruptedException {
    CountDownLatch processing = new CountDownLatch(1);
    RecordingReporter deaf =
        new RecordingReporter() {
          @Override
          public synchronized void result(String key, String kind, Enum<?> status, Record body) {
            if (body instanceof OmsTableResult table
                && table.commitsProcessed() > 0
                && processing.getCount() > 0) {
              processing.countDown();
              assertThatThrownBy(() -> Thread.sleep(Long.MAX_VALUE))
                  .isInstanceOf(InterruptedException.class);
            }
          }
        };
    Thread job = new Thread(() -> store.run(deaf, OmsStep.REFRESH, "--triggerInterval=500ms"));
    job.start();
    try {
      assertThat(processing.await(4, TimeUnit.MINUTES)).isTrue();
    } finally {
      stop(job);
    }
  }

  @Test
  @Tag("slow")
  void aContinuousRefreshWaitsForItsFirstTableFollowsNewFoldersAndSkipsAndOutlivesASingleOne()
      throws InterruptedException {
    Path lake = SharedSpark.folder("lake").resolve("not yet");
    TestStore waiting = new TestStore(lake + "/**");
    RecordingReporter reporter = new RecordingReporter();
    Thread job =
        new Thread(() -> waiting.run(reporter, OmsStep.REFRESH, "--triggerInterval=100ms"));
    job.start();
    try {
      await().atMost(Duration.ofMinutes(4)).until(() -> rounds(reporter) > 0);
      assertThat(reporter.results(OmsSourceResult.class))
          .extracting(OmsSourceResult::status)
          .containsExactly(OmsStatus.SKIPPED);

      Path first = Logs.append(lake.resolve("one/first"), 1);
      awaitProcessed(reporter, 1);
      Path second = Logs.append(lake.resolve("two/second"), 2);
      awaitProcessed(reporter, 3);

      Logs.append(first, 2);
      new TestStore(waiting.base, List.of(lake + "/**")).refresh();
      Logs.assertHolds(waiting, Map.of("first", 3, "second", 2));

      SPARK.sql(
          "INSERT INTO %s VALUES ('%s', true, NULL)"
              .formatted(waiting.sqlName("sourceconfig"), second));
      await()
          .atMost(Duration.ofMinutes(4))
          .until(() -> reporter.results(OmsSourceResult.class).size() == 2);
      awaitNextPolls(reporter);
      Logs.append(second, 1);
      Logs.append(first, 1);
      awaitNextPolls(reporter);
      Logs.assertHolds(waiting, Map.of("first", 4, "second", 2));
    } finally {
      stop(job);
    }
  }

  /** Storage in which reads of a table "stuck" wait, while the test holds the lock. */
  public static final class Hanging extends RawLocalFileSystem {
    static final ReentrantLock LOCK = new ReentrantLock();

    @Override
    public URI getUri() {
      return URI.create("hanging:///");
    }

    @Override
    public File pathToFile(org.apache.hadoop.fs.Path path) {
      if (path.toString().endsWith("/stuck/_delta_log/_staged_commits")) {
        LOCK.lock();
        try {
          return super.pathToFile(path);
        } finally {
          LOCK.unlock();
        }
      }
      return super.pathToFile(path);
    }
  }

  @Test
  @Tag("slow")
  void noRoundCountsWhileOneStreamHangsThoughAnotherBringsCommits() throws InterruptedException {
    SharedSpark.get()
        .sparkContext()
        .hadoopConfiguration()
        .set("fs.hanging.impl", Hanging.class.getName());
    store.sources.add(
        new OmsSource(
            "hanging:" + Logs.append(SharedSpark.folder("lake").resolve("stuck"), 1), 0, false));
    RecordingReporter reporter = new RecordingReporter();
    Thread job = new Thread(() -> store.run(reporter, OmsStep.REFRESH, "--triggerInterval=200ms"));
    job.start();
    try {
      await().atMost(Duration.ofMinutes(4)).until(() -> rounds(reporter) > 0);
      long before;
      Hanging.LOCK.lock();
      try {
        await().atMost(Duration.ofMinutes(4)).until(Hanging.LOCK::hasQueuedThreads);
        // The round that is under way, and the next, may still tell of the last poll.
        for (int commits = 6; commits <= 8; commits++) {
          Logs.append(a, 1);
          awaitProcessed(reporter, commits);
        }
        before = rounds(reporter);
        for (int commits = 9; commits <= 10; commits++) {
          Logs.append(a, 1);
          awaitProcessed(reporter, commits);
        }
        assertThat(rounds(reporter)).isEqualTo(before);
      } finally {
        Hanging.LOCK.unlock();
      }
      await().atMost(Duration.ofMinutes(4)).until(() -> rounds(reporter) > before);
    } finally {
      stop(job);
    }
  }

  /** The first few rounds may still tell of polls that have begun already. */
  private static void awaitNextPolls(RecordingReporter reporter) {
    long before = rounds(reporter);
    await().atMost(Duration.ofMinutes(4)).until(() -> rounds(reporter) > before + 3);
  }

  private static long rounds(RecordingReporter reporter) {
    return TestStore.updates(reporter, OmsUpdate.Round.class).size();
  }

  private static void stop(Thread job) throws InterruptedException {
    job.interrupt();
    job.join(TimeUnit.MINUTES.toMillis(2));
    assertThat(job.isAlive()).as("the job goes on").isFalse();
  }

  private static void awaitProcessed(RecordingReporter reporter, long commits) {
    await()
        .atMost(Duration.ofMinutes(4))
        .until(
            () ->
                reporter.results(OmsTableResult.class).stream()
                        .mapToLong(OmsTableResult::commitsProcessed)
                        .sum()
                    == commits);
  }
}
