package dev.tarn.oms;

import dev.tarn.api.Bodies;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.Origin;
import dev.tarn.jobs.Submissions;
import dev.tarn.security.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/oms/stores/{store}")
@ResponseStatus(HttpStatus.ACCEPTED)
@Tag(
    name = "Oms",
    description = "Operational metrics stores of Delta tables, and the jobs on them.")
class StepController {
  private static final String KEY = "Idempotency-Key";

  /** Describes the body that {@link #submit} reads. */
  @Retention(RetentionPolicy.RUNTIME)
  @RequestBody(
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = OmsRequest.class)))
  private @interface OmsBody {}

  private final OmsSubmissions checks;
  private final Submissions submissions;

  StepController(OmsSubmissions checks, Submissions submissions) {
    this.checks = checks;
    this.submissions = submissions;
  }

  @PostMapping("/refresh")
  @Operation(
      summary = "Submit whatever is needed of initialize, configure-paths, ingest and process")
  @OmsBody
  ResponseEntity<Job> refreshStore(
      @PathVariable String store,
      @RequestHeader(name = KEY, required = false) @Nullable String idempotencyKey,
      HttpServletRequest http,
      Principal caller)
      throws IOException {
    return submit(store, OmsStep.REFRESH, http, caller, idempotencyKey);
  }

  @PostMapping("/initialize")
  @Operation(
      summary =
          "Submit a job that creates the store's missing tables, or with reset (admin) wipes it")
  @OmsBody
  ResponseEntity<Job> initializeStore(
      @PathVariable String store,
      @RequestHeader(name = KEY, required = false) @Nullable String idempotencyKey,
      HttpServletRequest http,
      Principal caller)
      throws IOException {
    return submit(store, OmsStep.INITIALIZE, http, caller, idempotencyKey);
  }

  @PostMapping("/configure-paths")
  @Operation(summary = "Submit a job that finds the tables of the store's sources")
  @OmsBody
  ResponseEntity<Job> configureStorePaths(
      @PathVariable String store,
      @RequestHeader(name = KEY, required = false) @Nullable String idempotencyKey,
      HttpServletRequest http,
      Principal caller)
      throws IOException {
    return submit(store, OmsStep.CONFIGURE_PATHS, http, caller, idempotencyKey);
  }

  @PostMapping("/ingest")
  @Operation(summary = "Submit a job that copies new commits into rawactions")
  @OmsBody
  ResponseEntity<Job> ingestStore(
      @PathVariable String store,
      @RequestHeader(name = KEY, required = false) @Nullable String idempotencyKey,
      HttpServletRequest http,
      Principal caller)
      throws IOException {
    return submit(store, OmsStep.INGEST, http, caller, idempotencyKey);
  }

  @PostMapping("/process")
  @Operation(
      summary = "Submit a job that brings the snapshots and the read routes up to rawactions")
  @OmsBody
  ResponseEntity<Job> processStore(
      @PathVariable String store,
      @RequestHeader(name = KEY, required = false) @Nullable String idempotencyKey,
      HttpServletRequest http,
      Principal caller)
      throws IOException {
    return submit(store, OmsStep.PROCESS, http, caller, idempotencyKey);
  }

  private ResponseEntity<Job> submit(
      String store,
      OmsStep step,
      HttpServletRequest http,
      Principal caller,
      @Nullable String idempotencyKey)
      throws IOException {
    Faults faults = new Faults();
    OmsRequest request = Bodies.readOptional(http, OmsRequest.class, faults);
    if (request.wipes()) {
      Role.ADMIN.require(caller, "reset a store");
    }
    return Submissions.accepted(
        submissions.submit(
            checks.check(store, step, request, faults), Origin.of(caller, idempotencyKey)));
  }
}
