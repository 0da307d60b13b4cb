package dev.tarn.jobs;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.engines.ConfPolicy;
import dev.tarn.security.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Decides whether a caller may have a job run, by whichever route it comes. */
@Component
public class JobAuthorizer {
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
      caller.require(
          List.of(Scope.EVERYTHING),
          "set " + key.get() + ", which could lead a name to other tables");
    }
    return reach;
  }

  /** The scopes that are needed to submit it. */
  public Scopes needed(Submission submission) {
    List<Scope> others = new ArrayList<>(List.of(engine(submission)));
    redirectingKey(submission).ifPresent(key -> others.add(Scope.EVERYTHING));
    return types.of(submission, Scopes.ALL).reach().all(others);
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
