package dev.tarn.iceberg.erase;

import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.SyncStatus.DROPPED;
import static dev.tarn.iceberg.erase.People.assertGone;
import static dev.tarn.iceberg.erase.People.withAlice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A first sync whose commit is on its way has files and pins, and no table yet. */
class FirstCommitTest {
  private final Lake lake = new Lake(TestCatalog.SMALL_REST);
  private final Source source = withAlice(lake.create("t")).append(5, 9);

  @ParameterizedTest
  @EnumSource(names = {"MIRROR", "REGISTER"})
  void anErasureSparesItAndTheNextErasesItsTable(Method method) {
    ErasureResult result =
        beforeItLands(method, () -> new Erasure(source.deleteByKey(3)).attempt().of("t"));

    Contents.assertWhole(source.cow());
    assertThat(result.errorCode()).isNotNull();
    assertThat(result.message()).contains("may be about to create");
    new Erasure(source).run();
    assertGone(source.table(), source.cow());
  }

  @ParameterizedTest
  @EnumSource(names = {"MIRROR", "REGISTER"})
  void soDoesADrop(Method method) {
    ConversionResult result = beforeItLands(method, () -> lake.drop("t_cow", "t").of("t"));

    Contents.assertWhole(source.cow());
    assertThat(source.pins()).hasSize(method == MIRROR ? 0 : 1);
    assertThat(result.message()).contains("may be about to create");
  }

  @Test
  void oneThatNeverLandsGoesWithADropOfLeftovers() {
    loseCommit();

    assertThat(lake.dropLeftovers("t").status()).isEqualTo(DROPPED);

    assertThat(Contents.onDisk(source.table().location() + "_cow")).isEmpty();
  }

  @Test
  void orWithAnErasureOnceAnotherSyncHasTheName() {
    loseCommit();
    source.deleteByKey(3).sync(MIRROR);

    new Erasure(source).run();

    assertThat(Contents.onDisk(source.table().location() + "_cow")).isEmpty();
  }

  private void loseCommit() {
    Gate gate =
        (request, server) ->
            request.isCommit() ? Gate.Reply.error(500, "Fault", "Down") : server.get();
    assertThat(lake.behind(gate, () -> source.trySync(MIRROR)).errorCode())
        .isEqualTo("UNAVAILABLE");
  }

  /** The sync dies once its commit has landed, so it mends nothing. */
  private <T> T beforeItLands(Method method, Supplier<T> action) {
    AtomicBoolean isFirst = new AtomicBoolean(true);
    AtomicReference<T> result = new AtomicReference<>();
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && request.uri().endsWith("/t_cow") && isFirst.getAndSet(false)) {
            result.set(action.get());
          }
          return server.get();
        };
    return lake.behind(
        gate,
        () -> {
          source.crashAfter(method, SyncStep.PUBLISHED);
          return result.get();
        });
  }
}
