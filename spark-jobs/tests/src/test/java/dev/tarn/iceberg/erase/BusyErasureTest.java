package dev.tarn.iceberg.erase;

import static dev.tarn.contract.erasure.ErasureResult.ErasureStatus.FAILED;
import static dev.tarn.iceberg.erase.People.ALICE;
import static dev.tarn.iceberg.erase.People.assertGone;
import static dev.tarn.iceberg.erase.People.withAlice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Erasure.Report;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.iceberg.testing.StreamingWriter;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.samples.TableWriter;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Erasures beside writers, syncs and compactors, and erasures that are cut short. */
class BusyErasureTest {
  private final Lake lake = new Lake(TestCatalog.SMALL_REST);

  @ParameterizedTest
  @CsvSource({"REGISTER, REWRITE", "MIRROR, VECTORS"})
  void erasesBesideAStreamingWriterAndALoopOfSyncs(Method method, Deletes deletes) {
    Source source = withAlice(lake.create("t", "commit.retry.num-retries", "20"));
    StreamingWriter abandoned = StreamingWriter.flink("abandoned", "main");
    StreamingWriter running = StreamingWriter.flink("running", "main");
    abandoned.upsert(source.table(), 9, 20, "v20");
    source.sync(method, "--deletes=" + deletes, "--rewrite_above=1");
    source.deleteByKey(3);
    AtomicBoolean isOver = new AtomicBoolean();
    AtomicLong checkpoint = new AtomicLong();
    Table table = source.table();
    ExecutorService threads = Executors.newFixedThreadPool(1);
    // One upsert gets in ahead of every other commit, so the writer is as quick on any machine.
    AtomicBoolean isWriting = new AtomicBoolean();
    AtomicInteger commits = new AtomicInteger();
    Gate gate =
        (request, server) -> {
          // If syncs set off upserts too, each would feed the other, and starve the erasure.
          boolean isOfSync =
              request.body().contains("tarn.source-uuid") || request.body().contains("\"tag\"");
          if (request.isCommit() && !isOfSync && !isWriting.getAndSet(true)) {
            if (commits.incrementAndGet() % 2 == 1) {
              long next = checkpoint.incrementAndGet();
              running.upsert(table, next, 10 + next % 3, "round " + next);
            }
            isWriting.set(false);
          }
          return server.get();
        };

    lake.behind(
        gate,
        () -> {
          CompletableFuture<Void> syncs =
              CompletableFuture.runAsync(
                  () -> {
                    while (!isOver.get()) {
                      assertThat(source.trySync(method).errorCode())
                          .isIn(null, "CONFLICT", "UNAVAILABLE");
                    }
                  },
                  threads);
          try {
            return new Erasure(source).run();
          } finally {
            isOver.set(true);
            syncs.join();
            threads.shutdown();
          }
        });

    assertGone(source.table(), source.cow());
    long last = checkpoint.get();
    assertThat(Contents.idsAndNames(source.table()))
        .containsEntry(10 + last % 3, "round " + last)
        .containsKeys(4L, 20L)
        .doesNotContainKey(3L);
    assertThat(List.of(abandoned.progressIn(source.table()), running.progressIn(source.table())))
        .containsExactly("9", String.valueOf(last));
    source.syncPlainly();
  }

  @Test
  void aCompactorThatReadTheRowBeforeItsDeleteDoesNotBringItBackToStorage() {
    Source source = withAlice(lake.create("t"));
    Table table = source.table();
    Snapshot read = table.currentSnapshot();
    TableWriter writer = new TableWriter(table);
    RewriteFiles compaction =
        table
            .newRewrite()
            .validateFromSnapshot(read.snapshotId())
            .dataSequenceNumber(read.sequenceNumber())
            .deleteFile(SpecReader.dataFiles(table).get(0))
            .addFile(writer.write(List.of(writer.row(3L, ALICE), writer.row(4L, "v4"))).get(0));
    source.deleteByKey(3);

    beforeCommit(1, compaction::commit, () -> new Erasure(source).run());

    assertGone(source.table());
    assertThat(Contents.ids(source.table())).containsExactly(4L);
  }

