package dev.tarn.jobs;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.ScheduleBody.schedule;
import static dev.tarn.TestService.ADMIN;
import static dev.tarn.TestService.call;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.newName;
import static dev.tarn.TestService.newToken;
import static dev.tarn.TestService.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.ConversionBody;
import dev.tarn.TestService;
import dev.tarn.TestService.Answer;
import dev.tarn.contract.access.Scopes;
import dev.tarn.security.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** How the teams shop and billing share an engine, and what their queued jobs say. */
class TeamsTest {
  private final JdbcClient jdbc = TestService.bean(JdbcClient.class);
  private final String sales = newName();
  private final String bills = newName();
  private final String common = newName();
  private final String shop = newToken("operator", "lake." + sales, "lake." + common);
  private final String billing = newToken("operator", "lake." + bills, "lake." + common);
  private final List<String> submitted = new ArrayList<>();

  @AfterEach
  void freeTheEngines() {
    for (int i = submitted.size() - 1; i >= 0; i--) {
      cancel(submitted.get(i));
    }
  }

  @Test
  void teamsTakeTurnsOnOneSlotAndAPriorityCountsOnlyWithinItsTeam() {
    String shopToo = newToken("admin", "lake." + common, "lake." + sales);
    String holder = started(submit(shop, table(sales, "single")));
    String shopLow = submit(shop, table(sales, "single"));
    String shopHigh = submit(shopToo, table(sales, "single").priority(1000));
    String shopLast = submit(shopToo, table(sales, "single"));
    String billingFirst = submit(billing, table(bills, "single").priority(-1000));
    String billingSecond = submit(billing, table(bills, "single").priority(-1000));

    assertStartInOrder(holder, billingFirst, shopHigh, billingSecond, shopLow, shopLast);
  }

  @Test
  void thePriorityOfACallerWithNoScopesCountsAmongAllTeams() {
    String holder = started(submit(ADMIN, table(common, "single")));
    String behind = submit(ADMIN, table(common, "single").priority(-1));
    String plain = submit(ADMIN, table(common, "single"));
    String first = submit(shop, table(sales, "single").priority(1000));
    String second = submit(shop, table(sales, "single"));
    String third = submit(shop, table(sales, "single").priority(-1000));
    String before = submit(ADMIN, table(common, "single").priority(1));

    assertStartInOrder(holder, before, first, plain, second, third, behind);
  }

  @Test
  void aFreeSlotGoesToTheTeamThatRunsFewestNotCountingEndlessJobs() {
    String longRunning = started(submit(shop, table(sales, "double")));
    String holder = started(submit(billing, table(bills, "double")));
    String shopNext = submit(shop, table(sales, "double"));
    String billingNext = submit(billing, table(bills, "double"));
    submit(billing, table(bills, "double"));
    assertStartInOrder(holder, billingNext);

    jdbc.sql("UPDATE job SET continuous = true WHERE id = ?::uuid").param(longRunning).update();

    assertStartInOrder(billingNext, shopNext);
  }

  @Test
  void schedulesAndRerunsStayWithTheirTeam() {
    String narrow = "/api/v1/schedules/" + newName();
    var body = schedule("@yearly").runs(table(sales, "local"));
    assertThat(call("PUT", narrow, shop, body.scopes("lake." + sales)).status()).isEqualTo(200);
    assertThat(call("PUT", narrow, ADMIN, body.timeZone("Europe/Paris")).status()).isEqualTo(200);
    String ticked = TestService.tick(call("GET", narrow, shop, "").text("/name"));
    cancel(ticked);

    assertThat(Stream.of(ticked, rerun(ADMIN, ticked), rerun(shop, ticked)).map(this::teamOf))
        .containsOnly(teamOf(submit(shop, table(sales, "local"))));
    assertThat(teamOf(rerun(newToken("operator", "lake"), ticked)))
        .isEqualTo(Team.of(Scopes.parse(List.of("lake"))).key());
  }

  @Test
  void noPriorityOvertakesAnotherTeamsSchemaThatHasWaitedAMinute() {
    String holder = started(submit(billing, table(common, "idle")));
    String schema = overdue(submit(shop, conversion(common).engine("idle").priority(-1000)));
    String urgent = submit(billing, table(common, "idle").priority(1000));

    assertThat(waiting(billing, schema)).containsExactly("TARGET", holder);
    assertThat(waiting(billing, urgent)).containsExactly("TARGET", schema);
    assertStartInOrder(holder, schema, urgent);
  }

  @Test
  void aSchemaThatItsOwnTeamPutsBackHoldsUpNoOtherTeam() {
    String holder = started(submit(shop, table(sales, "single")));
    overdue(submit(shop, conversion(common).engine("single")));
    submit(shop, table(sales, "single").priority(1));
    String theirs = submit(billing, table(common, "single"));

    assertStartInOrder(holder, theirs);
  }

