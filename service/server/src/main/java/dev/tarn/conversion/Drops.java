package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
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
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submitter;
import dev.tarn.security.Caller;
import dev.tarn.security.Needs;
import dev.tarn.security.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Turns the drop of a CoW table into a job, and takes what that job reports. */
@RestController
@Tag(name = "Conversions", description = PairController.DESCRIPTION)
record Drops(Admission admission, StoredPairs stored, ScheduledColumns scheduled, JsonMapper json)
    implements JobType<DropRequest, DropSpec> {
  @PostMapping("/api/v1/conversions/drop")
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Drop a CoW table and free its pins (admin)")
  ResponseEntity<Job> dropConversion(
      @RequestBody Unchecked<DropRequest> request, Submitter submitter) {
    return submitter.submit(this, request);
  }

  @Override
  public Shape<DropRequest, DropSpec> shape() {
    return new Shape<>(
        "drop",
        List.of(DropSpec.TYPE),
        DropRequest.class,
        DropSpec.class,
        Map.of(ConversionResult.KIND, ConversionResult.class));
  }

  @Override
  public Submission check(DropRequest request, Caller caller, Faults faults) {
    JobOptions options = admission.check(request.job(), faults);
    if (requireNonNullElse(request.job().maxAttempts(), 1) != 1) {
      faults.add(
          "maxAttempts", "must be 1: a retried drop could hit a table that was made in between");
    }
    if (request.morTable() == null && request.cowTable() == null) {
      faults.add("cowTable", "is required unless morTable is given");
    }
    SyncInput names =
        SyncInput.naming(
            request.catalog(),
            request.schema(),
            request.morTable(),
            request.cowCatalog(),
            request.cowSchema());
    SyncEntry entry = names.toEntry(AllowedRoots.ANY, faults);
    String cowTable = faults.parse("cowTable", request.cowTable(), Namespace::parsePart);
    faults.throwIfAny();

    String morTable = requireNonNull(entry).morTable();
    TableName target =
        cowTable == null
            ? entry.target(requireNonNull(morTable))
            : new TableName(entry.cowCatalog(), entry.cowSchema(), cowTable);
    TableName source =
        morTable == null
            ? stored.find(options.engine(), target).map(StoredPair::source).orElse(null)
            : entry.source(morTable);
    JobPayload work =
        new JobPayload(
            DropSpec.TYPE,
            json.writeValueAsString(
                new DropSpec(
                    target,
                    source,
                    Boolean.TRUE.equals(request.onlyLeftovers()),
                    /* known= */ false)),
            List.of(LockNames.table(target)),
            List.of(LockNames.schema(target.catalog(), target.schema())));
    return new Submission(work, options.withRetries(1, null));
  }

  @Override
  public void checkAgainstSchedules(Run<DropSpec> run) {
    if (!run.spec().onlyLeftovers()) {
      stored.find(run.engine(), run.spec().cowTable()).ifPresent(scheduled::requireNoneRemakes);
    }
  }

  @Override
  public Role role(DropSpec spec) {
    return Role.ADMIN;
  }

  @Override
  public JobAccess reach(String engine, DropSpec spec) {
    return new JobAccess(
        List.of(spec.cowTable().toString()),
        Stream.of(spec.cowTable(), spec.source())
            .filter(Objects::nonNull)
            .map(Scope::ofTable)
            .toList(),
        List.of(),
        spec.source() == null);
  }

  @Override
  public Run<DropSpec> atStart(Run<DropSpec> run) {
    DropSpec spec = run.spec();
    boolean known = stored.find(run.engine(), spec.cowTable()).isPresent();
    return new Run<>(
        run.jobId(),
        run.engine(),
        new DropSpec(spec.cowTable(), spec.source(), spec.onlyLeftovers(), known),
        run.scopes());
  }

  @Override
  public void onResults(Run<DropSpec> run, List<String> results) {
    StoredPair pair = stored.find(run.engine(), run.spec().cowTable()).orElse(null);
    ConversionResult result =
        json.readValue(results.get(results.size() - 1), ConversionResult.class);
    if (pair == null || result.status() == SyncStatus.FAILED) {
      return;
    }
    if (run.spec().onlyLeftovers()) {
      stored.setLeftovers(
          pair.id,
          requireNonNullElse(result.leftovers(), List.<String>of()).toArray(String[]::new));
    } else {
      stored.forget(pair.id);
    }
  }

  @Override
  public JobPayload rerun(Run<DropSpec> run, List<String> results, boolean complete) {
    throw ApiException.conflict(
        "NOT_RERUNNABLE",
        "Cannot rerun a drop: the name may be another table's by now. Submit a new one.");
  }
}
