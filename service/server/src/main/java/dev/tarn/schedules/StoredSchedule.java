package dev.tarn.schedules;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.driver.JobError;
import dev.tarn.health.HealthState;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobAuthorizer;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.Submission;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import dev.tarn.security.Team;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A schedule as it was declared, and how its ticks and jobs went. */
@Entity
@Table(name = "schedule")
class StoredSchedule {
  private static final Duration AFTER_A_REFUSAL = Duration.ofSeconds(30);

  @Id UUID id;
  String name;
  Timing timing;
  boolean paused;
  String sealedJob;
  boolean adminOnly;
  List<String> scopes;

  /** That of its author, whose scopes may be wider than its own. */
  String team;

  @Enumerated(EnumType.STRING)
  WebhookOn webhookOn = WebhookOn.JOB_END;

  Instant createdAt;
  String updatedBy;
  Instant updatedAt;

  /** When it was last declared. Pausing and resuming move only updatedAt. */
  Instant definedAt;

  /** False for one that an earlier release stored, until {@link ScheduleBackfill} has read it. */
  boolean described;

  /** The longest time between two ticks. */
  @Nullable Long intervalMs;

  // Its job, as it was last checked. They are unknown if an earlier release stored a job that this
  // one refuses.
  @Nullable List<String> needs;
  @Nullable List<String> worksOn;
  @Nullable String type;
  @Nullable String engine;
  @Nullable String spec;

  /** What lists find it by. */
  List<String> terms = List.of();

  /** With the trigger COMMIT, no job is submitted before it. */
  Instant nextTickAt;

  @Nullable Instant lastTickAt;
  @Nullable UUID lastJobId;
  @Nullable String lastError;
  long skippedTicks;
  @Nullable Instant lastSucceededAt;

  // With the trigger COMMIT: which watcher serves it, and what that last said of it.
  @Nullable String watchKey;
  boolean watching;
  @Nullable String watchProblem;

  // The jobs and ticks that failed since the last good job, and the reason for the last of them.
  int failures;
  @Nullable String failure;

  /** The health that its webhook last heard of, if that is told of changes. */
  @Enumerated(EnumType.STRING)
  HealthState announcedHealth = HealthState.OK;

  protected StoredSchedule() {}

  /** Whom its jobs are submitted as. */
  Caller submitter() {
    return new Caller(
        "schedule:" + name,
        adminOnly ? Role.ADMIN : Role.OPERATOR,
        Scopes.parse(scopes),
        new Team(team));
  }

  /** A webhook that is told of changes in health is not told of each job. */
  JobOptions optionsOf(Submission job) {
    return webhookOn == WebhookOn.HEALTH_CHANGE ? job.options().withoutWebhook() : job.options();
  }

  /** The scopes that a caller needs to see or change it. */
  List<Scope> subjects() {
    return JobAccess.scopes(needs, engine);
  }

  /** Where its jobs may change tables. Often only their driver can tell whether they do. */
  Scopes mayChange() {
    return Scopes.needed(subjects(), subjects()).within(Scopes.parse(scopes));
  }

  /** Notes what its job is, as checked now. */
  void describe(Submission submission, JobAuthorizer authorizer) {
    JobAccess access = authorizer.require(submission, submitter());
    needs = access.needs(Scopes.parse(scopes));
    worksOn = access.worksOn();
    type = submission.work().type();
    engine = submission.options().engine();
    spec = submission.work().spec();
    updateTerms();
  }

  void updateTerms() {
    terms = subjects().stream().flatMap(scope -> scope.terms().stream()).distinct().toList();
  }

  Optional<ScheduledSpec> scheduledSpec() {
    return Optional.ofNullable(spec)
        .map(
            text ->
                new ScheduledSpec(
                    id,
                    requireNonNull(type),
                    requireNonNull(engine),
                    text,
                    Scopes.parse(scopes),
                    updatedAt));
  }

  /** Takes a good job, or a good round of a continuous one. */
  void succeeded(Instant at) {
    lastSucceededAt = at;
    clearFailures();
  }

  void clearFailures() {
    failures = 0;
    failure = null;
  }

  void jobFailed(Job job, JobError error) {
    if (timing.followsCommits() && job.progress().failed() > 0) {
      // Its pairs have the failure, for as long as it lasts.
      return;
    }
    // After a change, the job may have worked on tables that the schedule's readers must not see.
    fail(
        "Its last job failed: "
            + (definedAt.isAfter(job.createdAt()) ? error.code() : error.message()));
  }

  void tickRefused(String reason) {
    if (timing.followsCommits()) {
      nextTickAt = nextTickAt.plus(AFTER_A_REFUSAL);
    }
    lastError = reason;
    fail("Its last tick was refused: " + reason);
  }

  private void fail(String reason) {
    failures++;
    failure = reason;
  }

  /** Spends the tick that is due. */
  void tick(Instant now) {
    lastTickAt = timing.followsCommits() ? now : nextTickAt;
    nextTickAt = timing.nextAfter(now);
  }

  /** A new watcher may meet the same problem, so it stays until that has seen all the tables. */
  void watched(boolean sawAll, @Nullable String problem) {
    watching = sawAll;
    watchProblem = problem == null && !sawAll ? watchProblem : problem;
  }

  /** The loss of a watcher that was doing well is no failure: the next takes over. */
  void watcherLost(String reason) {
    watched(false, watching ? null : "Its watcher failed: " + reason);
  }
}