  @Test
  void aTagThatIsSetMeanwhileBlocks() {
    Source source = withAlice(lake.create("t")).deleteByKey(3);
    long head = source.table().currentSnapshot().snapshotId();

    Report report =
        beforeCommit(
            2,
            () -> source.table().manageSnapshots().createTag("late", head).commit(),
            () -> new Erasure(source).attempt());

    assertThat(report.blockersOf("t")).containsExactly("TAG late");
    Contents.assertWhole(source.table());
  }

  @Test
  void aRollbackToTheRowFailsTheErasure() {
    Source source = withAlice(lake.create("t"));
    long first = source.table().currentSnapshot().snapshotId();
    source.deleteByKey(3);

    Report report =
        beforeCommit(
            2,
            () -> source.table().manageSnapshots().rollbackTo(first).commit(),
            () -> new Erasure(source).attempt());

    assertThat(report.of("t").errorCode()).isEqualTo("CONFLICT");
    assertThat(Contents.ids(source.table())).containsExactly(3L, 4L);
  }

  @Test
  @Tag("slow")
  void aWriterThatKeepsTheDroppedColumnBlocks() {
    Source source = lake.create("t");
    source.table().updateSchema().addColumn("nick", Types.StringType.get()).commit();
    TableWriter stale = new TableWriter(source.table());
    Iterator<DataFile> files =
        LongStream.range(0, 20)
            .mapToObj(id -> stale.write(List.of(stale.row(id, "v" + id, ALICE))).get(0))
            .toList()
            .iterator();
    source.table().newAppend().appendFile(files.next()).commit();
    source.table().updateSchema().deleteColumn("nick").commit();
    Gate gate =
        (request, server) -> {
          Gate.Reply reply = server.get();
          if (request.body().contains("added-data-files")
              && request.body().contains("tarn.upkeep")) {
            source.table().newAppend().appendFile(files.next()).commit();
          }
          return reply;
        };

    Report report = lake.behind(gate, () -> new Erasure(source).attempt());

    assertThat(report.of("t").blockers())
        .singleElement()
        .matches(blocker -> blocker.reason().contains("A writer keeps"));
  }

  /** After the commit with this number has landed, the job can reach the catalog no more. */
  @ParameterizedTest
  @Tag("slow")
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void anErasureThatIsCutOffAfterAnyCommitHarmsNothingAndTheNextFinishes(int commit) {
    Source source =
        withAlice(
            lake.create(
                "t",
                "write.metadata.delete-after-commit.enabled",
                "true",
                "write.metadata.previous-versions-max",
                "1"));
    source.sync();
    source.deleteByKey(3);
    AtomicInteger left = new AtomicInteger(commit);
    Gate gate =
        (request, server) -> {
          Gate.Reply reply = left.get() > 0 ? server.get() : null;
          return reply == null || (request.isCommit() && left.decrementAndGet() == 0)
              ? Gate.Reply.error(507, "Fault", "Down")
              : reply;
        };

    assertThat(lake.behind(gate, () -> new Erasure(source).attempt()).of("t").status())
        .isEqualTo(FAILED);
    Contents.assertWhole(source.table());
    Contents.assertWhole(source.cow());

    new Erasure(source.append(5, 6).append(6, 7)).run();
    assertGone(source.table(), source.cow());
    assertThat(Contents.ids(source.table())).containsExactly(4L, 5L, 6L);
  }

  private Report beforeCommit(int number, Runnable action, Supplier<Report> erasure) {
    AtomicInteger until = new AtomicInteger(number);
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && until.decrementAndGet() == 0) {
            action.run();
          }
          return server.get();
        };
    Report report = lake.behind(gate, erasure);
    assertThat(until.get()).isNotPositive();
    return report;
  }
}
