package dev.tarn.jobs;

import dev.tarn.contract.input.Faults;
import java.util.List;
import org.springframework.http.ResponseEntity;

/** What the route of a {@link JobType} takes as an argument, and hands its request to. */
public final class Submitter {
  private final Submissions submissions;
  private final Origin origin;
  private final Faults faults;

  Submitter(Submissions submissions, Origin origin, Faults faults) {
    this.submissions = submissions;
    this.origin = origin;
    this.faults = faults;
  }

  public <R extends Record> ResponseEntity<Job> submit(JobType<R, ?> type, R request) {
    return Submissions.accepted(
        submissions.submit(
            List.of(type.shape().field(), request),
            origin,
            faults,
            () -> type.check(request, origin.caller(), faults)));
  }
}
