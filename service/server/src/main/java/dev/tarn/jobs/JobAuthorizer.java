package dev.tarn.jobs;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.engines.ConfPolicy;
import dev.tarn.security.Caller;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Decides whether a caller may have a job run, by whichever route it comes. */
@Component
public class JobAuthorizer {
  /** A name that is led to other tables could be one that the caller may change. */
  private static final Scopes REDIRECTING =
      Scopes.needed(List.of(Scope.EVERYTHING), List.of(Scope.EVERYTHING));

  private final JobTypes types;

  JobAuthorizer(JobTypes types) {
    this.types = types;
  }

  /**
   * Returns what the job works on, or throws an error that names the role or scope that the caller
   * lacks.
   */
  public JobAccess require(Submission submission, Caller caller) {
    JobTypes.Typed<?> job = types.of(submission, caller.scopes());
    String action = "submit this " + submission.work().type();
    caller.require(job.role(), action);
    JobAccess reach = job.reach();
    caller.require(List.of(engine(submission)), action);
    caller.require(reach.all(List.of()), action);
    Optional<String> key = redirectingKey(submission);
    if (key.isPresent()) {
      caller.require(REDIRECTING, "set " + key.get() + ", which could lead a name to other tables");
    }
    return reach;
  }

  /** The scopes that are needed to submit it. */
  public Scopes needed(Submission submission) {
    Scopes own = types.of(submission, Scopes.ALL).reach().all(List.of(engine(submission)));
    return redirectingKey(submission).isPresent() ? own.plus(REDIRECTING) : own;
  }

  private static Scope engine(Submission submission) {
    return Scope.ofEngine(submission.options().engine());
  }

  private static Optional<String> redirectingKey(Submission submission) {
    return submission.options().conf().keySet().stream()
        .filter(ConfPolicy::mayRedirect)
        .findFirst();
  }
}
