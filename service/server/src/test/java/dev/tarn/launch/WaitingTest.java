package dev.tarn.launch;

import static dev.tarn.TestService.conversion;
import static dev.tarn.TestService.job;
import static dev.tarn.TestService.post;
import static dev.tarn.TestService.submit;
import static dev.tarn.launch.PlayedDriver.SUCCESS;
import static dev.tarn.launch.PlayedDriver.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.TestService;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** No job waits for ever, and none loses its settings on the way. */
class WaitingTest {
  private static final String IDLE = "'engine': 'idle'";

  private final JdbcClient jdbc = TestService.bean(JdbcClient.class);

  @Test
  void aDriverThatNeverCallsBackIsKilledAtItsStartDeadline() {
    String id = submit(conversion("silent", "t", IDLE + ", 'maxAttempts': 1"));
    PlayedDriver silent = PlayedDriver.launched(id, 1);

    await()
        .until(
            () ->
                jdbc.sql(
                            "UPDATE attempt SET deadline = now() WHERE job_id = ?::uuid AND finished_at IS NULL")
                        .param(id)
                        .update()
                    == 0);

    assertThat(job(id).text("/error/code")).isEqualTo("START_TIMEOUT");
    await().until(() -> !silent.process().isAlive());
  }

  @Test
  void aSchemaThatHasWaitedAMinuteIsNotPassedByItsTables() {
    PlayedDriver first = running(submit(conversion("starved", "a", IDLE)), 1);
    String schema = submit("{'syncs': [{'catalog': 'lake', 'schema': 'starved'}], " + IDLE + "}");
    jdbc.sql("UPDATE job SET run_after = now() - interval '2 minutes' WHERE id = ?::uuid")
        .param(schema)
        .update();
    String later = submit(conversion("starved", "b", IDLE));
    running(submit(conversion("unrelated", "b", IDLE)), 1).report(1, SUCCESS);
    assertThat(job(later).text("/state")).isEqualTo("QUEUED");

    first.report(1, SUCCESS);
    running(schema, 1).report(1, SUCCESS);
    running(later, 1).report(1, SUCCESS);
  }

  @Test
  void theRerunOfASchemaKeepsItsTablesOwnEntries() {
    String id =
        submit(
            "{'syncs': [{'catalog': 'lake', 'schema': 'keys'}, {'catalog': 'lake', 'schema': 'keys', 'morTable': 'good', 'primaryKey': ['own_key']}], 'method': 'CDC', "
                + IDLE
                + "}");
    running(id, 1)
        .report(
            1,
            PlayedDriver.results("keys", "good=SYNCED", "bad=FAILED"),
            PlayedDriver.failure(false));

    PlayedDriver rerun = running(post("/api/v1/jobs/" + id + "/rerun", "").text("/id"), 1);

    assertThat(rerun.next().text("/assignment/spec")).contains("own_key");
    rerun.report(1, SUCCESS);
  }
}
