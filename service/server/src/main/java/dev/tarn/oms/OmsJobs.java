package dev.tarn.oms;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.oms.OmsSourceResult;
import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsStoreResult;
import dev.tarn.contract.oms.OmsStreamResult;
import dev.tarn.contract.oms.OmsTableResult;
import dev.tarn.contract.oms.OmsUpdate;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * The jobs on stores. They find their store by its location, since a job from the watsonx.data
 * route has no store name.
 */
@Component
record OmsJobs(
    StoreLookup lookup,
    Stores stores,
    StoreJobs storeJobs,
    OmsSubmissions submissions,
    CommitRecorder recorder,
    JsonMapper json)
    implements JobType<StepRequest, OmsSpec> {
  @Override
  public Shape<StepRequest, OmsSpec> shape() {
    return new Shape<>(
        "oms",
        Arrays.stream(OmsStep.values()).map(OmsStep::type).toList(),
        StepRequest.class,
        OmsSpec.class,
        Map.of(
            OmsStoreResult.KIND,
            OmsStoreResult.class,
            OmsSourceResult.KIND,
            OmsSourceResult.class,
            OmsStreamResult.KIND,
            OmsStreamResult.class,
            OmsTableResult.KIND,
            OmsTableResult.class));
  }

  @Override
  public Submission check(StepRequest request, Caller caller, Faults faults) {
    StoredStore store = lookup.named(request.store(), request.request().job(), caller, faults);
    return submissions.check(store, request.omsStep(), request.request(), faults);
  }

  @Override
  public Role role(OmsSpec spec) {
    return spec.reset() || spec.step() == OmsStep.FORGET ? Role.ADMIN : Role.OPERATOR;
  }

  @Override
  public boolean continuous(OmsSpec spec) {
    return spec.continuous();
  }

  @Override
  public JobAccess reach(String engine, OmsSpec spec) {
    List<Scope> paths =
        Stream.ofNullable(spec.ingest().checkpointBase()).map(Scope::ofPath).toList();
    String folder = spec.store().folder();
    return stores
        .at(engine, spec.store())
        .map(
            store ->
                new JobAccess(
                    List.of(Scope.ofStore(store.name).name()), store.subjects(), paths, false))
        .orElseGet(
            () -> new JobAccess(List.of(folder), List.of(Scope.ofPath(folder)), paths, true));
  }

  /** The same job again: what the first one finished costs nothing. */
  @Override
  public JobPayload rerun(Run<OmsSpec> run, List<String> results, boolean complete) {
    if (run.spec().reset()) {
      throw ApiException.conflict(
          "NOT_RERUNNABLE",
          "Cannot rerun a reset: the store may have been filled since. Submit a new one.");
    }
    return submissions.work(run.spec());
  }

  /** A declared store follows the tables that its author may reach, whoever refreshes it. */
  @Override
  public Run<OmsSpec> atStart(Run<OmsSpec> run) {
    OmsSpec spec = run.spec();
    StoredStore store = stores.at(run.engine(), spec.store()).orElse(null);
    if (store == null) {
      return run;
    }
    if (spec.continuous()) {
      storeJobs.startedContinuous(store, run.jobId(), requireNonNull(spec.ingest().interval()));
    }
    StoreDeclaration declared = store.declaration();
    OmsSpec.Registration known =
        new OmsSpec.Registration(
            store.id,
            declared.sources(),
            store.lakeId,
            store.reportedThrough,
            stores.tables(store.id),
            store.changesThrough,
            Retention.of(declared),
            recorder.covered(store.id));
    return new Run<>(
        run.jobId(),
        run.engine(),
        spec.registered(requireNonNullElse(spec.snapshots(), declared.snapshots()), known),
        Scopes.parse(store.scopes));
  }

  @Override
  public void onFeed(Run<OmsSpec> run, List<String> items) {
    List<OmsUpdate.Message> messages =
        items.stream().map(item -> json.readValue(item, OmsUpdate.Message.class)).toList();
    recorder.record(messages);
    for (OmsUpdate.Message message : messages) {
      if (message.update() instanceof OmsUpdate.Round round) {
        storeJobs.roundEnded(
            message.key(), run.jobId(), run.spec(), Duration.ofMillis(round.lagMs()));
      }
    }
  }

  @Override
  public void onEnd(Run<OmsSpec> run, Job job) {
    storeJobs.ended(run.spec(), job);
  }
}
