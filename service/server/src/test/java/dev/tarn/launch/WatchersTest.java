package dev.tarn.launch;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ScheduleBody.following;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.ConversionBody;
import dev.tarn.TestService;
import dev.tarn.clusters.Keytabs;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.watch.WatchList;
import dev.tarn.contract.watch.WatchReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

class WatchersTest {
  /** It has no job slot. */
  private static final String ENGINE = "watched";

  private static final WatchReport EMPTY = new WatchReport(null, List.of(), List.of(), List.of());

  private final List<String> routes = new ArrayList<>();
  private final ConversionBody sales = conversion(newName()).engine(ENGINE);

  private String follow(ConversionBody conversion) {
    String route = "/api/v1/schedules/" + newName();
    TestService.Answer answer = call("PUT", route, ADMIN, following(conversion));
    assertThat(answer.status()).as(answer.raw().body()).isEqualTo(200);
    routes.add(route);
    return route;
  }

  @AfterEach
  void noWatcherStaysWithoutASchedule() {
    routes.forEach(route -> call("DELETE", route, ADMIN, ""));
    await().until(() -> PlayedWatcher.idsOn(ENGINE).isEmpty());
  }

  @Test
  void oneSmallWatcherServesAnEnginesSchedulesUntilTheyArePaused() throws IOException {
    String first = follow(sales.conf("spark.driver.memory", "16g"));
    PlayedWatcher watcher = PlayedWatcher.running(ENGINE);
    WatchList before = watcher.list();
    String second = follow(conversion(newName()).engine(ENGINE));

    assertThat(Files.readString(watcher.driver().folder().resolve("arguments")))
        .contains(
            "spark.driver.memory=1g",
            "spark.executor.instances=0",
            "spark.dynamicAllocation.enabled=true");
    WatchList both =
        watcher.reply(new WatchReport(before.version(), List.of(), List.of(), List.of())).list();
    assertThat(both.schedules()).hasSize(2);
    assertThat(
            watcher.reply(new WatchReport(both.version(), List.of(), List.of(), List.of())).list())
        .isNull();

    watcher.says(true, null);
    assertThat(get(first).text("/watching")).isEqualTo("true");
    assertThat(post(first + "/pause", "").text("/watching")).isEqualTo("false");
    assertThat(watcher.list().schedules()).hasSize(1);
    assertThat(PlayedWatcher.idsOn(ENGINE)).containsExactly(watcher.driver().id());

    post(second + "/pause", "");
    await().until(() -> !watcher.driver().process().isAlive());
    assertThat(watcher.send(EMPTY).status()).isEqualTo(410);
  }

  @Test
  void aScheduleWithItsOwnCredentialsHasItsOwnWatcherAndNoneIsOnTheCommandLine()
      throws IOException {
    follow(sales);
    PlayedWatcher shared = PlayedWatcher.running(ENGINE);
    String route = follow(sales.conf("spark.sql.catalog.lake.token", "of-the-team"));
    PlayedWatcher own = PlayedWatcher.running(ENGINE, shared);

    assertThat(own.list().schedules())
        .extracting(schedule -> schedule.id().toString())
        .containsExactly(get(route).text("/id"));
    assertThat(own.driver().next().text("/watch/conf/spark.sql.catalog.lake.token"))
        .isEqualTo("of-the-team");
    assertThat(shared.driver().next().raw().body()).doesNotContain("of-the-team");
    assertThat(Files.readString(own.driver().folder().resolve("arguments")))
        .doesNotContain("of-the-team");
  }

  @Test
  void aWatcherThatDiesFallsSilentOrHasOldSettingsIsReplacedAndNothingFails() throws IOException {
    String route = follow(sales);
    PlayedWatcher killed = PlayedWatcher.running(ENGINE);
    killed.says(true, null);
    killed.driver().process().destroyForcibly();

    PlayedWatcher silent = PlayedWatcher.running(ENGINE, killed);
    assertThat(get(route).text("/watching")).isEqualTo("false");
    silent.says(true, null);
    TestService.bean(JdbcClient.class)
        .sql(
            "UPDATE driver SET changed_at = now() - interval '1 hour', seen_at = now() - interval '2 minutes' WHERE id = ?")
        .param(silent.driver().id())
        .update();

    PlayedWatcher outdated = PlayedWatcher.running(ENGINE, silent);
    Files.writeString(TestService.home().resolve("watched.conf"), "spark.tarn.watcher.memory 3g");
    try {
      PlayedWatcher last = PlayedWatcher.launched(ENGINE, outdated);

      assertThat(Files.readString(last.driver().folder().resolve("arguments")))
          .contains("spark.driver.memory=3g");
      assertThat(get(route).text("/health")).isEqualTo("OK");
      await()
          .until(
              () -> !silent.driver().process().isAlive() && !outdated.driver().process().isAlive());
    } finally {
      Files.writeString(TestService.home().resolve("watched.conf"), "");
    }
  }

  @Test
  void aWatcherIsReplacedWhenItsKeytabGetsANewKey(@TempDir Path folder) throws IOException {
    Path conf = TestService.home().resolve("watched.conf");
    Path keytab = folder.resolve("etl.keytab");
    Keytabs.write(keytab, "the original key");
    Keytabs.write(folder.resolve("new.keytab"), "the changed key!");
    Files.writeString(
        conf, "spark.kerberos.principal etl@TARN.TEST\nspark.kerberos.keytab " + keytab);
    try {
      follow(sales);
      PlayedWatcher outdated = PlayedWatcher.running(ENGINE);

      Files.move(folder.resolve("new.keytab"), keytab, StandardCopyOption.ATOMIC_MOVE);

      PlayedWatcher.launched(ENGINE, outdated);
      await().until(() -> !outdated.driver().process().isAlive());
    } finally {
      Files.writeString(conf, "");
    }
  }

  @Test
  void aWatcherThatCannotStartFailsItsSchedules() {
    String route = follow(sales.engine("broken"));

    await().until(() -> get(route).text("/health").equals("FAILING"));

    assertThat(get(route).text("/lastError")).contains("tarn.engines.broken.spark-home");
  }

  @Test
  void aWatcherThatDiesInItsFirstLookFailsThemUntilAnotherHasSeenAllAndItsOutputIsNotShown()
      throws IOException {
    String route = follow(sales);
    PlayedWatcher first = PlayedWatcher.running(ENGINE);
    first.says(false, null);
    Files.writeString(
        first.driver().folder().resolve("output.log"), "Cannot load lake.other_team.salaries\n");
    first.driver().process().destroyForcibly();

    PlayedWatcher second = PlayedWatcher.running(ENGINE, first);
    second.says(false, null);
    assertThat(get(route).text("/healthReason")).contains("DRIVER_LOST").doesNotContain("salaries");

    second.says(true, "Cannot follow lake.sales: there is no such schema.");
    assertThat(get(route).text("/healthReason"))
        .isEqualTo("Cannot follow lake.sales: there is no such schema.");
    second.says(true, null);
    assertThat(get(route).text("/health")).isEqualTo("OK");
  }

  @Test
  void onlyAWatcherMayReportAsOne() {
    PlayedDriver ofAJob = PlayedDriver.running(TestService.submit(sales.engine("idle")), 1);

    assertThat(new PlayedWatcher(ofAJob).send(EMPTY).status()).isEqualTo(410);
    assertThat(call("POST", DriverProtocol.BASE + DriverProtocol.WATCH, ADMIN, "{}").status())
        .isEqualTo(401);
    ofAJob.report(1).successAndExit();
  }
}
