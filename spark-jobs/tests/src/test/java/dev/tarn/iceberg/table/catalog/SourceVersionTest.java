package dev.tarn.iceberg.table.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class SourceVersionTest {
  private final Lake lake = new Lake();
  private final Source orders = lake.create("orders");

  @Test
  void allThatASyncFollowsChangesTheVersion() {
    List<Runnable> changes =
        List.of(
            () -> {},
            () -> {
              lake.catalog.dropTable(lake.identifier("orders"));
              lake.create("orders");
            },
            () -> orders.append(0, 1),
            () -> orders.table().updateSchema().addColumn("more", Types.LongType.get()).commit(),
            () -> orders.table().updateSpec().addField("name").commit(),
            () -> orders.table().replaceSortOrder().asc("id").commit(),
            () -> orders.table().updateProperties().set("format-version", "3").commit(),
            () -> orders.table().updateProperties().set("comment", "Orders").commit(),
            () ->
                orders
                    .table()
                    .updateProperties()
                    .set("write.parquet.page-size-bytes", "9999")
                    .commit());
    List<String> versions = new ArrayList<>();
    for (Runnable change : changes) {
      change.run();
      versions.add(version());
    }

    assertThat(versions).doesNotHaveDuplicates();
  }

  @Test
  void pinsSideBranchesExpiryAndOtherPropertiesLeaveItAlone() {
    orders.append(0, 3).append(3, 5).deleteByKey(1);
    String before = version();

    ConversionResult first = orders.sync(Method.REGISTER);
    orders.expire();
    orders.table().updateProperties().set("nessie.commit.id", "7").commit();

    assertThat(version()).isEqualTo(before).isEqualTo(first.sourceVersion());
    assertThat(first.lagSeconds()).isNull();
    ConversionResult idle = lake.convert((Method) null).of("orders");
    assertThat(idle.status()).isEqualTo(SyncStatus.UP_TO_DATE);
    assertThat(idle.sourceVersion()).isEqualTo(before);
    assertThat(idle.lagSeconds()).isNull();
  }

  @Test
  void aResultHasTheVersionThatTheSyncReadAndTheAgeOfTheOldestCommitItAdded() {
    orders.append(0, 3).sync(Method.REGISTER);
    Instant oldest = timeOf(commit());
    commit();
    String read = version();
    Duration least = Duration.between(oldest, Instant.now());

    // The first snapshot that it publishes only turns the table into a mirror.
    ConversionResult result = orders.trySync(Method.MIRROR);
    assertThat(result.sourceVersion()).isEqualTo(read);
    assertThat(result.lagSeconds())
        .isBetween(
            least.toMillis() / 1000.0, Duration.between(oldest, Instant.now()).toMillis() / 1000.0);

    commit();
    read = version();
    assertThat(orders.syncAround(Method.MIRROR, SyncStep.REWRITTEN, this::commit).sourceVersion())
        .isEqualTo(read)
        .isNotEqualTo(version());
  }

  @Test
  void aTableIsBehindSinceTheFirstCommitRollbackOrChangeThatItLacks() {
    long first = commit();
    long second = commit();
    long third = commit();
    assertThat(behindSince(null)).isEqualTo(timeOf(first));
    assertThat(behindSince(first)).isEqualTo(timeOf(second));

    orders.table().manageSnapshots().rollbackTo(first).commit();
    assertThat(behindSince(third)).isEqualTo(lastUpdate());

    long fourth = commit();
    assertThat(behindSince(first)).isEqualTo(timeOf(fourth));

    orders.table().updateSchema().addColumn("more", Types.LongType.get()).commit();
    assertThat(behindSince(fourth)).isEqualTo(lastUpdate());

    orders.expire();
    assertThat(behindSince(second)).isEqualTo(timeOf(fourth));
  }

  @Test
  void onABranchOnlyItsOwnCommitsCount() {
    long base = commit();
    orders.table().manageSnapshots().createBranch("staging").commit();
    commit();
    long first = commitToStaging();
    long second = commitToStaging();
    commit();

    assertThat(behindOnStaging(base)).isEqualTo(timeOf(first));
    assertThat(behindOnStaging(first)).isEqualTo(timeOf(second));
    assertThat(behindOnStaging(null)).isEqualTo(timeOf(base));

    orders.table().manageSnapshots().replaceBranch("staging", first).commit();
    assertThat(behindOnStaging(second)).isEqualTo(lastUpdate());
    long third = commitToStaging();
    commit();
    assertThat(behindOnStaging(second)).isEqualTo(timeOf(third));

    orders.trySync(Method.MIRROR, "--branch=staging");
    Instant oldest = timeOf(commitToStaging());
    assertThat(orders.trySync(Method.MIRROR).lagSeconds())
        .isBetween(0.0, Duration.between(oldest, Instant.now()).toMillis() / 1000.0);
  }

  private long commitToStaging() {
    orders.table().newAppend().toBranch("staging").commit();
    return orders.table().snapshot("staging").snapshotId();
  }

  private Instant behindOnStaging(Long shown) {
    return SourceVersion.behindSince(loaded().at("staging"), shown);
  }

  private long commit() {
    orders.table().newAppend().commit();
    return orders.table().currentSnapshot().snapshotId();
  }

  private Instant timeOf(long snapshot) {
    return Instant.ofEpochMilli(orders.table().snapshot(snapshot).timestampMillis());
  }

  private Instant lastUpdate() {
    return Instant.ofEpochMilli(loaded().metadata().lastUpdatedMillis());
  }

  private Instant behindSince(Long shown) {
    return SourceVersion.behindSince(loaded(), shown);
  }

  private String version() {
    return SourceVersion.of(loaded(), Map.of());
  }

  private LoadedTable loaded() {
    return new LakeCatalog(lake.catalog).load(lake.name("orders"));
  }
}
