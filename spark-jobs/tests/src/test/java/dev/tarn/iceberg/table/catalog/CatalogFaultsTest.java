package dev.tarn.iceberg.table.catalog;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.table.catalog.CatalogFaults.Fault;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every pair of faults, on each call to the catalog and the one after it. -Dtarn.faults.every=1
 * plays all cases, and the default a spread of them.
 */
class CatalogFaultsTest {
  private static final int EVERY = Integer.getInteger("tarn.faults.every", 23);

  /** The cases mostly wait for the client's retries. */
  private static final int AT_ONCE = 12;

  enum Job {
    FIRST_REGISTER(REGISTER, false, "--retain=24h"),
    LATER_REGISTER(REGISTER, true, "--retain_count=0"),
    COMPACTION(REGISTER, true, "--retain=0s", "--compact_source"),
    VECTORS(REGISTER, true, "--deletes=VECTORS", "--rewrite_above=1", "--retain_count=0"),
    FIRST_MIRROR_UNSTAGED(MIRROR, false, "--retain=24h"),
    LATER_CDC(CDC, true, "--retain=0s"),
    DROP_REGISTER(REGISTER, true),
    DROP_MIRROR(MIRROR, true);

    final Method method;
    final boolean syncedBefore;
    final String flags;

    Job(Method method, boolean syncedBefore, String... flags) {
      this.method = method;
      this.syncedBefore = syncedBefore;
      this.flags = String.join(" ", flags);
    }
  }

