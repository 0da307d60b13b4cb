package dev.tarn.schedules;

import dev.tarn.contract.access.Scopes;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAuthorizer;
import dev.tarn.jobs.Origin;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submissions;
import dev.tarn.security.Caller;
import dev.tarn.security.Team;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Submits a schedule's job between its ticks, because a caller asks for it. */
@Component
record ExtraRuns(ScheduledJobs scheduled, JobAuthorizer authorizer, Submissions submissions) {

  Job submit(StoredSchedule schedule, Caller caller, @Nullable String idempotencyKey) {
    // With an admin's own scopes, a team's batch file could reach every table.
    Scopes shared = Scopes.parse(schedule.scopes).within(caller.scopes());
    Caller limited =
        new Caller(
            caller.name(),
            caller.role(),
            shared,
            caller.takingOverFrom(new Team(schedule.team)).team());
    return submissions.submit(
        List.of("schedule", schedule.id),
        new Origin(limited, idempotencyKey, null, schedule.id, null),
        () -> {
          Submission job = scheduled.recheck(schedule);
          // So that a refusal names the scopes that the caller has.
          authorizer.require(job, caller);
          return new Submission(job.work(), schedule.optionsOf(job));
        });
  }
}
