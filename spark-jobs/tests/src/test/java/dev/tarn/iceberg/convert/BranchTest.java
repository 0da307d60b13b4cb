package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pair that shows a branch of its source as its main. */
class BranchTest {
  private final Lake lake = new Lake(TestCatalog.SMALL_JDBC);

  @ParameterizedTest
  @EnumSource(Method.class)
  void theBranchStaysWithThePairAndTheSourcesMainIsUntouched(Method method) {
    Source source = lake.create("t").append(0, 3);
    long main = source.table().currentSnapshot().snapshotId();
    source.table().manageSnapshots().createBranch("staging", main).commit();
    lake.sql("DELETE FROM $.t.branch_staging WHERE id = 1");

    assertThat(source.trySync(method, "--branch=staging", "--verify").branch())
        .isEqualTo("staging");
    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L);

    lake.sql("INSERT INTO $.t.branch_staging VALUES (7, 'x')");
    assertThat(source.trySync(null).sourceSnapshotId())
        .isEqualTo(String.valueOf(source.table().snapshot("staging").snapshotId()));
    assertThat(Contents.ids(source.cow())).containsExactly(0L, 2L, 7L);
    assertThat(source.table().currentSnapshot().snapshotId()).isEqualTo(main);

    assertThat(source.append(10, 11).trySync(null).status()).isEqualTo(UP_TO_DATE);
    assertThat(source.syncPlainly("--branch=default").branch()).isNull();
  }

  @Test
  void aBranchThatIsMissingOrIsATagPublishesNothing() {
    Source source = lake.create("t").append(0, 3);
    source
        .table()
        .manageSnapshots()
        .createBranch("staging")
        .createTag("eod", source.table().currentSnapshot().snapshotId())
        .commit();
    assertThat(source.trySync(MIRROR, "--branch=eod").message()).contains("'eod' is a tag");
    assertThat(lake.catalog.tableExists(lake.identifier("t_cow"))).isFalse();
    assertThat(source.trySync(REGISTER, "--branch=staging", "--compact_source").message())
        .contains("compactSource works only on main");

    source.sync(MIRROR, "--branch=staging");
    source.table().manageSnapshots().removeBranch("staging").commit();

    assertThat(source.trySync(null).message()).contains("it has no branch 'staging'");
    assertThat(Contents.ids(source.cow())).hasSize(3);
  }

  @Test
  void anErasureNamesTheBranchWhileThatHoldsRowsThatMainLacks() {
    Source source = lake.create("t").append(0, 3);
    source.table().manageSnapshots().createBranch("staging").commit();
    source.deleteByKey(1).trySync(MIRROR, "--branch=staging");

    assertThat(new Erasure(source).attempt().blockersOf("t_cow")).containsExactly("BRANCH staging");
    assertThat(Contents.ids(source.cow())).containsExactly(0L, 1L, 2L);

    source.table().manageSnapshots().replaceBranch("staging", "main").commit();
    new Erasure(source).run();
    assertThat(Contents.namesOnDisk(source.cow())).contains("v0").doesNotContain("v1");
  }
}
