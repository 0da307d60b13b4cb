package dev.tarn.jobs;

import dev.tarn.contract.input.Faults;
import java.util.List;
import java.util.function.Supplier;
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
    return submit(
        List.of(type.shape().field(), request), () -> type.check(request, origin.caller(), faults));
  }

  /**
   * For a job that only its route can ask for, and no schedule. The input is all of the request.
   */
  public ResponseEntity<Job> submit(Object input, Supplier<Submission> check) {
    return Submissions.accepted(submissions.submit(input, origin, faults, check));
  }
}
