package dev.tarn.insights;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ApiException;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.oms.OmsOperation;
import dev.tarn.contract.oms.OmsUpkeepResult;
import dev.tarn.contract.oms.OmsUpkeepSpec;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submitter;
import dev.tarn.oms.StoreLookup;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/**
 * The job that acts on a store's findings. It is no step of the store, and leaves its health alone.
 */
@RestController
@Tag(name = "Oms", description = StoreLookup.TAG_DESCRIPTION)
record StoreUpkeep(StoreLookup stores, UpkeepTargets targets, JsonMapper json)
    implements JobType<OmsUpkeepRequest.ForStore, OmsUpkeepSpec> {

  @PostMapping("/api/v1/oms/stores/{store}/upkeep")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary =
          "Submit a job that runs Delta's OPTIMIZE, REORG or (admin) VACUUM for the store's findings, worst first",
      description =
          "The caller's scopes must allow changing each table. A finding clears at the store's next refresh.")
  ResponseEntity<Job> submitStoreUpkeep(
      @PathVariable String store,
      @RequestBody(required = false) Unchecked<OmsUpkeepRequest> request,
      Submitter submitter) {
    stores.require(store);
    return submitter.submit(this, request.map(body -> new OmsUpkeepRequest.ForStore(store, body)));
  }

  @Override
  public Shape<OmsUpkeepRequest.ForStore, OmsUpkeepSpec> shape() {
    return new Shape<>(
        "omsUpkeep",
        List.of(OmsUpkeepSpec.TYPE),
        OmsUpkeepRequest.ForStore.class,
        OmsUpkeepSpec.class,
        Map.of(OmsUpkeepResult.KIND, OmsUpkeepResult.class));
  }

  @Override
  public Submission check(OmsUpkeepRequest.ForStore given, Caller caller, Faults faults) {
    JobOptions options = stores.options(given.store(), given.request().job(), caller, faults);
    OmsUpkeepSpec spec = given.request().toSpec(requireNonNull(given.store()), faults);
    if (!coversDeltaTables(caller.scopes().toChange())) {
      throw ApiException.forbidden(
          "Cannot act on the findings of the store %s: it needs a folder, or a database of %s, as a scope that is not read-only, and %s is limited to %s"
              .formatted(
                  spec.store(),
                  Scope.SESSION_CATALOG,
                  caller.name(),
                  String.join(", ", caller.scopes().shown())));
    }
    return new Submission(work(spec), options);
  }

  /** Which ones they cover, only the driver can tell: it knows the databases' folders. */
  private static boolean coversDeltaTables(Scopes scopes) {
    return scopes.namesCatalog(Scope.SESSION_CATALOG.name())
        || scopes.held().stream()
            .anyMatch(scope -> scope.kind() == Scope.Kind.PATH || scope.equals(Scope.EVERYTHING));
  }

  @Override
  public Role role(OmsUpkeepSpec spec) {
    return spec.operations().contains(OmsOperation.VACUUM) ? Role.ADMIN : Role.OPERATOR;
  }

  @Override
  public JobAccess reach(String engine, OmsUpkeepSpec spec) {
    Scope store = Scope.ofStore(spec.store());
    return new JobAccess(List.of(store.name()), List.of(store), List.of(), true);
  }

  /** The same job again: what the first one mended costs nothing. */
  @Override
  public JobPayload rerun(Run<OmsUpkeepSpec> run, List<String> results, boolean complete) {
    return work(run.spec());
  }

  @Override
  public Run<OmsUpkeepSpec> atStart(Run<OmsUpkeepSpec> run) {
    OmsUpkeepSpec spec = run.spec();
    return stores
        .locationOf(spec.store(), run.engine())
        .map(
            location ->
                new Run<>(
                    run.jobId(), run.engine(), spec.with(targets.of(spec, location)), run.scopes()))
        .orElse(run);
  }

  // Two at once would rewrite the same files. It waits for none of the store's steps.
  private JobPayload work(OmsUpkeepSpec spec) {
    return new JobPayload(
        OmsUpkeepSpec.TYPE,
        json.writeValueAsString(spec),
        spec.dryRun() ? List.of() : List.of("oms-upkeep:" + spec.store()),
        List.of());
  }
}
