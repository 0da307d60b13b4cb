package dev.tarn.jobs;

import static dev.tarn.jobs.JsonColumns.instant;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.input.Durations;
import dev.tarn.security.Caller;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** Reads jobs. */
@Repository
public class JobReader {
  // One statement, so that a job and its attempts come from one moment.
  private static final String SELECT =
      """
      SELECT id, seq, type, state, engine, total, counts, error, warnings, labels, shown_conf, priority,
             timeout_ms, max_attempts, submitted_by, cancelled_by, rerun_of, schedule_id, created_at,
             started_at, finished_at, coalesce(works_on[1 : 100], '{}') AS works_on,
             CASE WHEN state = 'QUEUED' AND attempt > 0 THEN run_after END AS next_attempt_at,
             (SELECT coalesce(json_agg(json_build_object(
                         'number', a.number, 'state', a.state, 'sparkApplicationId', a.spark_application_id,
                         'clusterId', d.cluster_id, 'clusterStatus', d.cluster_status,
                         'error', a.error, 'startedAt', a.started_at, 'finishedAt', a.finished_at)
                     ORDER BY a.number), '[]')
              FROM attempt a LEFT JOIN driver d ON d.id = a.driver_id WHERE a.job_id = job.id) AS attempts
      FROM job
      """;

  /** Takes the keys of a reader's scopes. A job whose needs are unknown needs everything. */
  static final String WITHIN_SCOPES =
      "NOT EXISTS (SELECT FROM unnest(coalesce(needs, ARRAY[''])) AS need WHERE NOT need ^@ ANY (?::text[]))";

  private final JdbcClient jdbc;
  private final JsonColumns columns;
  private final JsonMapper json;

  JobReader(JdbcClient jdbc, JsonColumns columns, JsonMapper json) {
    this.jdbc = jdbc;
    this.columns = columns;
    this.json = json;
  }

  public Job get(UUID id) {
    return find(id).orElseThrow(() -> ApiException.notFound("job", id));
  }

  /** Refuses the action on a job unless the caller's scopes cover all that the job works on. */
  public void requireReach(UUID id, Caller caller, String action) {
    if (!caller.scopes().unlimited()) {
      caller.require(
          needs(id).orElseThrow(() -> ApiException.notFound("job", id)), action + " job " + id);
    }
  }

  boolean isVisible(UUID id, Caller caller) {
    return needs(id).filter(caller::reaches).isPresent();
  }

  private Optional<List<Scope>> needs(UUID id) {
    return jdbc.sql("SELECT engine, coalesce(needs, ARRAY['']) AS needs FROM job WHERE id = ?")
        .param(id)
        .query(
            (row, i) -> JobAccess.scopes(JsonColumns.texts(row, "needs"), row.getString("engine")))
        .optional();
  }

  /** The newest of the job's reruns that the caller may see. */
  @Nullable UUID newestRerun(Job job, Caller caller) {
    if (job.state() != JobState.FAILED && job.state() != JobState.CANCELLED) {
      return null;
    }
    return jdbc
        .sql("SELECT id FROM job WHERE rerun_of = ? ORDER BY seq DESC")
        .param(job.id())
        .query((row, i) -> row.getObject(1, UUID.class))
        .list()
        .stream()
        .filter(rerun -> isVisible(rerun, caller))
        .findFirst()
        .orElse(null);
  }

  /** The job, if the caller may see it. */
  public Job get(UUID id, Caller caller) {
    requireReach(id, caller, "read");
    return get(id);
  }

  /** The request that a compatibility route stored with the job. */
  public Optional<String> origin(UUID id) {
    return jdbc.sql("SELECT origin FROM job WHERE id = ? AND origin IS NOT NULL")
        .param(id)
        .query(String.class)
        .optional();
  }

