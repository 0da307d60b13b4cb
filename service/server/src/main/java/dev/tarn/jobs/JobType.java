package dev.tarn.jobs;

import java.util.List;
import java.util.Map;
import java.util.UUID;

/** What a feature tells this package about one type of job. */
public interface JobType {
  String name();

  /** The kinds of result that these jobs give, each with the record that describes it. */
  Map<String, Class<? extends Record>> resultKinds();

  /** Takes results as they arrive, as JSON text, inside the transaction that stores them. */
  void onResults(UUID jobId, String engine, String spec, List<String> results);

  /**
   * The work that repeats what a job left undone.
   *
   * @param complete whether the job gave all the results that it meant to
   */
  Work rerun(String spec, List<String> results, boolean complete);
}
