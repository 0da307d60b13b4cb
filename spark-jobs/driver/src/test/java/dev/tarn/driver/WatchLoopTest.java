package dev.tarn.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.watch.PairState;
import dev.tarn.contract.watch.Refs;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.contract.watch.WatchList;
import dev.tarn.contract.watch.WatchReply;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.contract.watch.WatchReport.ScheduleState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchLoopTest {
  private static final UUID SCHEDULE = UUID.randomUUID();
  private static final TableName TABLE = new TableName("lake", Namespace.parse("sales"), "orders");

  @AutoClose private final FakeService service = new FakeService();
  private final List<WatchReply> replies = new ArrayList<>();

  private final class OneReportWatcher implements Watcher {
    @Override
    public WatchReport awaitReport() {
      return new WatchReport(
          null,
          List.of(
              new Sighting(
                  SCHEDULE,
                  new KnownPair(TABLE, TABLE),
                  Duration.ZERO,
                  "b",
                  Refs.MAIN,
                  "a",
                  Instant.EPOCH,
                  true,
                  false)),
          List.of(),
          List.of(new ScheduleState(SCHEDULE, "1", true, "Cannot log in with hunter2-hunter2")));
    }

    @Override
    public void accept(WatchReply reply) {
      replies.add(reply);
      service.refusals.add(410);
    }

    @Override
    public void close() {}
  }

  @Test
  void reportsAreMaskedAndAgeWhileTheServiceIsAwayUntilItEndsTheWatcher()
      throws ServiceClient.Dismissed, InterruptedException {
    service.refusals.add(503);
    Redactor redactor =
        new Redactor(Map.of("spark.sql.catalog.lake.jdbc.password", "hunter2-hunter2"));

    new WatchLoop(service.client(), redactor).relay(new OneReportWatcher());

    assertThat(replies)
        .containsExactly(new WatchReply(new WatchList("7", List.of()), List.of(PairState.NO_PAIR)));
    assertThat(service.calls).hasSize(3).noneMatch(call -> call.body().contains("hunter2"));
    WatchReport repeated = Json.read(service.calls.get(1).body(), WatchReport.class);
    assertThat(repeated.sightings().get(0).age()).isGreaterThan(Duration.ofMillis(250));
    assertThat(repeated.schedules().get(0).problem()).startsWith("Cannot log in with ");
  }
}
