package dev.tarn.schedules;

import dev.tarn.api.ApiException;
import dev.tarn.contract.access.Scopes;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAuthorizer;
import dev.tarn.jobs.OpenJobs;
import dev.tarn.jobs.Origin;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submissions;
import dev.tarn.security.Caller;
import dev.tarn.security.Team;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Submits a schedule's job between its ticks, because a caller asks for it. */
@Component
class ExtraRuns {
  private final Schedules schedules;
  private final ScheduledJobs scheduled;
  private final JobAuthorizer authorizer;
  private final Submissions submissions;
  private final OpenJobs open;

  ExtraRuns(
      Schedules schedules,
      ScheduledJobs scheduled,
      JobAuthorizer authorizer,
      Submissions submissions,
      OpenJobs open) {
    this.schedules = schedules;
    this.scheduled = scheduled;
    this.authorizer = authorizer;
    this.submissions = submissions;
    this.open = open;
  }

  /** The lock keeps a tick out, since a schedule's health goes by one job at a time. */
  @Transactional
  Job submit(String key, Caller caller, @Nullable String idempotencyKey) {
    StoredSchedule schedule = schedules.locked(key).orElseThrow(() -> Schedules.missing(key));
    caller.require(schedule.subjects(), "run the schedule " + key);
    // With an admin's own scopes, a team's batch file could reach every table.
    Scopes shared = Scopes.parse(schedule.scopes).within(caller.scopes());
    Team team = caller.takingOverFrom(new Team(schedule.team)).team();
    Job job =
        submissions.submit(
            List.of("schedule", schedule.id),
            new Origin(
                new Caller(caller.name(), caller.role(), shared, team),
                idempotencyKey,
                null,
                schedule.id,
                null),
            () -> checked(schedule, caller));
    // The repeat of a request may find a job of long ago.
    if (job.finishedAt() == null) {
      schedule.lastJobId = job.id();
    }
    return job;
  }

  private Submission checked(StoredSchedule schedule, Caller caller) {
    Submission job = scheduled.recheck(schedule);
    // So that a refusal names the scopes that the caller has.
    authorizer.require(job, caller);
    if (open.anyOf(schedule.id)) {
      throw ApiException.conflict(
          "ALREADY_RUNNING",
          "Cannot run the schedule %s now: one of its jobs has not ended. Wait for that, or cancel it."
              .formatted(schedule.name));
    }
    return new Submission(job.work(), schedule.optionsOf(job));
  }
}
