package dev.tarn.jobs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Sort;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.util.ClassUtils;

/** Lists a job's results. */
@Repository
class ResultList {
  static final String SORTS =
      "name, status (failures first), or a field that holds a number, such as durationMs; or several, with commas."
          + Sort.HOW;

  private static final String MATCHING =
      " FROM job_result WHERE job_id = :id AND status = coalesce(upper(:status), status) AND strpos(lower(key), lower(:name)) > 0 ";

  // Postgres refuses some JSON that a message can hold, so a number is cut from the text. Quotes
  // inside a message are escaped, and cannot match.
  private static final String NUMBER = "substring(body FROM '\"%s\":([-0-9.E]+)')::numeric";

  private static final String WORST_FIRST =
      "(CASE WHEN status = 'FAILED' THEN 0 WHEN status = 'BLOCKED' THEN 1 WHEN status = 'SKIPPED' THEN 3 ELSE 2 END, status)";

  private final JdbcClient jdbc;
  private final JobTypes types;

  ResultList(JdbcClient jdbc, JobTypes types) {
    this.jdbc = jdbc;
    this.types = types;
  }

  /** A result of any kind. {@link ResultSchemas} describes the kinds. */
  record JobResult(@JsonValue @JsonRawValue String body) {}

  record Filter(UUID jobId, @Nullable String status, @Nullable String name) {}

  Page<JobResult> byArrival(Filter filter, Paging paging) {
    List<Map.Entry<Long, JobResult>> rows =
        select("seq, body", filter, "AND seq > :after ORDER BY seq LIMIT :fetch")
            .param("after", requireNonNullElse(paging.after(), 0L))
            .param("fetch", paging.fetch())
            .query((row, i) -> Map.entry(row.getLong(1), new JobResult(row.getString(2))))
            .list();
    return paging.page(rows, Map.Entry::getKey).map(Map.Entry::getValue);
  }

  Page<JobResult> sorted(Filter filter, String sort, Paging paging) {
    Map<String, String> fields = fields();
    String order =
        Arrays.stream(sort.split(",", -1))
            .map(term -> Sort.sql(term, fields))
            .collect(Collectors.joining(", ", "ORDER BY ", ", key OFFSET :offset LIMIT :limit"));
    List<JobResult> part =
        select("body", filter, order)
            .param("offset", paging.offset())
            .param("limit", paging.limit())
            .query((row, i) -> new JobResult(row.getString(1)))
            .list();
    return paging.counted(part, select("count(*)", filter, "").query(Long.class).single());
  }

  private JdbcClient.StatementSpec select(String columns, Filter filter, String rest) {
    return jdbc.sql("SELECT " + columns + MATCHING + rest)
        .param("id", filter.jobId)
        .param("status", filter.status)
        .param("name", requireNonNullElse(filter.name, ""));
  }

  private Map<String, String> fields() {
    Map<String, String> fields = new HashMap<>(Map.of("name", "lower(key)", "status", WORST_FIRST));
    types.all().stream()
        .flatMap(type -> type.shape().resultKinds().values().stream())
        .flatMap(kind -> Arrays.stream(kind.getRecordComponents()))
        .filter(
            field ->
                Number.class.isAssignableFrom(
                    ClassUtils.resolvePrimitiveIfNecessary(field.getType())))
        .forEach(field -> fields.put(field.getName(), NUMBER.formatted(field.getName())));
    return fields;
  }
}
