package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.SyncInput;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Work;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Turns the drop of a CoW table into a job, and takes what that job reports. */
@Component
public class Drops implements JobType {
  private final Admission admission;
  private final StoredPairs stored;
  private final PairRecorder pairs;
  private final JsonMapper json;

  Drops(Admission admission, StoredPairs stored, PairRecorder pairs, JsonMapper json) {
    this.admission = admission;
    this.stored = stored;
    this.pairs = pairs;
    this.json = json;
  }

  /** Returns the submission, or throws with these faults and all that were collected before. */
  public Submission check(DropRequest request, Faults faults) {
    JobOptions options = admission.check(request.job(), faults);
    if (requireNonNullElse(request.job().maxAttempts(), 1) != 1) {
      faults.add(
          "maxAttempts", "must be 1: a retried drop could hit a table that was made in between");
    }
    if (request.morTable() == null && request.cowTable() == null) {
      faults.add("cowTable", "is required unless morTable is given");
    }
    SyncInput names =
        new SyncInput(
            request.catalog(),
            request.schema(),
            request.morTable(),
            null,
            request.cowCatalog(),
            request.cowSchema(),
            null,
            null,
            null,
            null);
    SyncEntry entry = names.toEntry(AllowedRoots.ANY, faults);
    String cowTable = faults.parse("cowTable", request.cowTable(), Namespace::parsePart);
    faults.throwIfAny();

    String morTable = requireNonNull(entry).morTable();
    TableName target =
        cowTable == null
            ? entry.target(requireNonNull(morTable))
            : new TableName(entry.cowCatalog(), entry.cowSchema(), cowTable);
    TableName source =
        morTable == null ? knownSource(options.engine(), target) : entry.source(morTable);
    Work work =
        new Work(
            DropSpec.TYPE,
            json.writeValueAsString(new DropSpec(target, source)),
            List.of(Targets.table(target)),
            List.of(Targets.schema(target.catalog(), target.schema())));
    return new Submission(work, options.withRetries(1, null));
  }

  private @Nullable TableName knownSource(String engine, TableName target) {
    return stored
        .findByEngineAndCowCatalogAndCowSchemaAndCowTable(
            engine, target.catalog(), target.schema().toString(), target.table())
        .map(pair -> new TableName(pair.catalog, Namespace.parse(pair.morSchema), pair.morTable))
        .orElse(null);
  }

  @Override
  public List<String> names() {
    return List.of(DropSpec.TYPE);
  }

  @Override
  public Map<String, Class<? extends Record>> resultKinds() {
    return Map.of(ConversionResult.KIND, ConversionResult.class);
  }

  @Override
  public void onResults(UUID jobId, String engine, String spec, List<String> results) {
    if (results.stream()
        .noneMatch(
            result ->
                json.readValue(result, ConversionResult.class).status() == SyncStatus.FAILED)) {
      pairs.dropped(engine, json.readValue(spec, DropSpec.class).cowTable());
    }
  }

  @Override
  public Work rerun(String spec, List<String> results, boolean complete) {
    throw ApiException.conflict(
        "NOT_RERUNNABLE",
        "Cannot rerun a drop: the name may be another table's by now. Submit a new one.");
  }
}
