package dev.tarn.jobs;

import java.util.List;
import java.util.Map;
import java.util.UUID;

/** What a feature tells this package about its jobs. */
public interface JobType {
  /** The types of its jobs, as the API shows them. */
  List<String> names();

  /** The kinds of result that these jobs give, each with the record that describes it. */
  Map<String, Class<? extends Record>> resultKinds();

  /** Takes results as they arrive, as JSON text, inside the transaction that stores them. */
  default void onResults(UUID jobId, String engine, String spec, List<String> results) {}

  /** Takes what a job tells its feature alone, in the same way. */
  default void onFeed(List<String> items) {}

  /** The spec that an attempt starts with: the stored one, and whatever must be as it is now. */
  default String atStart(String engine, String spec) {
    return spec;
  }

  /**
   * The work that repeats what a job left undone.
   *
   * @param complete whether the job gave all the results that it meant to
   */
  Work rerun(String spec, List<String> results, boolean complete);
}
