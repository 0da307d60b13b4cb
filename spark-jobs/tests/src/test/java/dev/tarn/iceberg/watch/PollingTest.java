package dev.tarn.iceberg.watch;

import static dev.tarn.iceberg.watch.FakeService.schedule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.WatchList.Followed;
import dev.tarn.contract.watch.WatchReport.ScheduleState;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.Gate.Reply;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.RestCatalogServer;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What polls ask of each kind of catalog, and how they take its failures. */
@Tag("full")
class PollingTest {
  private static final String RATE = "spark.sql.catalog.rest_lake.tarn.requests-per-second";

  @ParameterizedTest
  @EnumSource(names = {"JDBC", "REST", "HIVE", "HADOOP"})
  void aCommitADropAndANewTableOfThatNameAreSeen(TestCatalog kind) {
    Lake lake = new Lake(kind);
    Source orders = lake.create("orders");
    try (FakeService service = new FakeService(SharedSpark.get())) {
      service.follow(schedule(lake, "--mor_table", "orders"));
      String empty = service.next("orders", any -> true).sourceVersion();
      assertThat(service.next("orders", any -> true).sourceVersion()).isEqualTo(empty).isNotNull();

      orders.append(0, 1);
      assertThat(
              service.next("orders", seen -> !empty.equals(seen.sourceVersion())).sourceVersion())
          .isNotNull();

      lake.catalog.dropTable(lake.identifier("orders"));
      service.next("orders", seen -> seen.sourceVersion() == null);
      lake.create("orders");
      assertThat(service.next("orders", seen -> seen.sourceVersion() != null).sourceVersion())
          .isNotEqualTo(empty);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"JDBC", "HIVE", "HADOOP"})
  void theMetadataFileOfAnUnchangedTableIsNotRead(TestCatalog kind) throws IOException {
    Lake lake = new Lake(kind);
    Path file = Path.of(URI.create(Contents.metadataFile(lake.create("orders").table())));
    byte[] whole = Files.readAllBytes(file);
    try (FakeService service = new FakeService(SharedSpark.get())) {
      service.follow(schedule(lake, "--mor_table", "orders"));
      String version = service.next("orders", any -> true).sourceVersion();

      Path spoilt = Files.writeString(file.resolveSibling("spoilt"), "no JSON");
      Files.setLastModifiedTime(spoilt, Files.getLastModifiedTime(file));
      Files.move(spoilt, file, StandardCopyOption.ATOMIC_MOVE);

      for (int i = 0; i < 3; i++) {
        assertThat(service.next("orders", any -> true).sourceVersion()).isEqualTo(version);
      }
    } finally {
      // Other tests load every table of the shared catalog.
      Files.write(file, whole);
    }
  }

  @Test
  void aRestCatalogSendsATableOnceForEachChangeHoweverManySchedulesFollowIt() {
    Lake lake = new Lake(TestCatalog.REST);
    Source orders = lake.create("orders");
    AtomicInteger sent = new AtomicInteger();
    Gate tagging =
        (request, server) -> {
          Reply reply = server.get();
          String tag = "\"" + reply.body().hashCode() + "\"";
          if (tag.equals(request.ifNoneMatch())) {
            return new Reply(304, "", tag);
          }
          sent.incrementAndGet();
          return new Reply(reply.status(), reply.body(), tag);
        };
    watch(
        lake,
        "100",
        tagging,
        service -> {
          service.follow(
              schedule(lake, "--mor_table", "orders"), schedule(lake, "--mor_table", "orders"));
          service.await().until(() -> service.sightings("orders").size() >= 10);
          assertThat(sent).hasValue(1);

          String before = service.next("orders", any -> true).sourceVersion();
          orders.append(0, 1);
          service.next("orders", seen -> !before.equals(seen.sourceVersion()));
          service.next("orders", any -> true);
          int afterCommit = sent.get();
          int seen = service.sightings("orders").size();
          service.await().until(() -> service.sightings("orders").size() >= seen + 10);
          assertThat(sent).hasValue(afterCommit);
        });
  }

  /** A slow machine only spreads the requests further. */
  @Test
  void theRateHoldsWhileTheCatalogFails() {
    Lake lake = lakeOfTenTables();
    List<Long> arrivals = new CopyOnWriteArrayList<>();
    Gate failing =
        (request, server) -> {
          arrivals.add(System.nanoTime());
          return request.uri().contains("/tables/")
              ? Reply.error(500, "Oops", "down")
              : server.get();
        };
    watch(
        lake,
        "20",
        failing,
        service -> {
          long start = System.nanoTime();
          Followed schedule = schedule(lake);
          service.follow(schedule);
          service.state(schedule, state -> String.valueOf(state.problem()).contains("down"));

          assertThat(Duration.ofNanos(System.nanoTime() - start))
              .isGreaterThan(Duration.ofMillis(1_400));
          List<Long> times = arrivals.stream().sorted().toList();
          for (int i = 0; i < times.size(); i++) {
            assertThat(Duration.ofNanos(times.get(i) - start))
                .isGreaterThanOrEqualTo(Duration.ofMillis(50L * i));
          }
        });
  }

