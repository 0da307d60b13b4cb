package dev.tarn.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.api.Permission;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.input.Printable;
import dev.tarn.security.Caller;
import dev.tarn.security.Team;
import dev.tarn.settings.JobSettings;
import dev.tarn.settings.Settings;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Puts jobs into the queue. A job that is returned from here has been committed. */
@Service
public class Submissions {
  private static final Logger LOG = LoggerFactory.getLogger(Submissions.class);

  private final JdbcClient jdbc;
  private final JsonColumns columns;
  private final JobReader jobs;
  private final JobTypes types;
  private final Admission admission;
  private final JobAuthorizer authorizer;
  private final EndlessWaitCheck endless;
  private final JobSettings settings;
  private final ApplicationEventPublisher events;

  Submissions(
      JdbcClient jdbc,
      JsonColumns columns,
      JobReader jobs,
      JobTypes types,
      Admission admission,
      JobAuthorizer authorizer,
      EndlessWaitCheck endless,
      Settings settings,
      ApplicationEventPublisher events) {
    this.jdbc = jdbc;
    this.columns = columns;
    this.jobs = jobs;
    this.types = types;
    this.admission = admission;
    this.authorizer = authorizer;
    this.endless = endless;
    this.settings = settings.jobs();
    this.events = events;
  }

  /** The answer of every route that submits. */
  public static ResponseEntity<Job> accepted(Job job) {
    return ResponseEntity.accepted().location(URI.create("/api/v1/jobs/" + job.id())).body(job);
  }

  /**
   * Checks and submits a request, unless it repeats one under its idempotency key. That is asked
   * first, since the earlier job may have changed what the request means, as a drop does.
   *
   * @param input all of the request as it was written, or null if it could not be read. A hash of
   *     its JSON is stored, so a field that is added to a request must be left out of JSON while
   *     unset
   */
  @Transactional
  public Job submit(@Nullable Object input, Origin origin, Supplier<Submission> check) {
    if (origin.idempotencyKey() == null || input == null) {
      return enqueue(check.get(), origin, null);
    }
    String inputHash = columns.fingerprint(input);
    return earlier(origin, inputHash).orElseGet(() -> enqueue(check.get(), origin, inputHash));
  }

  @Transactional
  public Job submit(Submission submission, Origin origin) {
    return enqueue(submission, origin, null);
  }

  private Job enqueue(Submission submission, Origin origin, @Nullable String inputHash) {
    JobAccess reach = authorizer.require(submission, origin.caller());
    UUID id = UUID.randomUUID();
    boolean continuous = types.of(submission, origin.caller().scopes()).continuous();

    if (!insert(id, submission, continuous, reach, origin, inputHash)) {
      return earlier(origin, inputHash)
          .orElseThrow(
              () ->
                  ApiException.conflict(
                      "IDEMPOTENCY_KEY_REUSED",
                      "Cannot accept the job: its idempotency key was used for a different request"));
    }
    // After the insert, so that a repeated request finds its job even while the queue is full.
    requireRoom(origin.caller().team());
    if (origin.scheduleId() == null) {
      types.of(submission, origin.caller().scopes()).checkAgainstSchedules();
    }
    JobPayload work = submission.work();
    jdbc.sql(
            """
            INSERT INTO job_target (job_id, name, exclusive)
            SELECT :id, unnest(:exclusive::text[]), true UNION ALL SELECT :id, unnest(:shared::text[]), false
            """)
        .param("id", id)
        .param("exclusive", work.exclusive().toArray(String[]::new))
        .param("shared", work.shared().toArray(String[]::new))
        .update();
    endless.requireTurn(id, submission.options().engine(), continuous, origin.caller());
    events.publishEvent(new JobEvents.Queued(id));
    JobLogging.info(
        LOG, id, "Accepted a {} from {}", work.type(), Printable.line(origin.caller().name()));
    return jobs.get(id);
  }

  /** A full queue still takes a team's equal share, or one team could shut out the others. */
  private void requireRoom(Team team) {
    boolean full =
        jdbc.sql(
                """
                SELECT sum(jobs) > :max AND (sum(jobs) FILTER (WHERE team = :team) - 1) * count(*) >= :max
                FROM (SELECT team, count(*) AS jobs FROM job WHERE state = 'QUEUED' GROUP BY team) AS teams
                """)
            .param("max", settings.maxQueued())
            .param("team", team.key())
            .query(Boolean.class)
            .single();
    if (full) {
      throw new ApiException(
          HttpStatus.TOO_MANY_REQUESTS,
          "QUEUE_FULL",
          "Cannot accept the job: " + settings.maxQueued() + " are waiting (tarn.jobs.max-queued)");
    }
  }

