package dev.tarn.jobs;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.input.Faults;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The one descriptor of a kind of job. Its route hands a request to a {@link Submitter}. Scope
 * checks, reruns, schedules, the set-up file and the OpenAPI document follow from the rest.
 *
 * @param <R> the request, as its author wrote it
 * @param <S> the spec, as the driver gets it
 */
public interface JobType<R extends Record, S extends Record> {
  /**
   * What names and describes the jobs.
   *
   * @param field holds the request in a schedule
   * @param types as the API shows them
   * @param resultKinds the record of each kind of result
   */
  record Shape<R, S>(
      String field,
      List<String> types,
      Class<R> request,
      Class<S> spec,
      Map<String, Class<? extends Record>> resultKinds) {}

  /** A stored job, and what it may reach. */
  record Run<S>(UUID jobId, String engine, S spec, Scopes scopes) {}

  Shape<R, S> shape();

  /**
   * Returns the submission, or throws with these faults and all that were collected before. The
   * caller's role and scopes are checked afterwards.
   */
  Submission check(R request, Caller caller, Faults faults);

  /**
   * Throws if a schedule would undo this job, which no schedule submitted. The caller may submit
   * it.
   */
  default void checkAgainstSchedules(Run<S> run) {}

  /** The role that may submit it. */
  default Role role(S spec) {
    return Role.OPERATOR;
  }

  /** Whether it runs until it is cancelled. */
  default boolean continuous(S spec) {
    return false;
  }

  /** Files a fault unless commits to the request's tables can trigger it. */
  default void checkCommitTrigger(R request, Faults faults) {
    faults.add("trigger", "can be COMMIT only for a conversion or upkeep");
  }

  /** How long its driver waits for another job, if that is longer than the engine says. */
  default Duration keepWarm(S spec) {
    return Duration.ZERO;
  }

  /** What it works on, and so which scopes it needs. */
  JobAccess reach(String engine, S spec);

  /**
   * The work that repeats what a job left undone.
   *
   * @param results as JSON text, here and below
   * @param complete whether the job gave all the results that it meant to
   */
  JobPayload rerun(Run<S> run, List<String> results, boolean complete);

  /** Returns the job as its driver gets it, with any current state added to the stored spec. */
  default Run<S> atStart(Run<S> run) {
    return run;
  }

  /** Takes results as they arrive, inside the transaction that stores them. */
  default void onResults(Run<S> run, List<String> results) {}

  /** Takes the updates that a driver sends besides its results, in the same transaction. */
  default void onFeed(Run<S> run, List<String> items) {}

  /**
   * The results that a failed or cancelled job owes, since its driver could not give them. They are
   * stored and passed to {@link #onResults} like the driver's.
   */
  default List<DriverProtocol.Result> missingResults(
      Run<S> run, Job job, Supplier<List<String>> results) {
    return List.of();
  }

  /** Takes a job's end, however it came, inside the transaction that ends it. */
  default void onEnd(Run<S> run, Job job) {}
}
