package dev.tarn.oms;

import static dev.tarn.SetupBody.setup;
import static dev.tarn.StepBody.continuous;
import static dev.tarn.StoreBody.storeAt;
import static dev.tarn.StoreBody.storeFields;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.post;
import static dev.tarn.oms.PlayedCommit.commit;
import static dev.tarn.oms.PlayedStore.STORES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.SetupBody;
import dev.tarn.TestService;
import dev.tarn.launch.PlayedDriver;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A continuous job follows its store's declaration, and keeps no other job waiting. */
class ContinuousJobTest {
  private final String name = newName();

  @Test
  void aChangeReachesItInANewAttemptThatDoesNotCount() {
    PlayedStore store = PlayedStore.declare(name);
    String id = store.submit("refresh", continuous("30s").maxAttempts(2));
    PlayedStore.Run first = PlayedStore.Run.of(id);
    PlayedStore.Run once = store.start("ingest");

    store.change(ADMIN, storeFields().retention("7d"));
    assertThat(PlayedStore.Run.of(id, 2).spec().registration().retention())
        .isEqualTo(Duration.ofDays(7));
    await().until(() -> !first.driver().process().isAlive());
    assertThat(job(once.driver().jobId()).text("/attempts/0/state")).isEqualTo("RUNNING");
    once.finish(List.of());

    store.change(ADMIN, storeFields().sources("web"));
    PlayedStore.Run third = PlayedStore.Run.of(id, 3);
    assertThat(third.spec().registration().sources()).extracting("path").containsExactly("web");
    assertThat(job(id).text("/attempts/1/error/code")).isEqualTo("RESTARTED");
    assertThat(store.get("").text("/health")).isEqualTo("PENDING");

    third.driver().report(1).retryableFailure();
    PlayedDriver.running(id, 4).report(1).retryableFailure();
    assertThat(job(id).text("/state")).isEqualTo("FAILED");
  }

  @Test
  void whatADriverDoesNotKnowAndADryRunLeaveItRunning() {
    PlayedStore store = PlayedStore.declare(name);
    String id = store.submit("ingest", continuous("30s").maxAttempts(1));
    PlayedStore.Run.of(id);

    PlayedStore.declare(name);
    store.change(ADMIN, storeFields().freshness("1h").silence("t", "never"));
    SetupBody setup = setup().dryRun().stores(storeAt("s3a://ops/oms").name(name));
    assertThat(post("/api/v1/setup/apply", setup).status()).isEqualTo(200);
    assertThat(job(id).text("/attempts/0/state")).isEqualTo("RUNNING");

    store.change(ADMIN, storeFields().scopes("s3a://ops/oms", "spark_catalog"));
    assertThat(PlayedDriver.running(id, 2).next().json().at("/assignment/scopes")).hasSize(2);
    store.change(ADMIN, storeFields().snapshots("view"));
    assertThat(PlayedStore.Run.of(id, 3).spec().snapshots()).hasToString("view");
    post("/api/v1/jobs/" + id + "/cancel", "");
  }

  @Test
  void itFeedsAStoreThatIsDeclaredWhileItRunsOrDeclaredAgain() {
    String id =
        post(
                "/lakehouse/api/v3/spark_engines/idle/applications",
                """
                {'application_details': {'class': 'com.databricks.labs.deltaoms.ingest.StreamPopulateOMS',
                 'arguments': ['--dbName=%s', '--baseLocation=s3a://ops/oms'],
                 'conf': {'databricks.labs.deltaoms.trigger.interval': '30s'}}}"""
                    .formatted(name))
            .text("/id");
    assertThat(PlayedStore.Run.of(id).spec().registration()).isNull();

    PlayedStore store = PlayedStore.declare(name);
    PlayedStore.Run.of(id, 2).tell(1, List.of(commit("a.first", 0, "2026-03-01T10").build()));
    assertThat(store.get("/tables").items("table")).containsExactly("first");

    call("DELETE", STORES + name, ADMIN, "");
    PlayedStore.declare(name);
    PlayedStore.Run.of(id, 3).tell(1, List.of(commit("a.second", 0, "2026-03-01T10").build()));
    assertThat(store.get("/tables").items("table")).containsExactly("second");
    post("/api/v1/jobs/" + id + "/cancel", "");
  }

  @Test
  void aStoreThatIsForgottenTakesItsRetentionAlong() {
    PlayedStore store = PlayedStore.declare(name);
    store.change(ADMIN, storeFields().retention("7d"));
    String id = store.submit("refresh", continuous("30s"));
    PlayedStore.Run.of(id);

    call("DELETE", STORES + name, ADMIN, "");

    assertThat(PlayedStore.Run.of(id, 2).spec().registration()).isNull();
    post("/api/v1/jobs/" + id + "/cancel", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"refresh", "ingest"})
  void aSingleRunEndsBesideItAndASecondContinuousOneIsRefused(String step) {
    PlayedStore store = PlayedStore.declare(name);
    String id = store.submit(step, continuous("30s"));
    PlayedStore.Run.of(id);

    PlayedStore.Run once = store.start(step);
    once.finish(List.of());
    TestService.Answer second = post(STORES + name + "/" + step, continuous("1m"));

    assertThat(job(once.driver().jobId()).text("/state")).isEqualTo("SUCCEEDED");
    assertThat(second.status()).isEqualTo(409);
    assertThat(second.text("/code")).isEqualTo("ALREADY_RUNNING");
    assertThat(second.text("/detail")).contains(id);
    post("/api/v1/jobs/" + id + "/cancel", "");
    post("/api/v1/jobs/" + store.submit(step, continuous("1m")) + "/cancel", "");
  }

  @Test
  void aJobIsRefusedWhileContinuousOnesHoldEverySlot() {
    call("PUT", STORES + name, ADMIN, storeAt("s3a://ops/oms").engine("single"));
    PlayedStore store = new PlayedStore(name);
    String id = store.submit("refresh", continuous("30s"));

    TestService.Answer refused = post(STORES + name + "/refresh", "");

    assertThat(refused.text("/code")).isEqualTo("ENGINE_TAKEN");
    assertThat(refused.text("/detail")).contains("tarn.engines.single.max-running");
    post("/api/v1/jobs/" + id + "/cancel", "");
    store.start("refresh").finish(List.of());
  }

  @Test
  void aTeamKeepsTheLastSlotForEverOnlyOnAnEngineThatItWasGiven() {
    call("PUT", STORES + name, ADMIN, storeAt("s3a://ops/oms").engine("single"));
    String route = STORES + name + "/refresh";
    String sharing = TestService.newToken("operator", "store:" + name);
    String given = TestService.newToken("operator", "store:" + name, "engine:single");

    TestService.Answer refused =
        call("POST", route, sharing, continuous("30s").with("timeout", "365d"));
    TestService.Answer accepted = call("POST", route, given, continuous("30s"));
    post("/api/v1/jobs/" + accepted.text("/id") + "/cancel", "");

    assertThat(refused.text("/code")).isEqualTo("ENGINE_TAKEN");
    assertThat(refused.text("/detail")).contains("the last slot of the engine single");
    assertThat(accepted.status()).isEqualTo(202);
  }
}
