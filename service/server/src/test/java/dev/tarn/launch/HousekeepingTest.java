package dev.tarn.launch;

import static dev.tarn.ConversionBody.conversion;
import static dev.tarn.TestService.get;
import static dev.tarn.TestService.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class HousekeepingTest {
  private final String schema = "s" + UUID.randomUUID().toString().substring(0, 8);

  private PlayedDriver finishedJob() {
    PlayedDriver driver =
        PlayedDriver.running(submit(conversion(schema).table("t").engine("idle")), 1);
    driver.report(1).results(schema, "t=SYNCED").log("line").success();
    return driver;
  }

  @Test
  void metricsShowTheQueueOutcomesAndFreshness() {
    submit(conversion(schema).table("waits"));
    finishedJob();

    assertThat(get("/actuator/prometheus").raw().body())
        .containsPattern("tarn_queue_depth\\{engine=\"local\"} [1-9]")
        .contains(
            "tarn_queue_depth{engine=\"broken\"} 0",
            "tarn_queue_oldest_seconds{engine=\"local\"}",
            "tarn_jobs_running{engine=\"idle\"}")
        .containsPattern("tarn_queue_wait_seconds_count\\{engine=\"idle\"} [1-9]")
        .containsPattern(
            "tarn_jobs_ended_total\\{engine=\"idle\",state=\"SUCCEEDED\",type=\"CONVERSION\"} [1-9]")
        .contains("tarn_job_duration_seconds_bucket{engine=\"idle\",state=\"SUCCEEDED\"")
        .containsPattern(
            "tarn_table_sync_age_seconds\\{.*mor_table=\"t\",schema=\"" + schema + "\"} \\d");
  }

  @Test
  void aScheduleKeepsItsLastThousandSucceededJobsAndItsFailedOnes() {
    JdbcClient jdbc = TestService.bean(JdbcClient.class);
    UUID schedule = UUID.randomUUID();
    jdbc.sql(
            """
            INSERT INTO job (id, schedule_id, state, priority, finished_at, type, engine, spec, shown_conf, sealed_conf, labels,
                             max_attempts, retry_delay_ms, submitted_by, needs, works_on, terms)
            SELECT gen_random_uuid(), ?, CASE WHEN number <= 3 THEN 'FAILED' ELSE 'SUCCEEDED' END, number, now(), type, engine, spec,
                   shown_conf, sealed_conf, labels, max_attempts, retry_delay_ms, submitted_by, needs, works_on, terms
            FROM job, generate_series(1, 1123) AS number WHERE id = ?::uuid ORDER BY number
            """)
        .params(schedule, finishedJob().jobId())
        .update();

    List<Integer> kept =
        await()
            .until(
                () ->
                    jdbc.sql("SELECT priority FROM job WHERE schedule_id = ? ORDER BY 1")
                        .param(schedule)
                        .query(Integer.class)
                        .list(),
                numbers -> numbers.size() <= 1003);

    assertThat(kept).hasSize(1003).startsWith(1, 2, 3, 124).endsWith(1123);
    jdbc.sql("DELETE FROM job WHERE schedule_id = ?").param(schedule).update();
  }

  @Test
  void retentionTakesOldJobsAndWorkFoldersButNoPairAndNoWaitingJob() throws IOException {
    JdbcClient jdbc = TestService.bean(JdbcClient.class);
    String waiting = submit(conversion(schema).table("waits"));
    String recent = finishedJob().jobId();
    PlayedDriver old = finishedJob();
    UUID driver =
        jdbc.sql("SELECT driver_id FROM attempt WHERE job_id = ?::uuid")
            .param(old.jobId())
            .query(UUID.class)
            .single();
    old.process().destroyForcibly();
    await()
        .until(
            () ->
                jdbc.sql("UPDATE driver SET changed_at = '2020-01-01' WHERE id = ? AND pid IS NULL")
                        .param(driver)
                        .update()
                    == 1);
    Path folder =
        Files.setLastModifiedTime(
            TestService.home().resolve("work/" + driver), FileTime.fromMillis(0));

    jdbc.sql("UPDATE job SET created_at = '2020-01-01' WHERE id = ?::uuid").param(waiting).update();
    jdbc.sql("UPDATE job SET finished_at = now() - interval '31 days' WHERE id = ?::uuid")
        .param(old.jobId())
        .update();
    TestService.bean(DriverRetention.class).sweep();

    await().until(() -> TestService.job(old.jobId()).status() == 404);
    assertThat(
            jdbc.sql("SELECT count(*) FROM job_log WHERE job_id = ?::uuid")
                .param(old.jobId())
                .query(Long.class)
                .single())
        .isZero();
    assertThat(folder).doesNotExist();
    assertThat(folder.getParent()).isNotEmptyDirectory();
    assertThat(Stream.of(waiting, recent).map(id -> TestService.job(id).status()))
        .containsOnly(200);
    assertThat(get("/api/v1/conversions/tables?schema=" + schema).json().get("items")).hasSize(1);
  }
}
