package dev.tarn.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.conversion.LockNames;
import dev.tarn.conversion.SourcePairs;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobOptionsInput;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobState;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.OpenJobs;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submitter;
import dev.tarn.security.Caller;
import dev.tarn.security.Needs;
import dev.tarn.security.Role;
import dev.tarn.upkeep.SourceLocks;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The job that erases from sources and their CoW tables. */
@RestController
@Tag(name = "Erasures", description = "Removes deleted rows and dropped columns from storage.")
record Erasures(
    Admission admission, SourcePairs pairs, OpenJobs open, BlockedErasures blocked, JsonMapper json)
    implements JobType<Erasures.ErasureRequest, ErasureSpec> {

  record ErasureRequest(
      @JsonProperty(required = true)
          @Schema(description = "The Iceberg catalog, as the engine's Spark settings name it.")
          @Nullable String catalog,
      @JsonProperty(required = true)
          @Schema(description = "Nested schemas are dotted; backticks protect a dot.")
          @Nullable String schema,
      @Schema(description = "The source. Default: every table of the schema.")
          @Nullable String table,
      @Schema(
              description = "Spare the history that is newer. Default: none is spared.",
              example = "7d")
          @Nullable String keep,
      @Schema(description = "Say what would go, and change no table. Default: false.")
          @Nullable Boolean dryRun,
      @JsonUnwrapped @Valid JobOptionsInput job) {}

  @PostMapping("/api/v1/erasures")
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary = "Submit a job that removes from storage what a source no longer has (admin)",
      description = "It destroys the history of the source and of its CoW tables.")
  ResponseEntity<Job> submitErasure(
      @RequestBody Unchecked<ErasureRequest> request, Submitter submitter) {
    return submitter.submit(this, request);
  }

  @GetMapping("/api/v1/erasures/blocked")
  @Operation(summary = "List the tables whose last erasure was blocked, the longest blocked first")
  Page<BlockedErasures.BlockedErasure> listBlockedErasures(
      @Parameter(description = "Default: all of them.") @RequestParam(required = false)
          @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor,
      Caller caller) {
    return Paging.orAll(limit, cursor).cut(blocked.list(caller));
  }

  @Override
  public Shape<ErasureRequest, ErasureSpec> shape() {
    return new Shape<>(
        "erasure",
        List.of(ErasureSpec.TYPE),
        ErasureRequest.class,
        ErasureSpec.class,
        Map.of(ErasureResult.KIND, ErasureResult.class));
  }

  @Override
  public Submission check(ErasureRequest request, Caller caller, Faults faults) {
    JobOptions options = admission.check(request.job(), faults);
    TableSelection sources =
        TableSelection.check(request.catalog(), request.schema(), request.table(), null, faults);
    Duration keep = faults.parse("keep", request.keep(), Durations::parse);
    faults.throwIfAny();
    ErasureSpec spec =
        new ErasureSpec(
            requireNonNull(sources),
            requireNonNullElse(keep, Duration.ZERO),
            Boolean.TRUE.equals(request.dryRun()),
            List.of());
    return new Submission(work(options.engine(), spec), options);
  }

  @Override
  public Role role(ErasureSpec spec) {
    return Role.ADMIN;
  }

  /** Only the driver can tell where all the CoW tables are. */
  @Override
  public JobAccess reach(String engine, ErasureSpec spec) {
    List<Scope> schema = List.of(spec.sources().scope());
    return new JobAccess(List.of(spec.sources().toString()), schema, List.of(), schema, true);
  }

  @Override
  public JobPayload rerun(Run<ErasureSpec> run, List<String> results, boolean complete) {
    return work(run.engine(), run.spec());
  }

  @Override
  public Run<ErasureSpec> atStart(Run<ErasureSpec> run) {
    List<KnownPair> known = pairs.of(run.engine(), run.spec().sources());
    return new Run<>(run.jobId(), run.engine(), run.spec().withKnownPairs(known), run.scopes());
  }

  @Override
  public void onFeed(Run<ErasureSpec> run, List<String> items) {
    pairs.synced(
        run.engine(),
        run.jobId(),
        items.stream().map(item -> json.readValue(item, ConversionResult.class)).toList());
  }

  @Override
  public void onResults(Run<ErasureSpec> run, List<String> results) {
    for (String text : results) {
      ErasureResult result = json.readValue(text, ErasureResult.class);
      if (result.table() == null) {
        continue;
      }
      TableName table =
          new TableName(result.catalog(), Namespace.parse(result.schema()), result.table());
      if (result.source() != null) {
        // A followed pair need not wait for the rest of the schema.
        open.unlock(run.jobId(), List.of(LockNames.table(table)));
      }
      if (!run.spec().dryRun()) {
        blocked.take(run, table, result);
      }
    }
  }

  @Override
  public void onEnd(Run<ErasureSpec> run, Job job) {
    if (job.state() == JobState.SUCCEEDED && !run.spec().dryRun()) {
      blocked.clear(run.engine(), run.spec().sources());
    }
  }

  /** A sync that is under way has copies that the erasure cannot see, so it waits for those. */
  private JobPayload work(String engine, ErasureSpec spec) {
    String text = json.writeValueAsString(spec);
    if (spec.dryRun()) {
      return new JobPayload(ErasureSpec.TYPE, text, List.of(), List.of());
    }
    List<TableName> cows =
        pairs.of(engine, spec.sources()).stream().map(KnownPair::target).toList();
    return SourceLocks.work(ErasureSpec.TYPE, text, List.of(spec.sources()))
        .alsoLocking(
            cows.stream().map(LockNames::table).toList(),
            cows.stream().map(cow -> LockNames.schema(cow.catalog(), cow.schema())).toList());
  }
}
