package dev.tarn.jobs;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.security.Role;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Finds the {@link JobType} of a job, and parses its spec for it. */
@Component
public class JobTypes {
  private final List<JobType<?, ?>> all;
  private final Map<String, JobType<?, ?>> byName = new HashMap<>();
  private final JdbcClient jdbc;
  private final JsonMapper json;

  JobTypes(List<JobType<?, ?>> types, JdbcClient jdbc, JsonMapper json) {
    this.all = types.stream().sorted(Comparator.comparing(type -> type.shape().field())).toList();
    this.jdbc = jdbc;
    this.json = json;
    types.forEach(type -> type.shape().types().forEach(name -> byName.put(name, type)));
  }

  public List<JobType<?, ?>> all() {
    return all;
  }

  public Role role(Submission submission) {
    return of(submission, Scopes.ALL).role();
  }

  boolean isContinuous(UUID jobId) {
    return of(jobId).continuous();
  }

  /** A job that has no id yet. */
  Typed<?> of(Submission submission, Scopes scopes) {
    JobPayload work = submission.work();
    return typed(
        named(work.type()), new UUID(0, 0), submission.options().engine(), work.spec(), scopes);
  }

  Typed<?> of(UUID jobId) {
    return jdbc.sql("SELECT type, engine, spec, scopes FROM job WHERE id = ?")
        .param(jobId)
        .query(
            (RowMapper<Typed<?>>)
                (row, i) ->
                    typed(
                        named(row.getString("type")),
                        jobId,
                        row.getString("engine"),
                        row.getString("spec"),
                        Scopes.parse(JsonColumns.texts(row, "scopes"))))
        .single();
  }

  /** A job's results, as JSON text. */
  List<String> results(UUID jobId) {
    return jdbc.sql("SELECT body FROM job_result WHERE job_id = ? ORDER BY seq")
        .param(jobId)
        .query((row, i) -> row.getString(1))
        .list();
  }

  @EventListener
  void ended(JobEvents.Ended event) {
    of(event.job().id()).onEnd(event.job());
  }

  private JobType<?, ?> named(String name) {
    return requireNonNull(byName.get(name), name);
  }

  private <S extends Record> Typed<S> typed(
      JobType<?, S> type, UUID jobId, String engine, String spec, Scopes scopes) {
    return new Typed<>(
        type, new JobType.Run<>(jobId, engine, json.readValue(spec, type.shape().spec()), scopes));
  }

  /** A job with its descriptor. */
  record Typed<S extends Record>(JobType<?, S> type, JobType.Run<S> run) {
    Role role() {
      return type.role(run.spec());
    }

    void checkAgainstSchedules() {
      type.checkAgainstSchedules(run);
    }

    boolean continuous() {
      return type.continuous(run.spec());
    }

    Duration keepWarm() {
      return type.keepWarm(run.spec());
    }

    JobAccess reach() {
      return type.reach(run.engine(), run.spec());
    }

    JobPayload rerun(List<String> results, boolean complete) {
      return type.rerun(run, results, complete);
    }

    JobType.Run<S> atStart() {
      return type.atStart(run);
    }

    void onResults(List<String> results) {
      type.onResults(run, results);
    }

    void onFeed(List<String> items) {
      type.onFeed(run, items);
    }

    List<DriverProtocol.Result> missingResults(Job job, Supplier<List<String>> results) {
      return type.missingResults(run, job, results);
    }

    void onEnd(Job job) {
      type.onEnd(run, job);
    }
  }
}
