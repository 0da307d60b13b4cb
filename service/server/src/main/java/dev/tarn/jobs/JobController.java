package dev.tarn.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Permission;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/jobs")
@Tag(name = "Jobs", description = "The state, results and log of every submission.")
record JobController(
    JobReader jobs,
    JobWaits waits,
    Obstacles obstacles,
    ResultList results,
    JobLog log,
    Cancellation cancellation,
    Submissions submissions) {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

  @GetMapping
  @Operation(summary = "List jobs, newest first")
  Page<Job> listJobs(
      @RequestParam(required = false) @Nullable List<JobState> state,
      @RequestParam(required = false) @Nullable String type,
      @RequestParam(required = false) @Nullable String engine,
      @RequestParam(required = false) @Nullable String submittedBy,
      @RequestParam(required = false) @Nullable UUID scheduleId,
      @Parameter(description = "false leaves out the jobs of schedules; true lists only those.")
          @RequestParam(required = false)
          @Nullable Boolean scheduled,
      @Parameter(description = "key=value; a job must have all that are given.")
          @RequestParam(required = false)
          @Nullable List<String> label,
      @Parameter(description = "Created at or after this time.") @RequestParam(required = false)
          @Nullable Instant from,
      @Parameter(description = "Created before this time.") @RequestParam(required = false)
          @Nullable Instant to,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      SubjectFilter subject,
      HttpServletRequest request,
      Caller caller) {
    Faults faults = new Faults();
    Paging paging = Paging.of(limit, cursor, faults);
    // Spring would split a single label at the commas in its value.
    Map<String, String> labels =
        label == null ? Map.of() : labels(request.getParameterValues("label"), faults);
    faults.throwIfAny();
    List<JobState> states =
        state == null ? List.of() : state.stream().filter(Objects::nonNull).toList();
    String typeName = type == null ? null : type.toUpperCase(Locale.ROOT);
    return jobs.list(
        new JobFilter(
            states,
            typeName,
            engine,
            submittedBy,
            scheduleId,
            scheduled,
            labels,
            from,
            to,
            false,
            subject,
            caller.scopes()),
        paging);
  }

  @GetMapping("/{id}")
  @Operation(summary = "Get a job, or wait for its end")
  CompletableFuture<Job> getJob(
      @PathVariable UUID id,
      @Parameter(
              description = "Answer as soon as the job ends, or after this long; 60s at most.",
              example = "30s")
          @RequestParam(name = "wait", required = false)
          @Nullable String patience,
      Caller caller) {
    jobs.requireReach(id, caller, "read");
    Duration wanted =
        Faults.check(
            faults ->
                requireNonNullElse(
                    faults.parse("wait", patience, Durations::parse), Duration.ZERO));
    return waits
        .await(id, Collections.min(List.of(wanted, LONGEST_WAIT)))
        .thenApply(job -> job.with(obstacles.of(job, caller), jobs.newestRerun(job, caller)));
  }

  @GetMapping("/{id}/results")
  @Operation(summary = "List a job's results, one per table")
  Page<ResultList.JobResult> listJobResults(
      @PathVariable UUID id,
      @RequestParam(required = false) @Nullable String status,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      @Parameter(
              description =
                  "A part of the name or path of what a result is about, in any letter case.")
          @RequestParam(required = false)
          @Nullable String name,
      @Parameter(description = ResultList.SORTS) @RequestParam(required = false)
          @Nullable String sort,
      Caller caller) {
    ResultList.Filter filter = new ResultList.Filter(jobs.get(id, caller).id(), status, name);
    Paging paging = Paging.of(limit, cursor);
    return sort == null ? results.byArrival(filter, paging) : results.sorted(filter, sort, paging);
  }

  @GetMapping("/{id}/logs")
  @Operation(summary = "Read a job's log from an offset, counted in lines")
  JobLog.LogPage getJobLog(
      @PathVariable UUID id,
      @RequestParam(defaultValue = "0") long offset,
      @RequestParam(defaultValue = "1000") int limit,
      Caller caller) {
    if (offset < 0) {
      throw new InvalidInputException("offset", "must not be negative");
    }
    return log.read(jobs.get(id, caller), offset, Paging.of(limit, null));
  }

  @PostMapping("/{id}/cancel")
  @Operation(summary = "Cancel a job", description = "A job that has ended is returned as it is.")
  Job cancelJob(@PathVariable UUID id, Caller caller) {
    return cancellation.cancel(id, caller);
  }

  @PostMapping("/{id}/rerun")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Submit what a failed or cancelled job left undone, as a new job")
  ResponseEntity<Job> rerunJob(
      @PathVariable UUID id,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      Caller caller) {
    return Submissions.accepted(submissions.rerun(id, caller, idempotencyKey));
  }

  @GetMapping("/{id}/can-rerun")
  @Operation(summary = "Say whether the caller could rerun a job now, and if not, why")
  Permission canRerunJob(@PathVariable UUID id, Caller caller) {
    return submissions.canRerun(jobs.get(id, caller), caller);
  }

  private static Map<String, String> labels(String[] pairs, Faults faults) {
    Map<String, String> labels = new HashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        labels.put(parts[0], parts[1]);
      } else {
        faults.add("label", "must be key=value, but is '" + pair + "'");
      }
    }
    return labels;
  }
}
