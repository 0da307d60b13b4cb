package dev.tarn.launch;

import static dev.tarn.TestService.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.TestService;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.contract.watch.WatchList;
import dev.tarn.contract.watch.WatchReply;
import dev.tarn.contract.watch.WatchReport;
import dev.tarn.contract.watch.Write;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.json.JsonMapper;

/** A test in the part of an engine's watcher. */
public record PlayedWatcher(PlayedDriver driver) {
  static List<UUID> idsOn(String engine) {
    return TestService.bean(JdbcClient.class)
        .sql("SELECT id FROM driver WHERE engine = ? AND state = 'WATCHING' ORDER BY changed_at")
        .param(engine)
        .query((row, i) -> row.getObject(1, UUID.class))
        .list();
  }

  /** Waits for the launch of a watcher that is none of these. */
  static PlayedWatcher launched(String engine, PlayedWatcher... others) {
    List<UUID> known = List.of(others).stream().map(other -> other.driver.id()).toList();
    UUID id =
        await()
            .until(
                () -> idsOn(engine).stream().filter(one -> !known.contains(one)).toList(),
                ids -> !ids.isEmpty())
            .get(0);
    return new PlayedWatcher(PlayedDriver.of(id, "", 0));
  }

  public static PlayedWatcher running(String engine, PlayedWatcher... others) {
    PlayedWatcher watcher = launched(engine, others);
    assertThat(watcher.driver.register().status()).isEqualTo(204);
    return watcher;
  }

  public WatchList list() {
    return reply(new WatchReport(null, List.of(), List.of(), List.of())).list();
  }

  public WatchReply sees(Sighting... sightings) {
    return reply(new WatchReport(null, List.of(sightings), List.of(), List.of()));
  }

  public void tells(Write... writes) {
    reply(new WatchReport(null, List.of(), List.of(writes), List.of()));
  }

  /** Says this of each of its schedules. */
  public void says(boolean sawAll, String problem) {
    WatchList list = list();
    reply(
        new WatchReport(
            list.version(),
            List.of(),
            List.of(),
            list.schedules().stream()
                .map(
                    schedule ->
                        new WatchReport.ScheduleState(
                            schedule.id(), schedule.version(), sawAll, problem))
                .toList()));
  }

  WatchReply reply(WatchReport report) {
    TestService.Answer answer = send(report);
    assertThat(answer.status()).as(answer.raw().body()).isEqualTo(200);
    return JsonMapper.shared().treeToValue(answer.json(), WatchReply.class);
  }

  TestService.Answer send(WatchReport report) {
    return call(
        "POST",
        DriverProtocol.BASE + DriverProtocol.WATCH,
        driver.key(),
        JsonMapper.shared().writeValueAsBytes(report));
  }
}
