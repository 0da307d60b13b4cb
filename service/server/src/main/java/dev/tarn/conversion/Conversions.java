package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.contract.conversion.ConversionUpdate;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.driver.DriverProtocol;
import dev.tarn.contract.input.Faults;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.OpenJobs;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submitter;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Turns conversions into jobs, and takes what those jobs report. */
@RestController
@Tag(name = "Conversions", description = PairController.DESCRIPTION)
public class Conversions implements JobType<ConversionRequest, ConversionSpec> {
  private final Admission admission;
  private final Pairs pairs;
  private final PairRows rows;
  private final OpenJobs open;
  private final BatchFiles batchFiles;
  private final ScheduledColumns scheduled;
  private final JsonMapper json;

  Conversions(
      Admission admission,
      Pairs pairs,
      PairRows rows,
      OpenJobs open,
      BatchFiles batchFiles,
      ScheduledColumns scheduled,
      JsonMapper json) {
    this.scheduled = scheduled;
    this.rows = rows;
    this.open = open;
    this.batchFiles = batchFiles;
    this.admission = admission;
    this.pairs = pairs;
    this.json = json;
  }

  @PostMapping("/api/v1/conversions")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Submit a conversion")
  ResponseEntity<Job> submitConversion(
      @RequestBody Unchecked<ConversionRequest> request, Submitter submitter) {
    return submitter.submit(this, request);
  }

  @Override
  public Shape<ConversionRequest, ConversionSpec> shape() {
    return new Shape<>(
        "conversion",
        List.of(ConversionSpec.TYPE),
        ConversionRequest.class,
        ConversionSpec.class,
        Map.of(ConversionResult.KIND, ConversionResult.class));
  }

  @Override
  public Submission check(ConversionRequest request, Caller caller, Faults faults) {
    JobOptions options = admission.check(request.job(), faults);
    return new Submission(
        work(request.conversion().toSpec(admission.roots(options), faults)), options);
  }

  @Override
  public void checkCommitTrigger(ConversionRequest request, Faults faults) {
    Faults own = faults.under(shape().field());
    if (request.conversion().syncJson() != null) {
      own.add("syncJson", "cannot be followed; list its tables under syncs, or use a cron");
    }
    if (Boolean.TRUE.equals(request.conversion().dryRun())) {
      own.add("dryRun", "cannot be combined with the trigger COMMIT");
    }
    if (request.conversion().dropsHistoryOfAny()) {
      own.add(
          "retain",
          "cannot be 0s with the trigger COMMIT: that is for one run. Give retainCount 0 to keep no history");
    }
  }

  @Override
  public void checkAgainstSchedules(Run<ConversionSpec> run) {
    scheduled.requireNoneUndoes(run.engine(), batchFiles.entries(run));
  }

  @Override
  public Duration keepWarm(ConversionSpec spec) {
    return spec.following() == null ? Duration.ZERO : spec.following().keepWarm();
  }

  public JobPayload work(ConversionSpec spec) {
    List<String> exclusive = new ArrayList<>();
    List<String> shared = new ArrayList<>();
    for (SyncEntry entry : spec.syncs()) {
      String schema = LockNames.schema(entry.cowCatalog(), entry.cowSchema());
      shared.add(schema);
      exclusive.add(
          entry.morTable() == null ? schema : LockNames.table(entry.target(entry.morTable())));
    }
    return new JobPayload(ConversionSpec.TYPE, json.writeValueAsString(spec), exclusive, shared);
  }

  @Override
  public JobAccess reach(String engine, ConversionSpec spec) {
    List<String> worksOn = new ArrayList<>();
    List<Scope> subjects = new ArrayList<>();
    List<Scope> paths = new ArrayList<>();
    List<Scope> changes = new ArrayList<>();
    for (SyncEntry entry : spec.syncs()) {
      worksOn.add(entry.source(requireNonNullElse(entry.morTable(), "*")).toString());
      subjects.addAll(Scope.ofSchemas(entry));
      Stream.ofNullable(entry.cowLocation()).map(Scope::ofPath).forEach(paths::add);
      // Only the driver knows the method of a pair whose request names none.
      if (spec.options().compactSource()
          || spec.options().forEntry(entry).pair().wantedMethod() == Method.REGISTER) {
        changes.add(Scope.ofSchema(entry.catalog(), entry.schema()));
      }
    }
    Stream.ofNullable(spec.syncJson()).forEach(worksOn::add);
    Stream.of(spec.syncJson(), spec.outputPath())
        .filter(Objects::nonNull)
        .map(Scope::ofPath)
        .forEach(paths::add);
    return new JobAccess(worksOn, subjects, paths, changes, spec.syncJson() != null);
  }

  @Override
  public JobPayload rerun(Run<ConversionSpec> run, List<String> results, boolean complete) {
    return work(UnfinishedEntries.of(run.spec(), parse(results), complete));
  }

  @Override
  public Run<ConversionSpec> atStart(Run<ConversionSpec> run) {
    List<KnownPair> known = pairs.knownTo(run);
    ConversionSpec spec =
        run.spec().withKnownPairs(known).withLastOptions(pairs.lastOptionsFor(run, known));
    return new Run<>(run.jobId(), run.engine(), spec, run.scopes());
  }

  @Override
  public void onFeed(Run<ConversionSpec> run, List<String> items) {
    List<SyncEntry> entries = new ArrayList<>();
    List<PairName> started = new ArrayList<>();
    for (String item : items) {
      ConversionUpdate update = json.readValue(item, ConversionUpdate.class);
      if (update instanceof ConversionUpdate.BatchEntry batch) {
        entries.add(batch.entry());
      } else if (update instanceof ConversionUpdate.NewPair first) {
        started.add(PairName.of(first.pair()));
      }
    }
    if (!entries.isEmpty()) {
      batchFiles.store(run, entries);
    }
    if (!started.isEmpty()) {
      pairs.started(run, started);
    }
  }

  @Override
  public void onResults(Run<ConversionSpec> run, List<String> results) {
    List<ConversionResult> parsed = parse(results);
    if (!run.spec().options().dryRun()) {
      pairs.takeResults(run, parsed);
    }
    if (run.spec().following() != null) {
      // A table's next sync need not wait for the slowest of this job.
      open.unlock(run.jobId(), parsed.stream().map(Conversions::lockName).toList());
    }
  }

  @Override
  public List<DriverProtocol.Result> missingResults(
      Run<ConversionSpec> run, Job job, Supplier<List<String>> results) {
    if (run.spec().options().dryRun()
        || Objects.equals(job.progress().total(), job.progress().done())) {
      return List.of();
    }
    SyncEntries entries = batchFiles.entries(run);
    return MissingResults.of(
            job, entries, rows.ofSources(run.engine(), entries), parse(results.get()))
        .stream()
        .map(
            result ->
                new DriverProtocol.Result(
                    PairName.of(result).targetKey(),
                    ConversionResult.KIND,
                    result.status().name(),
                    json.writeValueAsString(result)))
        .toList();
  }

  @Override
  public void onEnd(Run<ConversionSpec> run, Job job) {
    if (!run.spec().options().dryRun()) {
      pairs.jobEnded(run, job);
    }
  }

  private static String lockName(ConversionResult result) {
    return LockNames.table(
        new TableName(
            result.targetCatalog(),
            Namespace.parse(result.cowSchema()),
            requireNonNull(result.cowTable())));
  }

  private List<ConversionResult> parse(List<String> results) {
    return results.stream().map(result -> json.readValue(result, ConversionResult.class)).toList();
  }
}