  @ParameterizedTest
  @EnumSource
  void noPairOfFaultsHarmsEitherTableOrLeavesAnythingBehind(Job job) throws Exception {
    CatalogFaults none = new CatalogFaults(0);
    play(job, none);
    assertThat(none.calls()).isGreaterThan(1);

    List<Callable<Void>> cases = new ArrayList<>();
    int number = 0;
    for (int call = 0; call < none.calls(); call++) {
      for (Fault one : Fault.values()) {
        for (Fault other : Fault.values()) {
          if (number++ % EVERY == 0) {
            cases.add(named(job, call, one, other));
          }
        }
      }
    }
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      for (Future<Void> played : threads.invokeAll(cases)) {
        played.get();
      }
    } finally {
      threads.shutdown();
    }
    System.out.printf("%s: %d calls, %d cases%n", job, none.calls(), cases.size());
  }

  @Test
  void aCommitToTheSourceThatLandsIsRefusedAndCannotBeCheckedLosesNoFile() {
    String flag = "--compact_source";
    Source source =
        new Lake(TestCatalog.REST).create("t").append(0, 5).append(5, 10).deleteByPosition(1);
    AtomicBoolean landed = new AtomicBoolean();
    Gate gate =
        (request, server) -> {
          if (landed.get()) {
            return Gate.Reply.error(503, "ServiceUnavailableException", "Down");
          }
          Gate.Reply reply = server.get();
          landed.set(request.body().contains("add-snapshot"));
          return landed.get() ? server.get() : reply;
        };

    ConversionResult result = source.lake().behind(gate, () -> source.trySync(REGISTER, flag));

    assertThat(result.errorCode()).isEqualTo("UNAVAILABLE");
    assertThat(result.message()).contains("may or may not have landed");
    assertThat(source.table().snapshots()).hasSize(4);
    Contents.assertWhole(source.table());
    assertThat(source.sync(flag).rowCount()).isEqualTo(9);
  }

  @Test
  void aPublishThatLandedAndWasTrimmedBeforeItsRefusalArrivedLosesNoFile() {
    Source source = new Lake(TestCatalog.REST).create("t").append(0, 5);
    source.sync(MIRROR);
    source.append(5, 10);
    AtomicBoolean once = new AtomicBoolean();
    Gate gate =
        (request, server) -> {
          Gate.Reply reply = server.get();
          if (!request.isCommit() || once.getAndSet(true)) {
            return reply;
          }
          source.append(10, 11).sync(MIRROR, "--retain=0s");
          source.append(11, 12).sync(MIRROR, "--retain=0s");
          return server.get();
        };

    assertThat(source.lake().behind(gate, () -> source.trySync(MIRROR)).status())
        .isEqualTo(UP_TO_DATE);
    source.assertCowMatches();
  }

  @Test
  void aCommitThatStalledPastAHadoopCatalogsCleanUpIsAConflict() {
    Lake lake = new Lake(TestCatalog.HADOOP);
    Source source =
        lake.create(
                "t",
                "write.metadata.delete-after-commit.enabled",
                "true",
                "write.metadata.previous-versions-max",
                "1")
            .append(0, 1);
    try (LakeCatalogs catalogs = new LakeCatalogs(SharedSpark.get(), Scopes.ALL)) {
      LakeCatalog catalog = catalogs.get(lake.catalogName);
      LoadedTable stale = catalog.load(lake.name("t"));
      source.append(1, 2).append(2, 3).append(3, 4).append(4, 5);
      TableMetadata changed =
          TableMetadata.buildFrom(stale.metadata()).setProperties(Map.of("a", "b")).build();

      assertThatThrownBy(
              () ->
                  catalog
                      .commits()
                      .change(stale, changed, now -> now.properties().containsKey("a")))
          .isInstanceOf(CommitFailedException.class);
    }
    assertThat(Contents.rows(source.table())).hasSize(5);
  }

  private static Callable<Void> named(Job job, int call, Fault one, Fault other) {
    return () -> {
      try {
        play(job, new CatalogFaults(call, one, other));
        return null;
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "%s at call %d of %s, then %s".formatted(one, call, job, other), e);
      }
    };
  }

  private static void play(Job job, CatalogFaults faults) {
    Lake lake = new Lake(TestCatalog.REST);
    Source source = lake.create("t").append(0, 3).append(3, 6).deleteByPosition(0);
    List<String> before = Contents.rows(source.table());
    if (job.syncedBefore) {
      assertThat(source.trySync(job.method).status()).isEqualTo(SYNCED);
    }
    List<String> after = Contents.rows(source.deleteByKey(1).table());

    Source impatient = new Source(lake.impatient(), "t");
    Gate gate =
        job == Job.FIRST_MIRROR_UNSTAGED
            ? (request, server) ->
                faults.answer(request, () -> Gate.NO_STAGING.answer(request, server))
            : faults;
    ConversionResult result;
    try (faults) {
      result =
          lake.behind(
              gate,
              () ->
                  job.flags.isEmpty()
                      ? impatient.lake().drop("t_cow", "t").of("t")
                      : impatient.trySync(job.method, job.flags.split(" ")));
    }

    assertThat(result.errorCode()).as("%s", result).isIn(null, "UNAVAILABLE", "CONFLICT");
    Contents.assertWhole(source.table());
    source.expire();
    assertThat(Contents.rows(source.table())).isEqualTo(after);
    if (lake.catalog.tableExists(lake.identifier("t_cow"))) {
      Contents.assertWhole(source.cow());
      assertThat(result.status()).isNotEqualTo(DROPPED);
      assertThat(Contents.rows(source.cow()))
          .isIn(
              result.errorCode() == null
                  ? List.of(after)
                  : List.of(after, job.syncedBefore ? before : List.of()));
    }

    if (job.flags.isEmpty()) {
      assertThat(lake.drop("t_cow", "t").failure()).isNull();
      assertThat(source.pins()).isEmpty();
      assertThat(Contents.onDisk(source.table().location() + "_cow"))
          .allMatch(file -> file.toString().endsWith(".metadata.json"));
    } else {
      // A first sync that cannot tell whether it made its table may have left one that was renamed.
      String retain = job.method == REGISTER ? "--retain=1h" : "--retain=0s";
      if (!source.sync(job.method, "--retain_count=0", retain).leftovers().isEmpty()) {
        assertThat(job).isEqualTo(Job.FIRST_REGISTER);
        assertThat(lake.dropLeftovers("t").leftovers()).isEmpty();
      }
      assertThat(source.pins()).hasSize(job.method == REGISTER ? 1 : 0);
      assertThat(Contents.unlisted(source.cow())).isEmpty();
    }
  }
}