  /** Newest first. */
  public Page<Job> list(JobFilter filter, Paging paging) {
    Map<String, Object> conditions = new LinkedHashMap<>();
    BiConsumer<String, @Nullable Object> where =
        (condition, value) -> conditions.compute(condition, (key, old) -> value);
    if (filter.states().size() == 1) {
      // Only an equality lets the index give the order.
      where.accept("state = ?", filter.states().get(0).name());
    } else if (!filter.states().isEmpty()) {
      where.accept(
          "state = ANY (?)", filter.states().stream().map(JobState::name).toArray(String[]::new));
    }
    where.accept("type = ?", filter.type());
    where.accept("engine = ?", filter.engine());
    where.accept("submitted_by = ?", filter.submittedBy());
    where.accept("schedule_id = ?", filter.scheduleId());
    where.accept("(schedule_id IS NOT NULL) = ?", filter.scheduled());
    where.accept(
        "labels @> ?::jsonb", filter.labels().isEmpty() ? null : columns.write(filter.labels()));
    where.accept(
        "created_at >= ?", filter.from() == null ? null : filter.from().atOffset(ZoneOffset.UTC));
    where.accept(
        "created_at < ?", filter.to() == null ? null : filter.to().atOffset(ZoneOffset.UTC));
    where.accept("(origin IS NOT NULL) = ?", filter.withOrigin() ? true : null);
    where.accept("terms @> ARRAY[?::text]", filter.subject().term());
    where.accept(
        "EXISTS (SELECT FROM unnest(works_on) AS name WHERE strpos(lower(name), lower(?)) > 0)",
        filter.subject().name());
    Scope store = filter.subject().storeScope();
    if (store != null) {
      // The first condition is redundant, but lets Postgres use an index.
      where.accept("terms @> ?::text[]", new String[] {store.key()});
      where.accept("? = ANY (works_on)", store.name());
    }
    if (!filter.reader().coversAnyEngine()) {
      where.accept(
          "'engine:' || engine = ANY (?::text[])",
          filter.reader().engines().stream().map(Scope::name).toArray(String[]::new));
    }
    if (!filter.reader().covers(Scope.EVERYTHING)) {
      String[] held = filter.reader().keys().toArray(String[]::new);
      // The first condition is redundant, but lets Postgres use an index.
      where.accept("terms && ?::text[]", held);
      where.accept(WITHIN_SCOPES, held);
    }
    where.accept("seq < ?", requireNonNullElse(paging.after(), Long.MAX_VALUE));
    List<Map.Entry<Long, Job>> rows =
        jdbc.sql(
                SELECT
                    + "WHERE "
                    + String.join(" AND ", conditions.keySet())
                    + " ORDER BY seq DESC LIMIT "
                    + paging.fetch())
            .params(new ArrayList<>(conditions.values()))
            .query((row, i) -> Map.entry(row.getLong("seq"), job(row)))
            .list();
    return paging.page(rows, Map.Entry::getKey).map(Map.Entry::getValue);
  }

  /** Those of the given jobs that have ended. */
  List<Job> ended(Collection<UUID> ids) {
    return jdbc.sql(SELECT + "WHERE id = ANY (:ids) AND finished_at IS NOT NULL")
        .param("ids", ids.toArray(UUID[]::new))
        .query((row, i) -> job(row))
        .list();
  }

  private Job job(ResultSet row) throws SQLException {
    Map<String, Integer> counts = columns.counts(row);
    Duration timeout = JsonColumns.millis(row, "timeout_ms");
    return new Job(
        row.getObject("id", UUID.class),
        row.getString("type"),
        JobState.valueOf(row.getString("state")),
        row.getString("engine"),
        JsonColumns.texts(row, "works_on"),
        new Job.Progress(
            counts.values().stream().mapToInt(Integer::intValue).sum(),
            row.getObject("total", Integer.class),
            counts),
        List.of(json.readValue(row.getString("attempts"), Job.Attempt[].class)),
        columns.error(row),
        JsonColumns.texts(row, "warnings"),
        columns.strings(row, "labels"),
        columns.strings(row, "shown_conf"),
        row.getInt("priority"),
        timeout == null ? null : Durations.format(timeout),
        row.getInt("max_attempts"),
        row.getString("submitted_by"),
        row.getString("cancelled_by"),
        row.getObject("rerun_of", UUID.class),
        row.getObject("schedule_id", UUID.class),
        requireNonNull(instant(row, "created_at")),
        instant(row, "started_at"),
        instant(row, "finished_at"),
        instant(row, "next_attempt_at"),
        null,
        null);
  }

  /** The job, unless it has been deleted. */
  public Optional<Job> find(UUID id) {
    return jdbc.sql(SELECT + "WHERE id = ?").param(id).query((row, i) -> job(row)).optional();
  }
}