  /** Submits what an ended job left undone, with that job's options. */
  @Transactional
  public Job rerun(UUID id, Caller caller, @Nullable String idempotencyKey) {
    jobs.requireReach(id, caller, "rerun");
    Submission again = again(jobs.get(id));
    Team owner =
        new Team(
            jdbc.sql("SELECT team FROM job WHERE id = ?").param(id).query(String.class).single());
    return submit(again, new Origin(caller.takingOverFrom(owner), idempotencyKey, id, null, null));
  }

  Permission canRerun(Job job, Caller caller) {
    return Permission.of(() -> authorizer.require(again(job), caller));
  }

  private Submission again(Job job) {
    UUID id = job.id();
    if (job.state() != JobState.FAILED && job.state() != JobState.CANCELLED) {
      throw ApiException.conflict(
          "NOTHING_TO_RERUN",
          "Cannot rerun job " + id + ": it is " + job.state() + ", not FAILED or CANCELLED");
    }
    List<String> results = types.results(id);
    boolean complete = Objects.equals(job.progress().total(), results.size());
    JobPayload work = types.of(id).rerun(results, complete);
    Submission again =
        jdbc.sql("SELECT * FROM job WHERE id = ?")
            .param(id)
            .query(
                (row, i) ->
                    new Submission(
                        work,
                        new JobOptions(
                            job.engine(),
                            columns.conf(row),
                            JsonColumns.millis(row, "timeout_ms"),
                            job.maxAttempts(),
                            JsonColumns.millis(row, "retry_delay_ms"),
                            job.priority(),
                            job.labels(),
                            columns.webhook(row))))
            .single();
    admission.recheck(again.options());
    return again;
  }

  private boolean insert(
      UUID id,
      Submission submission,
      boolean continuous,
      JobAccess reach,
      Origin origin,
      @Nullable String inputHash) {

    Scopes scopes = origin.caller().scopes();
    List<String> needs = reach.needs(scopes);
    JobOptions options = submission.options();
    return jdbc.sql(
                """
                INSERT INTO job (id, type, engine, spec, origin, shown_conf, sealed_conf, labels, priority,
                                 timeout_ms, max_attempts, retry_delay_ms, sealed_webhook, submitted_by,
                                 idempotency_key, rerun_of, schedule_id, input_hash, scopes, team, needs, terms, works_on, continuous)
                VALUES (:id, :type, :engine, :spec, :origin, :shownConf::jsonb, :conf, :labels::jsonb, :priority,
                        :timeout, :maxAttempts, :retryDelay, :webhook, :caller,
                        :key, :rerunOf, :schedule, :input, :scopes, :team, :needs, :terms, :worksOn, :continuous)
                ON CONFLICT (submitted_by, idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING
                """)
            .param("id", id)
            .param("type", submission.work().type())
            .param("engine", options.engine())
            .param("spec", submission.work().spec())
            .param("origin", origin.request())
            .param("shownConf", columns.write(Secrets.masked(options.conf())))
            .param("conf", columns.seal(options.conf()))
            .param("labels", columns.write(options.labels()))
            .param("priority", options.priority())
            .param("timeout", options.timeout() == null ? null : options.timeout().toMillis())
            .param("maxAttempts", options.maxAttempts())
            .param(
                "retryDelay",
                requireNonNullElse(options.retryDelay(), settings.retryDelay()).toMillis())
            .param("webhook", columns.seal(options.webhook()))
            .param("caller", origin.caller().name())
            .param("key", origin.idempotencyKey())
            .param("rerunOf", origin.rerunOf())
            .param("schedule", origin.scheduleId())
            .param("input", inputHash)
            .param("scopes", scopes.names().toArray(String[]::new))
            .param("team", origin.caller().team().key())
            .param("continuous", continuous)
            .param("needs", needs.toArray(String[]::new))
            .param("terms", JobAccess.terms(needs))
            .param("worksOn", reach.worksOn().toArray(String[]::new))
            .update()
        == 1;
  }

  /** The job that the same request made under this key. A rerun has no input but its job's id. */
  private Optional<Job> earlier(Origin origin, @Nullable String inputHash) {
    return jdbc.sql(
            "SELECT id FROM job WHERE submitted_by = :caller AND idempotency_key = :key AND (input_hash = :input OR rerun_of = :rerunOf)")
        .param("caller", origin.caller().name())
        .param("key", origin.idempotencyKey())
        .param("input", inputHash)
        .param("rerunOf", origin.rerunOf())
        .query(UUID.class)
        .optional()
        .map(id -> jobs.get(id, origin.caller()));
  }
}
