package dev.tarn.checks;

import dev.tarn.jobs.Job;
import dev.tarn.jobs.Origin;
import dev.tarn.jobs.Submissions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Engines", description = "The Spark targets that jobs run on.")
class CheckController {
  private final EngineChecks checks;
  private final Submissions submissions;

  CheckController(EngineChecks checks, Submissions submissions) {
    this.checks = checks;
    this.submissions = submissions;
  }

  @PostMapping("/api/v1/engines/{name}/check")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary =
          "Submit a job that tries the engine's callback, versions, executors, catalogs and allowed roots")
  ResponseEntity<Job> checkEngine(
      @PathVariable String name,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      Principal caller) {
    return Submissions.accepted(
        submissions.submit(checks.submission(name), Origin.of(caller, idempotencyKey)));
  }
}
