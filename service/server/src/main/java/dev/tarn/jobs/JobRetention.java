package dev.tarn.jobs;

import dev.tarn.settings.Settings;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Deletes jobs that are too old or too many, with their attempts, results and logs. */
@Component
record JobRetention(JdbcClient jdbc, Settings settings) {
  /** Each batch is one transaction, and a job may have tens of thousands of log lines. */
  private static final int BATCH = 50;

  private static final int SUCCEEDED_PER_SCHEDULE = 1000;

  private static final String TOO_OLD =
      "SELECT id FROM job WHERE finished_at < now() - ? * interval '1 ms' ORDER BY finished_at";

  /** Only a schedule that has ended a job lately can have too many. */
  private static final String TOO_MANY =
      """
      SELECT id FROM job WHERE seq = ANY (ARRAY(
        SELECT surplus.seq
        FROM (SELECT DISTINCT schedule_id FROM job WHERE finished_at > now() - interval '1 minute') AS active,
             LATERAL (SELECT seq FROM job WHERE schedule_id = active.schedule_id AND state = 'SUCCEEDED'
                      ORDER BY seq DESC OFFSET ? LIMIT %d) AS surplus))
      """
          .formatted(BATCH);

  @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
  void sweep() {
    delete(TOO_OLD, settings.jobs().retention().toMillis());
    delete(TOO_MANY, SUCCEEDED_PER_SCHEDULE);
    // A team with no turn on record goes first, as it would after one that is this old.
    jdbc.sql("DELETE FROM team_turn WHERE taken_at < now() - interval '30 days'").update();
  }

  private void delete(String ids, long parameter) {
    int deleted;
    do {
      deleted =
          jdbc.sql(
                  "DELETE FROM job WHERE id = ANY (ARRAY("
                      + ids
                      + " LIMIT ? FOR UPDATE SKIP LOCKED))")
              .params(parameter, BATCH)
              .update();
    } while (deleted == BATCH && !Thread.currentThread().isInterrupted());
  }
}