  @Test
  void a429ForOneTablePausesTheWholeCatalog() {
    Lake lake = lakeOfTenTables();
    List<Long> arrivals = new CopyOnWriteArrayList<>();
    AtomicBoolean refuseOne = new AtomicBoolean();
    Gate throttling =
        (request, server) -> {
          arrivals.add(System.nanoTime());
          return refuseOne.getAndSet(false) ? Reply.error(429, "Busy", "later") : server.get();
        };
    watch(
        lake,
        "100",
        throttling,
        service -> {
          service.follow(schedule(lake));
          service.await().until(() -> service.pairs.size() == 10);
          service.pairs.replaceAll(
              (pair, state) -> PairState.of(null, null, Refs.MAIN, Duration.ofMillis(200)));
          service.next("t0", any -> true);

          int first = arrivals.size();
          refuseOne.set(true);
          service.await().until(() -> arrivals.size() > first + 40);

          // The pause is a second, and requests that were under way may arrive in it.
          List<Long> times = List.copyOf(arrivals).stream().skip(first).sorted().toList();
          assertThat(
                  IntStream.range(1, times.size())
                      .mapToObj(i -> Duration.ofNanos(times.get(i) - times.get(i - 1))))
              .anyMatch(gap -> gap.toMillis() > 400);
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"403", "no route", "{\"message\": \"no route\"}", "{\"error\": \"Not Found\"}"})
  void aRefusalOrAProxysErrorPageIsAProblemAndNoDrop(String answer) {
    Lake lake = new Lake(TestCatalog.REST);
    lake.create("orders");
    AtomicBoolean broken = new AtomicBoolean();
    Reply refusal =
        answer.equals("403") ? Reply.error(403, "Forbidden", "not yours") : new Reply(404, answer);
    watch(
        lake,
        "100",
        (request, server) -> broken.get() ? refusal : server.get(),
        service -> {
          Followed schedule = schedule(lake, "--mor_table", "orders");
          service.follow(schedule);
          service.state(schedule, ScheduleState::sawAll);

          broken.set(true);
          assertThat(service.state(schedule, state -> state.problem() != null).problem())
              .startsWith("Cannot follow " + lake.name("orders") + ": ");
          broken.set(false);
          service.state(schedule, state -> state.problem() == null);
          assertThat(service.sightings("orders")).allMatch(seen -> seen.sourceVersion() != null);
        });
  }

  @Test
  void aConnectionThatFailsForGoodIsReplaced() {
    Lake lake = new Lake(TestCatalog.REST);
    lake.create("orders");
    AtomicBoolean expired = new AtomicBoolean();
    // A new connection first asks for the catalog's settings.
    Gate signingIn =
        (request, server) -> {
          expired.set(false);
          return server.get();
        };
    watch(
        lake,
        "100",
        (request, server) ->
            expired.get() ? Reply.error(401, "NotAuthorized", "expired") : server.get(),
        service -> {
          Followed schedule = schedule(lake, "--mor_table", "orders");
          service.follow(schedule);
          service.state(schedule, ScheduleState::sawAll);

          expired.set(true);

          RestCatalogServer.behind(
              "", signingIn, () -> service.await().until(expired::get, still -> !still));
          service.next("orders", any -> true);
          service.state(schedule, state -> state.problem() == null);
        });
  }

  @Test
  void aTableThatHangsIsAProblemAndHoldsUpNoOther() {
    Lake lake = new Lake(TestCatalog.REST);
    lake.create("stuck");
    lake.create("orders");
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    Gate hanging =
        (request, server) -> {
          if (request.uri().contains("/stuck")) {
            released.join();
          }
          return server.get();
        };
    watch(
        lake,
        "100",
        hanging,
        service -> {
          Followed schedule = schedule(lake);
          service.follow(schedule);

          service.state(
              schedule,
              state ->
                  state.sawAll()
                      && ("Cannot follow "
                              + lake.name("stuck")
                              + ": its catalog or its storage does not answer.")
                          .equals(state.problem()));
          service.next("orders", any -> true);
          released.complete(true);
          service.state(schedule, state -> state.problem() == null);
        });
  }

  private static Lake lakeOfTenTables() {
    Lake lake = new Lake(TestCatalog.REST);
    IntStream.range(0, 10).forEach(i -> lake.create("t" + i));
    return lake;
  }

  private static void watch(Lake lake, String rate, Gate gate, Consumer<FakeService> test) {
    lake.behind(
        gate,
        () -> {
          try (FakeService service =
              new FakeService(lake.sessionWith(RATE, rate), Duration.ofMillis(1_500))) {
            test.accept(service);
          }
          return null;
        });
  }
}
