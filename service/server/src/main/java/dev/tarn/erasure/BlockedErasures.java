package dev.tarn.erasure;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.jobs.JobType.Run;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.media.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
      @Schema(description = "Empty for a caller who may not read the job.")
          List<ErasureResult.Blocker> blockers,
      @Schema(description = "The last erasure that was blocked, if the caller may read it.")
          @Nullable UUID jobId,
      @Schema(description = "When the first of these erasures was blocked.") Instant since) {}

  /** Takes the verdict of a run that was no dry run. */
  void take(Run<ErasureSpec> run, TableName table, ErasureResult result) {
    if (result.status() == ErasureResult.ErasureStatus.BLOCKED) {
      block(run, table, result);
    } else if (result.status() == ErasureResult.ErasureStatus.ERASED || isGone(result)) {
      jdbc.sql("DELETE FROM blocked_erasure WHERE engine = ? AND name = ?")
          .params(run.engine(), table.toString())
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
            INSERT INTO blocked_erasure (engine, name, source, own_schema, source_schema, job_id, job_scopes, result) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (engine, name) DO UPDATE
            SET source = excluded.source, source_schema = excluded.source_schema, job_id = excluded.job_id,
                job_scopes = excluded.job_scopes, result = excluded.result
            """)
        .params(
            run.engine(),
            table.toString(),
            Objects.toString(result.source(), table.toString()),
            Scope.ofTable(table).name(),
            run.spec().sources().scope().name(),
            run.jobId(),
            run.scopes().names().toArray(String[]::new),
            json.writeValueAsString(result))
        .update();
  }

  /** Every table of these sources was erased, so one that got no verdict is gone. */
  void clear(String engine, TableSelection sources) {
    String source = sources.table() == null ? null : sources.nameOf(sources.table()).toString();
    jdbc.sql(
            "DELETE FROM blocked_erasure WHERE engine = ? AND source_schema = ? AND source = coalesce(?, source)")
        .params(engine, sources.scope().name())
        .param(source)
        .update();
  }

  /** The longest blocked first. */
  List<BlockedErasure> list(Caller caller) {
    return jdbc
        .sql("SELECT * FROM blocked_erasure ORDER BY blocked_at, name, engine")
        .query((row, i) -> shownTo(caller, row))
        .list()
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<BlockedErasure> shownTo(Caller caller, ResultSet row) throws SQLException {
    String engine = row.getString("engine");
    List<Scope> schemas =
        List.of(
            Scope.parse(row.getString("own_schema")),
            Scope.parse(row.getString("source_schema")),
            Scope.ofEngine(engine));
    if (!caller.reaches(schemas)) {
      return Optional.empty();
    }
    ErasureResult result = json.readValue(row.getString("result"), ErasureResult.class);
    // A blocker can name any table that the job reached.
    Scopes ofJob = Scopes.parse(List.of((String[]) row.getArray("job_scopes").getArray()));
    boolean readsJob = caller.reaches(ofJob.reach());
    return Optional.of(
        new BlockedErasure(
            engine,
            row.getString("name"),
            result.source(),
            readsJob ? result.blockers() : List.of(),
            readsJob ? row.getObject("job_id", UUID.class) : null,
            row.getTimestamp("blocked_at").toInstant()));
  }
}
