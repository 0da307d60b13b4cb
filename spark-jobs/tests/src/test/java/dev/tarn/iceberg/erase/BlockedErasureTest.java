package dev.tarn.iceberg.erase;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.erasure.ErasureResult.ErasureStatus.BLOCKED;
import static dev.tarn.contract.erasure.ErasureResult.ErasureStatus.ERASED;
import static dev.tarn.contract.erasure.ErasureResult.ErasureStatus.FAILED;
import static dev.tarn.iceberg.erase.People.ALICE;
import static dev.tarn.iceberg.erase.People.assertGone;
import static dev.tarn.iceberg.erase.People.withAlice;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Erasure.Report;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.StoredBytes;
import dev.tarn.iceberg.testing.StreamingWriter;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.samples.TableWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What keeps a table from being erased, and what only seems to. */
class BlockedErasureTest {
  private final Lake lake = new Lake(TestCatalog.SMALL_JDBC);

  @Test
  void refsAndStagedSnapshotsAreNamedAndKeptAndAllElseGoes() {
    Source source = withAlice(lake.create("t"));
    long first = source.table().currentSnapshot().snapshotId();
    source.table().manageSnapshots().createTag("audit", first).createBranch("test", first).commit();
    source.table().newAppend().set("wap.id", "7").stageOnly().commit();
    long staged = Lists.newArrayList(source.table().snapshots()).get(1).snapshotId();
    source.upsert(5, "bob-q7").deleteByKey(3).deleteByKey(5);
    List<String> blockers = List.of("TAG audit", "BRANCH test", "SNAPSHOT " + staged);

    for (Report report : List.of(new Erasure(source).plan(), new Erasure(source).attempt())) {
      assertThat(report.blockersOf("t")).isEqualTo(blockers);
      assertThat(report.of("t").status()).isEqualTo(BLOCKED);
      assertThat(report.outcome().failure().error())
          .extracting("code", "retryable")
          .containsExactly("ERASURE_BLOCKED", false);
    }
    assertThat(Contents.rowsAt(source.table(), first)).contains("3|" + ALICE);
    assertThat(StoredBytes.holding("bob-q7", source.table())).isEmpty();

    source.table().manageSnapshots().removeTag("audit").removeBranch("test").commit();
    source.table().expireSnapshots().expireSnapshotId(staged).commit();
    new Erasure(source).run();
    assertGone(source.table());
  }

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "MIRROR"})
  void aTagOnTheCowTableBlocksItAndAnySourceThatItPins(Method method) {
    Source source = withAlice(lake.create("t"));
    long tagged = Long.parseLong(source.sync(method).cowSnapshotId());
    List<String> pins = source.pins().stream().map(pin -> "TAG " + pin).toList();
    source.cow().manageSnapshots().createTag("audit", tagged).commit();
    source.deleteByKey(3);

    for (Report report : List.of(new Erasure(source).plan(), new Erasure(source).attempt())) {
      assertThat(report.blockersOf("t_cow")).containsExactly("TAG audit");
      assertThat(report.blockersOf("t")).isEqualTo(pins);
    }
    assertThat(Contents.rowsAt(source.cow(), tagged)).hasSize(2);

    source.cow().manageSnapshots().removeTag("audit").commit();
    new Erasure(source).run();
    assertGone(source.table(), source.cow());
  }

  @Test
  void theCopiesOfADeadSyncBlockATableThatCannotBeSynced() {
    Source source = lake.create("t").append(5, 7);
    long first = source.table().currentSnapshot().snapshotId();
    source.table().manageSnapshots().createBranch("shown", first).commit();
    source.sync(MIRROR, "--branch=shown");
    withAlice(source);
    source.table().manageSnapshots().fastForwardBranch("shown", "main").commit();
    source.crashAfter(MIRROR, SyncStep.REWRITTEN);
    source.deleteByKey(3).table().manageSnapshots().removeBranch("shown").commit();

    ErasureResult result = new Erasure(source).attempt().of("t_cow");

    assertThat(result.status()).isEqualTo(BLOCKED);
    assertThat(result.blockers().toString()).contains("A sync that did not finish");
  }

  @Test
  void refsWhoseRowsAreAllStillThereBlockNothing() {
    Source source = lake.create("t").append(5, 7).upsert(7, "v7");
    source
        .table()
        .manageSnapshots()
        .createTag("before", source.table().currentSnapshot().snapshotId())
        .commit();
    source.sync();
    source
        .cow()
        .manageSnapshots()
        .createTag("audit", source.cow().currentSnapshot().snapshotId())
        .commit();
    source.compact();
    source
        .table()
        .manageSnapshots()
        .createTag("compacted", source.table().currentSnapshot().snapshotId())
        .commit();
    source.table().manageSnapshots().createBranch("draft").commit();
    withAlice(source).deleteByKey(3);

    assertThat(new Erasure(source).plan().outcome().failure()).isNull();
    new Erasure(source).run();

    assertGone(source.table(), source.cow());
    assertThat(source.table().refs()).containsKeys("before", "compacted", "draft");

    new Erasure(source).run();
  }

  @Test
  void aTagOnRowsThatWereRolledBackBlocks() {
    Source source = lake.create("t").append(5, 7);
    long first = source.table().currentSnapshot().snapshotId();
    long undone = withAlice(source).table().currentSnapshot().snapshotId();
    source.table().manageSnapshots().createTag("undone", undone).rollbackTo(first).commit();

    assertThat(new Erasure(source).attempt().blockersOf("t")).containsExactly("TAG undone");
  }

  @Test
  void aBranchWithARowOfItsOwnBlocksOnceKeepHasPassedThoughMainIsIdle() {
    Source source = lake.create("t").append(5, 7);
    TableWriter writer = new TableWriter(source.table());
    source
        .table()
        .newAppend()
        .toBranch("staging")
        .appendFile(writer.write(List.of(writer.row(3L, ALICE))).get(0))
        .commit();

    new Erasure(source).keeping(Duration.ofDays(1)).run();

    assertThat(new Erasure(source).keeping(Duration.ofMillis(1)).attempt().blockersOf("t"))
        .containsExactly("BRANCH staging");
  }

  @Test
  void flinksUpsertsOnFormat3BlockWhileTheyNeedTheFirstSnapshot() {
    Source source = withAlice(lake.create("t", "format-version", "3"));
    long first = source.table().currentSnapshot().snapshotId();
    StreamingWriter.flink("job", "main").upsert(source.table(), 1, 3, "v3");

    assertThat(new Erasure(source).attempt().of("t").blockers())
        .isNotEmpty()
        .allMatch(blocker -> blocker.reason().contains("Flink upserts"));

    source.table().expireSnapshots().expireSnapshotId(first).commit();
    new Erasure(source).run();
    assertGone(source.table());
  }

  @Test
  void aTableThatForbidsDeletingFilesIsBlocked() {
    Source source = withAlice(lake.create("t", "gc.enabled", "false")).deleteByKey(3);
    Set<String> files = Contents.reachable(source.table());

    ErasureResult result = new Erasure(source).attempt().of("t");

    assertThat(result.blockers())
        .isNotEmpty()
        .allMatch(blocker -> blocker.reason().contains("gc.enabled=false"));
    assertThat(Contents.reachable(source.table())).containsAll(files);
    Contents.assertWhole(source.table());
  }

  @Test
  void aMirrorThatForbidsDeletingFilesIsBlockedAlsoWhenItsHistoryIsTrimmed() {
    Source source = withAlice(lake.create("t"));
    source.sync(MIRROR, "--retain_count=0");
    source.cow().updateProperties().set("gc.enabled", "false").commit();

    Report report = new Erasure(source.deleteByKey(3)).attempt();

    assertThat(report.results()).extracting("status").containsExactly(ERASED, BLOCKED);
    assertThat(StoredBytes.holding(ALICE, source.cow())).isNotEmpty();
  }

  @Test
  void aDroppedPartitionColumnBlocksUntilItsFilesAreMoved() {
    Source source = lake.create("t");
    source.table().updateSchema().addColumn("nick", Types.StringType.get()).commit();
    source.table().updateSpec().addField("nick").commit();
    TableWriter writer = new TableWriter(source.table());
    writer.append(List.of(writer.row(4L, "v4", ALICE)));
    source.sync(MIRROR);
    source.table().updateSpec().removeField("nick").commit();
    source.table().updateSchema().deleteColumn("nick").commit();

    for (Report report : List.of(new Erasure(source).plan(), new Erasure(source).attempt())) {
      assertThat(report.results()).extracting("status").containsExactly(BLOCKED, BLOCKED);
      assertThat(report.of("t").blockers().get(0).reason())
          .contains("dropped column nick", "rewrite_data_files");
    }

    source.compact();
    new Erasure(source).run();
    assertGone(source.table(), source.cow());
  }

  @Test
  void theCowTableOfARenamedSourceIsCarriedOnAndOneThatCannotBeSyncedBlocks() {
    Source source = withAlice(lake.create("t"));
    source.sync(MIRROR);
    source.table().manageSnapshots().createBranch("gone").commit();
    source.trySync(MIRROR, "--branch=gone", "--cow_table=stuck");
    source.table().manageSnapshots().removeBranch("gone").commit();
    lake.catalog.renameTable(lake.identifier("t"), lake.identifier("renamed"));

    Report report = new Erasure(new Source(lake, "renamed").deleteByKey(3)).attempt();

    assertThat(report.of("t_cow").status()).isEqualTo(ERASED);
    assertThat(Contents.ids(lake.load("t_cow"))).isNotEmpty().doesNotContain(3L);
    assertThat(report.of("stuck").blockers())
        .singleElement()
        .matches(blocker -> blocker.reason().contains("drop the table"));
  }

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "MIRROR"})
  void aCowTableOutsideTheScopesIsNeitherTouchedNorNamedNorPassedOver(Method method) {
    Source source = withAlice(lake.create("t"));
    Lake other = new Lake(TestCatalog.SMALL_JDBC);
    source.trySync(method, "--cow_schema=" + other.schema, "--cow_table=hidden");
    source.deleteByKey(3);
    lake.scopes = Scopes.parse(List.of(lake.catalogName + "." + lake.schema));

    Report report = new Erasure(source).attempt();

    assertThat(report.results())
        .singleElement()
        .extracting("status")
        .isEqualTo(method == REGISTER ? BLOCKED : FAILED);
    assertThat(report.of("t").toString())
        .contains("outside the job's scopes")
        .doesNotContain("hidden", "." + other.schema + ".");
    assertThat(Contents.rows(other.load("hidden"))).hasSize(2);
  }

  @Test
  void aTableThatTheCatalogRefusesKeepsItsPinAndBlocks() {
    Lake rest = new Lake(TestCatalog.SMALL_REST);
    Source source = withAlice(rest.create("t"));
    source.trySync(REGISTER, "--cow_table=hidden");
    source.deleteByKey(3);
    Gate gate =
        (request, server) ->
            request.uri().contains("/hidden")
                ? Gate.Reply.error(403, "ForbiddenException", "No")
                : server.get();

    Report report = rest.behind(gate, () -> new Erasure(source).attempt());

    assertThat(report.blockersOf("t")).containsExactly("TAG " + source.pins().get(0));
    assertThat(report.of("t").unseen()).anyMatch(place -> place.contains("did not show"));
    assertThat(Contents.rows(rest.load("hidden"))).hasSize(2);
  }

  @Test
  void aReadOnlyScopeAllowsNoErasure() {
    Source source = withAlice(lake.create("t")).deleteByKey(3);
    List<Path> files = Contents.onDisk(source.table());
    lake.scopes = Scopes.parse(List.of("read-only:" + lake.catalogName));

    assertThat(new Erasure(source).attempt().of("t").errorCode()).isEqualTo("FORBIDDEN");
    assertThat(Contents.onDisk(source.table())).isEqualTo(files);
  }
}
