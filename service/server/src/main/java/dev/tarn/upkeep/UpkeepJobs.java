package dev.tarn.upkeep;

import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.contract.upkeep.UpkeepSpec;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submitter;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The job that keeps Iceberg tables in place. */
@RestController
@Tag(name = "Upkeep", description = "Makes Iceberg tables quick to read, in place.")
record UpkeepJobs(Admission admission, WrittenTables written, JsonMapper json)
    implements JobType<UpkeepRequest, UpkeepSpec> {

  @PostMapping("/api/v1/upkeep")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary = "Submit a job that resolves the deletes of tables and merges their small files",
      description = "It changes no row. Only an admin may give expireAfter.")
  ResponseEntity<Job> submitUpkeep(
      @RequestBody Unchecked<UpkeepRequest> request, Submitter submitter) {
    return submitter.submit(this, request);
  }

  @Override
  public Shape<UpkeepRequest, UpkeepSpec> shape() {
    return new Shape<>(
        "upkeep",
        List.of(UpkeepSpec.TYPE),
        UpkeepRequest.class,
        UpkeepSpec.class,
        Map.of(UpkeepResult.KIND, UpkeepResult.class));
  }

  @Override
  public Submission check(UpkeepRequest request, Caller caller, Faults faults) {
    JobOptions options = admission.check(request.job(), faults);
    return new Submission(work(request.toSpec(faults)), options);
  }

  @Override
  public void checkCommitTrigger(UpkeepRequest request, Faults faults) {
    if (Boolean.TRUE.equals(request.dryRun())) {
      faults.under(shape().field()).add("dryRun", "cannot be combined with the trigger COMMIT");
    }
  }

  @Override
  public Role role(UpkeepSpec spec) {
    return spec.expireAfter() == null ? Role.OPERATOR : Role.ADMIN;
  }

  @Override
  public Duration keepWarm(UpkeepSpec spec) {
    return spec.following() == null ? Duration.ZERO : spec.following().keepWarm();
  }

  @Override
  public JobAccess reach(String engine, UpkeepSpec spec) {
    List<Scope> schemas = spec.tables().stream().map(TableSelection::scope).toList();
    return new JobAccess(
        spec.tables().stream().map(TableSelection::toString).toList(),
        schemas,
        List.of(),
        schemas,
        false);
  }

  /** The same job again: a table that was finished is up to date at once. */
  @Override
  public JobPayload rerun(Run<UpkeepSpec> run, List<String> results, boolean complete) {
    return work(run.spec().narrowedTo(run.spec().tables(), null));
  }

  @Override
  public void onResults(Run<UpkeepSpec> run, List<String> results) {
    if (run.spec().following() != null) {
      written.take(
          run.jobId(),
          results.stream().map(result -> json.readValue(result, UpkeepResult.class)).toList());
    }
  }

  @Override
  public void onEnd(Run<UpkeepSpec> run, Job job) {
    if (run.spec().following() != null) {
      written.putOffUnfinished(run.jobId());
    }
  }

  JobPayload work(UpkeepSpec spec) {
    return SourceLocks.work(
        UpkeepSpec.TYPE, json.writeValueAsString(spec), spec.dryRun() ? List.of() : spec.tables());
  }
}
