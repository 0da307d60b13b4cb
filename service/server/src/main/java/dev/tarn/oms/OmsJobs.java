package dev.tarn.oms;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.contract.oms.OmsSourceResult;
import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsStoreResult;
import dev.tarn.contract.oms.OmsStreamResult;
import dev.tarn.contract.oms.OmsTableResult;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Work;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** What the queue needs to know of the jobs on stores. */
@Component
class OmsJobs implements JobType {
  private final Stores stores;
  private final OmsSubmissions submissions;
  private final CommitRecorder recorder;
  private final JsonMapper json;

  OmsJobs(Stores stores, OmsSubmissions submissions, CommitRecorder recorder, JsonMapper json) {
    this.stores = stores;
    this.submissions = submissions;
    this.recorder = recorder;
    this.json = json;
  }

  @Override
  public List<String> names() {
    return Arrays.stream(OmsStep.values()).map(OmsStep::type).toList();
  }

  @Override
  public Map<String, Class<? extends Record>> resultKinds() {
    return Map.of(
        OmsStoreResult.KIND,
        OmsStoreResult.class,
        OmsSourceResult.KIND,
        OmsSourceResult.class,
        OmsStreamResult.KIND,
        OmsStreamResult.class,
        OmsTableResult.KIND,
        OmsTableResult.class);
  }

  // By place, not by name: a job from the watsonx.data route keeps a declared store up to date too.
  @Override
  public String atStart(String engine, String text) {
    OmsSpec spec = json.readValue(text, OmsSpec.class);
    return stores
        .at(engine, spec.store())
        .map(
            store ->
                spec.registered(
                    requireNonNullElse(spec.snapshots(), store.snapshots()),
                    new OmsSpec.Registration(
                        store.id(),
                        store.sources(),
                        store.lakeId(),
                        store.reportedThrough(),
                        store.tables())))
        .map(json::writeValueAsString)
        .orElse(text);
  }

  @Override
  public void onFeed(List<String> items) {
    recorder.record(items.stream().map(item -> json.readValue(item, OmsUpdate.class)).toList());
  }

  /** The same job again: what the first one finished costs nothing. */
  @Override
  public Work rerun(String text, List<String> results, boolean complete) {
    OmsSpec spec = json.readValue(text, OmsSpec.class);
    if (spec.reset()) {
      throw ApiException.conflict(
          "NOT_RERUNNABLE",
          "Cannot rerun a reset: the store may have been filled since. Submit a new one.");
    }
    return submissions.work(spec);
  }
}
