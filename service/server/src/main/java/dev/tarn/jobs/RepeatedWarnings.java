package dev.tarn.jobs;

import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Lets a warning be given when it first applies. A driver cannot know what earlier jobs said, so an
 * ending job's warnings move to its log if the same work of the same submitter had them the time
 * before.
 */
@Component
record RepeatedWarnings(JdbcClient jdbc, JobLog log) {
  // Somebody who submits a job that finds nothing to work on is always told why. A job that failed
  // with no warning may not have got far enough to give one.
  private static final String MOVE =
      """
      WITH last AS (
        SELECT earlier.warnings || earlier.repeated_warnings AS given
        FROM job, LATERAL (
          SELECT warnings, repeated_warnings FROM job same
          WHERE md5(same.spec) = md5(job.spec) AND same.seq < job.seq AND same.finished_at IS NOT NULL
            AND (same.type, same.engine, same.submitted_by) = (job.type, job.engine, job.submitted_by)
            AND (same.state = 'SUCCEEDED' OR same.warnings || same.repeated_warnings <> '{}')
          ORDER BY same.seq DESC LIMIT 1) AS earlier
        WHERE job.id = :id AND job.warnings <> '{}' AND (job.schedule_id IS NOT NULL OR job.counts <> '{}'))
      UPDATE job SET warnings = ARRAY(SELECT own FROM unnest(warnings) AS own WHERE own <> ALL (given)),
                     repeated_warnings = ARRAY(SELECT own FROM unnest(warnings) AS own WHERE own = ANY (given))
      FROM last WHERE id = :id RETURNING repeated_warnings
      """;

  void moveToLog(UUID jobId) {
    List<String> repeated =
        jdbc.sql(MOVE)
            .param("id", jobId)
            .query((row, i) -> JsonColumns.texts(row, "repeated_warnings"))
            .optional()
            .orElse(List.of());
    log.append(jobId, repeated.stream().map(warning -> "WARN As before: " + warning).toList());
  }
}