  @Test
  void aTeamThatFillsTheQueueIsRefusedAloneAndItsBacklogHidesNoOtherJob() {
    String model = submit(shop, table(sales, "local"));
    try {
      jdbc.sql(
              """
              WITH copies AS (
                INSERT INTO job (id, type, engine, spec, shown_conf, sealed_conf, labels, priority, max_attempts,
                                 retry_delay_ms, submitted_by, team, needs, run_after)
                SELECT gen_random_uuid(), type, 'crowded', spec, '{}', '', '{}', 0, 1, 0, '', team, needs, now() - interval '1 hour'
                FROM job, generate_series(1, 10000) WHERE id = :model::uuid RETURNING id)
              INSERT INTO job_target SELECT id, name, exclusive FROM copies, job_target WHERE job_id = :model::uuid
              """)
          .param("model", model)
          .update();
      jdbc.sql("UPDATE job_target SET held = true WHERE job_id = ?::uuid").param(model).update();

      Answer refused = call("POST", "/api/v1/conversions", shop, table(sales, "local"));
      String theirs = submit(billing, table(bills, "local"));
      jdbc.sql("UPDATE job SET engine = 'crowded' WHERE id = ?::uuid").param(theirs).update();

      assertThat(refused.text("/code")).isEqualTo("QUEUE_FULL");
      assertThat(TestService.bean(QueueOrder.class).next("crowded"))
          .contains(UUID.fromString(theirs));
      assertThat(waiting(billing, theirs)).containsExactly("ENGINE", "");
    } finally {
      jdbc.sql("DELETE FROM job WHERE engine = 'crowded' AND submitted_by = ''").update();
    }
  }

  @Test
  void aQueuedJobSaysWhatItWaitsForAndNamesOnlyJobsThatTheReaderMaySee() {
    String holder = started(submit(shop, table(sales, "single")));
    String later = submit(shop, table(sales, "single"));
    String next = submit(billing, table(bills, "single"));

    assertThat(waiting(ADMIN, next)).containsExactly("SLOT", holder);
    assertThat(waiting(ADMIN, later)).containsExactly("TURN", next);
    assertThat(waiting(billing, next)).containsExactly("SLOT", "");
    assertThat(waiting(shop, later)).containsExactly("TURN", "");
    assertThat(job(next + "?wait=1ms").text("/waitingFor/message"))
        .isEqualTo("It waits for a slot of the engine single, and is next.");
    assertThat(job(holder).json().get("waitingFor").isNull()).isTrue();
    assertThat(waiting(shop, submit(shop, table(sales, "local")))).containsExactly("ENGINE", "");

    jdbc.sql("UPDATE job SET attempt = 1, run_after = '2999-01-01Z' WHERE id = ?::uuid")
        .param(later)
        .update();
    assertThat(waiting(shop, later)).containsExactly("RETRY", "");
    assertThat(job(later).text("/waitingFor/message"))
        .isEqualTo("It waits until 2999-01-01T00:00:00Z for its next attempt.");
  }

  @Test
  void aJobNamesItsNewestRerunThatTheReaderMaySee() {
    String token = newToken("operator", "lake." + sales, "s3a://ops/results");
    String id = submit(token, ConversionBody.batchFile("s3a://ops/results/tables.json"));
    cancel(id);
    assertThat(job(id).json().get("retriedBy").isNull()).isTrue();

    String own = rerun(token, id);
    // A batch file's job shows anything in its submitter's scopes.
    String admins = rerun(ADMIN, id);

    assertThat(job(id).text("/retriedBy")).isEqualTo(admins);
    assertThat(call("GET", "/api/v1/jobs/" + id, token, "").text("/retriedBy")).isEqualTo(own);
  }

  /** Ends each job but the last, and expects its slot or target to go to the one after it. */
  private static void assertStartInOrder(String... jobs) {
    for (int i = 1; i < jobs.length; i++) {
      assertThat(job(jobs[i]).text("/state")).as("job %d", i).isEqualTo("QUEUED");
      cancel(jobs[i - 1]);
      started(jobs[i]);
    }
  }

  private static ConversionBody table(String schema, String engine) {
    return conversion(schema).table(newName()).engine(engine);
  }

  private String submit(String token, ConversionBody body) {
    return accepted(call("POST", "/api/v1/conversions", token, body));
  }

  private String rerun(String token, String id) {
    return accepted(call("POST", "/api/v1/jobs/" + id + "/rerun", token, ""));
  }

  private String accepted(Answer answer) {
    assertThat(answer.status()).as(answer.raw().body()).isEqualTo(202);
    submitted.add(answer.text("/id"));
    return answer.text("/id");
  }

  private static String started(String id) {
    await().until(() -> job(id).text("/state").equals("STARTING"));
    return id;
  }

  private static void cancel(String id) {
    assertThat(post("/api/v1/jobs/" + id + "/cancel", "").status()).isEqualTo(200);
  }

  private String overdue(String id) {
    jdbc.sql("UPDATE job SET run_after = now() - interval '2 minutes' WHERE id = ?::uuid")
        .param(id)
        .update();
    return id;
  }

  private String teamOf(String id) {
    return jdbc.sql("SELECT team FROM job WHERE id = ?::uuid")
        .param(id)
        .query(String.class)
        .single();
  }

  private static List<String> waiting(String token, String id) {
    Answer job = call("GET", "/api/v1/jobs/" + id, token, "");
    return List.of(job.text("/waitingFor/reason"), job.json().at("/waitingFor/jobId").asString(""));
  }
}
