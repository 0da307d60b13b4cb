package dev.tarn.conversion;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.input.Faults;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Turns conversions into jobs, and takes what those jobs report. */
@Component
public class Conversions implements JobType {
  private final Admission admission;
  private final PairRecorder pairs;
  private final JsonMapper json;

  Conversions(Admission admission, PairRecorder pairs, JsonMapper json) {
    this.admission = admission;
    this.pairs = pairs;
    this.json = json;
  }

  /** Returns the submission, or throws with these faults and all that were collected before. */
  public Submission check(ConversionRequest request, Faults faults) {
    JobOptions options = admission.check(request.job(), faults);
    return new Submission(
        work(request.conversion().toSpec(admission.roots(options), faults)), options);
  }

  public Work work(ConversionSpec spec) {
    List<String> exclusive = new ArrayList<>();
    List<String> shared = new ArrayList<>();
    for (SyncEntry entry : spec.syncs()) {
      String schema = Targets.schema(entry.cowCatalog(), entry.cowSchema());
      shared.add(schema);
      exclusive.add(
          entry.morTable() == null ? schema : Targets.table(entry.target(entry.morTable())));
    }
    return new Work(ConversionSpec.TYPE, stored(spec), exclusive, shared);
  }

  // An idempotency key is matched by this text, also with jobs from before there was a cowCatalog.
  private String stored(ConversionSpec spec) {
    JsonNode tree = json.valueToTree(spec);
    for (JsonNode entry : tree.path("syncs")) {
      if (entry.path("cowCatalog").equals(entry.path("catalog"))) {
        ((ObjectNode) entry).remove("cowCatalog");
      }
    }
    return json.writeValueAsString(tree);
  }

  @Override
  public List<String> names() {
    return List.of(ConversionSpec.TYPE);
  }

  @Override
  public Map<String, Class<? extends Record>> resultKinds() {
    return Map.of(ConversionResult.KIND, ConversionResult.class);
  }

  @Override
  public void onResults(UUID jobId, String engine, String spec, List<String> results) {
    SyncOptions options = json.readValue(spec, ConversionSpec.class).options();
    if (!options.dryRun()) {
      pairs.synced(jobId, engine, options.method(), parse(results));
    }
  }

  @Override
  public Work rerun(String spec, List<String> results, boolean complete) {
    return work(Leftovers.of(json.readValue(spec, ConversionSpec.class), parse(results), complete));
  }

  private List<ConversionResult> parse(List<String> results) {
    return results.stream().map(result -> json.readValue(result, ConversionResult.class)).toList();
  }
}
