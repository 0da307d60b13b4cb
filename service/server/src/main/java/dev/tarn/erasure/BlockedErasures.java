package dev.tarn.erasure;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.jobs.JobType.Run;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the tables whose last erasure was blocked, until a later one gets through. */
@Repository
class BlockedErasures {
  private final JdbcClient jdbc;
  private final JsonMapper json;

  BlockedErasures(JdbcClient jdbc, JsonMapper json) {
    this.jdbc = jdbc;
    this.json = json;
  }

  /** A table that still holds removed values. */
  record BlockedErasure(
      String engine,
      @Schema(description = "Its full name.") String table,
      @Schema(description = "For a CoW table, the full name of its source.")
          @Nullable String source,
      List<ErasureResult.Blocker> blockers,
      @Schema(description = "The last erasure that was blocked.") UUID jobId,
      @Schema(description = "When the first of these erasures was blocked.") Instant since) {}

  /** Takes the verdict of a run that was no dry run. */
  void take(Run<ErasureSpec> run, TableName table, ErasureResult result) {
    boolean blocked = result.status() == ErasureResult.ErasureStatus.BLOCKED;
    if (blocked) {
      block(run, table, result);
    }
    if (blocked || result.status() == ErasureResult.ErasureStatus.ERASED || isGone(result)) {
      // A source's verdict also ends the rows of CoW tables that it no longer has.
      jdbc.sql(
              "DELETE FROM blocked_erasure WHERE engine = :engine AND (name = :name AND NOT :blocked OR source = :name AND job_id <> :job)")
          .param("engine", run.engine())
          .param("name", table.toString())
          .param("blocked", blocked)
          .param("job", run.jobId())
          .update();
    }
  }

  private static boolean isGone(ErasureResult result) {
    return "TABLE_NOT_FOUND".equals(result.errorCode())
        || "SCHEMA_NOT_FOUND".equals(result.errorCode());
  }

  private void block(Run<ErasureSpec> run, TableName table, ErasureResult result) {
    jdbc.sql(
            """
            INSERT INTO blocked_erasure (engine, name, source, own_schema, source_schema, job_id, result) VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (engine, name) DO UPDATE
            SET source = excluded.source, source_schema = excluded.source_schema, job_id = excluded.job_id, result = excluded.result
            """)
        .params(
            run.engine(),
            table.toString(),
            Objects.toString(result.source(), table.toString()),
            Scope.ofTable(table).name(),
            run.spec().sources().scope().name(),
            run.jobId(),
            json.writeValueAsString(result))
        .update();
  }

  /** A whole schema was erased, so a table that got no verdict is gone. */
  void clear(String engine, Scope schema) {
    jdbc.sql("DELETE FROM blocked_erasure WHERE engine = ? AND source_schema = ?")
        .params(engine, schema.name())
        .update();
  }

  private record Row(
      String engine,
      String name,
      String ownSchema,
      String sourceSchema,
      UUID jobId,
      Instant blockedAt,
      String result) {}

  /** The longest blocked first. */
  List<BlockedErasure> list(Caller caller) {
    return jdbc
        .sql("SELECT * FROM blocked_erasure ORDER BY blocked_at, name, engine")
        .query(Row.class)
        .list()
        .stream()
        .filter(row -> caller.reaches(reach(row)))
        .map(this::show)
        .toList();
  }

  private static List<Scope> reach(Row row) {
    return List.of(
        Scope.parse(row.ownSchema), Scope.parse(row.sourceSchema), Scope.ofEngine(row.engine));
  }

  private BlockedErasure show(Row row) {
    ErasureResult result = json.readValue(row.result, ErasureResult.class);
    return new BlockedErasure(
        row.engine, row.name, result.source(), result.blockers(), row.jobId, row.blockedAt);
  }
}
