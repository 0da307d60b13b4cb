package dev.tarn.iceberg.convert.register;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.HasTableOperations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CurrentPinTest {
  @ParameterizedTest
  @CsvSource({
    "JDBC, --deletes=REWRITE",
    "REST, --deletes=VECTORS",
    "REST, --deletes=REWRITE --retain_count=1",
    "JDBC, --deletes=VECTORS --retain_count=1"
  })
  void aSyncCommitsToItsSourceOnceAndAnIdleOneNever(TestCatalog kind, String flags) {
    Source source = new Lake(kind).create("t", "commit.manifest.min-count-to-merge", "3");
    source.append(0, 20).sync(flags.split(" "));

    for (int id = 0; id < 4; id++) {
      int before = commits(source.upsert(id, "new"));
      assertThat(source.sync().status()).isEqualTo(SYNCED);
      assertThat(commits(source)).isEqualTo(before + 1);
      assertThat(pinned(source)).containsExactly(source.table().currentSnapshot().snapshotId());
    }
    int before = commits(source);
    assertThat(source.sync().status()).isEqualTo(UP_TO_DATE);
    assertThat(commits(source)).isEqualTo(before);
    source.expire();
    Contents.assertWhole(source.cow());
  }

  @Test
  void syncsThatDieLeaveEveryFilePinnedWhateverTheSourceDrops() {
    Source source = new Lake().create("t").append(0, 5);
    source.sync();

    source.append(5, 10).crashAfter(REGISTER, SyncStep.PINNED);
    source.compact();
    source.crashAfter(REGISTER, SyncStep.PINNED);
    source.expire();

    assertThat(Contents.rows(source.cow())).hasSize(5);
    source.sync("--retain_count=0");
    assertThat(pinned(source)).containsExactly(source.table().currentSnapshot().snapshotId());
  }

  @Test
  void aPinThatADeadSyncMovedLetsGoOfWhatARollbackAbandoned() {
    Source source = new Lake().create("t").append(0, 5);
    long synced = Long.parseLong(source.sync().sourceSnapshotId());
    source.append(5, 10).crashAfter(REGISTER, SyncStep.PINNED);
    source.table().manageSnapshots().rollbackTo(synced).commit();

    source.sync();

    assertThat(pinned(source)).containsExactly(synced);
    assertThat(source.sync().status()).isEqualTo(UP_TO_DATE);
  }

  @Test
  void aSyncStartsAgainIfAnotherMovedThePinAndItsSnapshotExpired() {
    Source source = new Lake().create("t").append(0, 5);
    source.sync();
    source.deleteByKey(1);

    ConversionResult result =
        source.syncAround(
            REGISTER,
            SyncStep.PINNED,
            () -> {
              source.table().rewriteManifests().clusterBy(file -> 0).commit();
              source.crashAfter(REGISTER, SyncStep.PINNED);
              source.expire();
            });

    assertThat(result.status()).as("%s", result).isEqualTo(SYNCED);
    source.assertCowMatches();
  }

  @Test
  void theSnapshotThatAPinLeftIsPinnedAgainIfTheHeadMovedDuringTheCommit() {
    Lake lake = new Lake(TestCatalog.REST);
    Source source = lake.create("t").append(0, 5);
    long synced = Long.parseLong(source.sync().sourceSnapshotId());
    source.append(5, 10);
    AtomicBoolean raced = new AtomicBoolean();
    Gate writerGetsAhead =
        (request, server) -> {
          if (request.isCommit() && !raced.getAndSet(true)) {
            source.table().newAppend().commit();
          }
          return server.get();
        };

    lake.behind(
        writerGetsAhead,
        () ->
            source.syncAround(
                REGISTER,
                SyncStep.PINNED,
                () -> assertThat(pinned(source)).hasSize(2).contains(synced)));

    assertThat(pinned(source)).hasSize(1).doesNotContain(synced);
  }

  private static int commits(Source source) {
    return ((HasTableOperations) source.table()).operations().current().previousFiles().size();
  }

  private static List<Long> pinned(Source source) {
    return source.pins().stream().map(pin -> source.table().snapshot(pin).snapshotId()).toList();
  }
}
