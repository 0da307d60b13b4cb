package dev.tarn.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.security.Team;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The database that the second release left is migrated, shown and carried on. */
class SecondReleaseDatabaseTest {
  private static final String SALES =
      "tarn_47168eaf81c05362833e379423e809faf39fc03a034d591b770bfe7a7a634cd6";
  private static final String DASHBOARD =
      "tarn_3c6cc8157c869260e968c0a36b9adf18f43f13202bebe334aaadad8fe532f76d";

  /**
   * A pair has failed twice, and the schedule is paused. It and a queued job are a team's. A second
   * store has a continuous refresh, and a third is new.
   */
  private static final String LATER_STATE =
      """
      UPDATE public.conversion_pair SET failures = 2, last_error_code = 'BOOM', last_error_message = 'It broke', last_error_at = now()
      WHERE mor_table = 'mirror_vectors';
      UPDATE public.conversion_pair SET last_synced_at = now() - interval '3 years' WHERE mor_table = 'cdc_rewrite';
      UPDATE public.schedule SET next_tick_at = NULL, scopes = '{lake.sales,store:main}';
      UPDATE public.job SET scopes = '{lake.sales,store:main}' WHERE labels ->> 'run' = 'queued-drop';
      INSERT INTO public.job (id, type, state, engine, spec, shown_conf, sealed_conf, labels, priority, max_attempts, retry_delay_ms,
                              submitted_by, request_hash, needs, counts, created_at)
      SELECT gen_random_uuid(), type, 'RUNNING', 'elsewhere', spec, '{}', sealed_conf, '{}', 0, 1, 0, 'admin', '', needs, '{"UNCHANGED": 1}', created_at
      FROM public.job WHERE labels ->> 'run' = 'refresh';
      INSERT INTO public.oms_store (name, engine, base_location, db_name, folder, snapshots, sources, updated_by, freshness, last_refreshed_at, live_jobs)
      VALUES ('live', 'elsewhere', 's3a://lake', 'live', 's3a://lake/live', 'table', '[]', 'admin', '1h', now() - interval '1 day',
              ARRAY(SELECT id FROM public.job WHERE engine = 'elsewhere')),
             ('new', 'local', 's3a://lake', 'new', 's3a://lake/new', 'view', '[]', 'admin', NULL, NULL, '{}');
      """;

  @TempDir static Path home;
  private static UpgradedService service;

  @BeforeAll
  static void upgrade() throws Exception {
    service = new UpgradedService(home, "postgres-1a30770.sql", LATER_STATE);
  }

  @AfterAll
  static void stop() throws Exception {
    service.close();
  }

  @Test
  void eachPairKeepsItsMethodAndHasAnExplicitDay() {
    assertThat(service.get("conversions/tables?sort=source").path("items").values())
        .extracting(
            pair -> pair.path("morTable").asString(),
            pair -> pair.path("method").asString(),
            pair -> pair.path("leftovers").size())
        .containsExactly(
            tuple("cdc_rewrite", "CDC", 0),
            tuple("mirror_vectors", "MIRROR", 0),
            tuple("register_rewrite", "REGISTER", 0));
    assertThat(
            service
                .get("conversions/tables?morTable=mirror_vectors")
                .at("/items/0/retain")
                .asString())
        .isEqualTo("24h");
  }

  @Test
  void pairsStoresAndSchedulesKeepTheirHealth() {
    assertThat(service.get("conversions/tables?sort=-health").path("items").values())
        .extracting(
            pair -> pair.path("morTable").asString(),
            pair -> pair.path("health").asString(),
            pair -> pair.path("failuresInARow").asInt(),
            pair -> pair.at("/lastError/code").asString(""))
        .containsExactly(
            tuple("mirror_vectors", "FAILING", 2, "BOOM"),
            tuple("cdc_rewrite", "STALE", 0, ""),
            tuple("register_rewrite", "OK", 0, ""));
    assertThat(service.get("oms/stores").findValuesAsString("health"))
        .containsExactly("OK", "OK", "PENDING");
    JsonNode schedule = service.get("schedules?catalog=lake&schema=sales").at("/items/0");
    assertThat(List.of("paused", "health", "webhookOn", "nextTickAt"))
        .map(field -> schedule.path(field).asString(""))
        .containsExactly("true", "OK", "JOB_END", "");
  }

  @Test
  void aStoredJobNamesOnlyTheOptionsThatWereNotDefaults() {
    assertThat(service.spec("queued", ConversionSpec.class).options())
        .isEqualTo(new SyncOptions(PairOptions.NONE, Method.REGISTER, false, false, false, false));
    assertThat(service.spec("failed", ConversionSpec.class).options())
        .isEqualTo(
            new SyncOptions(
                new PairOptions(
                    Method.MIRROR,
                    null,
                    null,
                    Duration.ofDays(7),
                    5,
                    true,
                    List.of(),
                    List.of(),
                    List.of(),
                    /* branch= */ null,
                    List.of(),
                    List.of()),
                Method.MIRROR,
                false,
                true,
                false,
                false));
    ConversionSpec dry = service.spec("dry", ConversionSpec.class);
    assertThat(dry.options().dryRun()).isTrue();
    assertThat(dry.syncs().get(0).options().primaryKey()).containsExactly("a\"],b", "id");
    assertThat(service.spec("queued-drop", DropSpec.class).onlyLeftovers()).isFalse();
  }

  @Test
  void aQueuedJobAndAScheduleBelongToTheTeamOfTheirScopes() {
    String team = Team.of(Scopes.parse(List.of("store:main", "lake.sales"))).key();

    assertThat(service.teams("job", "labels ->> 'run' = 'queued-drop'")).containsExactly(team);
    assertThat(service.teams("schedule", "true")).containsExactly(team);
    assertThat(service.teams("job", "scopes = '{}'")).containsExactly(Team.of(Scopes.ALL).key());
  }

  @Test
  void aQueuedJobIsFoundByItsKeyAndRunsWithItsSecret() {
    String request =
        """
        {"syncs": [{"catalog": "lake", "schema": "sales", "morTable": "register_rewrite"}],
         "labels": {"run": "queued"}, "conf": {"spark.hadoop.wxd.apikey": "made-up"}}
        """;

    String id = service.post("conversions", request, "before-the-upgrade").path("id").asString();
    JsonNode assignment = service.sync(id, "register_rewrite");

    assertThat(service.get("jobs?label=run=queued").path("items")).hasSize(1);
    assertThat(assignment.at("/conf/spark.hadoop.wxd.apikey").asString()).isEqualTo("made-up");
    assertThat(service.get("jobs/" + id).path("state").asString()).isEqualTo("SUCCEEDED");
  }

  @Test
  void resultsTheScheduleAndTheStoreAreShownToTheTokensThatReachedThem() {
    String failed = service.get("jobs?label=run=failed", SALES).at("/items/0/id").asString();

    assertThat(service.get("jobs/" + failed + "/results", SALES).findValuesAsString("status"))
        .containsExactlyInAnyOrder("UP_TO_DATE", "FAILED");
    assertThat(service.get("schedules/yearly", SALES).at("/conversion/retain").asString())
        .isEqualTo("7d");
    assertThat(
            service
                .get("conversions/tables?morTable=cdc_rewrite")
                .at("/items/0/freshness")
                .isString())
        .isTrue();
    assertThat(service.get("oms/stores", SALES).path("items")).isEmpty();
    assertThat(service.get("oms/stores/main/tables", DASHBOARD).at("/items/0/version").asInt())
        .isEqualTo(2);
  }
}
