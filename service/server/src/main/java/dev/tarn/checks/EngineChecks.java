package dev.tarn.checks;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.check.CheckResult;
import dev.tarn.contract.input.Faults;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobOptionsInput;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submitter;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The job that tries an engine. */
@RestController
@Tag(name = "Engines", description = "The Spark targets that jobs run on.")
record EngineChecks(Admission admission)
    implements JobType<EngineChecks.CheckRequest, EngineChecks.CheckSpec> {
  private static final JobPayload WORK =
      new JobPayload(CheckResult.TYPE, "{}", List.of(), List.of());

  record CheckRequest(@JsonProperty(required = true) @Nullable String engine) {}

  record CheckSpec() {}

  @PostMapping("/api/v1/engines/{name}/check")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary =
          "Submit a job that tries the engine's callback, versions, executors, catalogs and allowed roots")
  ResponseEntity<Job> checkEngine(@PathVariable String name, Submitter submitter) {
    return submitter.submit(this, Unchecked.of(new CheckRequest(name)));
  }

  @Override
  public Shape<CheckRequest, CheckSpec> shape() {
    return new Shape<>(
        "check",
        List.of(CheckResult.TYPE),
        CheckRequest.class,
        CheckSpec.class,
        Map.of(CheckResult.KIND, CheckResult.class));
  }

  @Override
  public Submission check(CheckRequest request, Caller caller, Faults faults) {
    String engine = faults.require("engine", request.engine(), Function.identity());
    JobOptions options =
        admission.check(new JobOptionsInput(engine, null, "15m", 1, null, null, null), faults);
    faults.throwIfAny();
    return new Submission(WORK, options);
  }

  /** It names every catalog, and writes under every root. */
  @Override
  public JobAccess reach(String engine, CheckSpec spec) {
    return new JobAccess(List.of("engine:" + engine), List.of(Scope.EVERYTHING), List.of(), false);
  }

  @Override
  public JobPayload rerun(Run<CheckSpec> run, List<String> results, boolean complete) {
    return WORK;
  }
}
