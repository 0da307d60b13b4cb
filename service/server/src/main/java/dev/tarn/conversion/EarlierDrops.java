package dev.tarn.conversion;

import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.jobs.JobType;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Tells the repeat of a drop from the drop of a mistyped name. Neither may find anything. */
@Component
record EarlierDrops(JdbcClient jdbc) {

  /** Whether the last drop of this name that a driver began may have removed it all, and failed. */
  boolean lastWasCutShort(JobType.Run<DropSpec> run) {
    return jdbc.sql(
            """
            SELECT state <> 'SUCCEEDED' AND NOT EXISTS (
              SELECT FROM job_result WHERE job_id = job.id
                AND body::json ->> 'errorCode' IN ('TABLE_NOT_FOUND', 'SCHEMA_NOT_FOUND', 'CATALOG_NOT_FOUND'))
            FROM job
            WHERE type = :type AND engine = :engine AND works_on = ARRAY[:table::text] AND finished_at IS NOT NULL
              AND EXISTS (SELECT FROM attempt WHERE job_id = job.id AND last_report > 0)
            ORDER BY seq DESC LIMIT 1
            """)
        .param("type", DropSpec.TYPE)
        .param("engine", run.engine())
        .param("table", run.spec().cowTable().toString())
        .query(Boolean.class)
        .optional()
        .orElse(false);
  }
}
