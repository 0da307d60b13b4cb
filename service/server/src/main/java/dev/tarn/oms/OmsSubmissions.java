package dev.tarn.oms;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InputMapper;
import dev.tarn.contract.oms.IngestOptions;
import dev.tarn.contract.oms.OmsConf;
import dev.tarn.contract.oms.OmsFlags;
import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.StoreLocation;
import dev.tarn.engines.Engine;
import dev.tarn.engines.Engines;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobOptionsInput;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.Submission;
import dev.tarn.security.Hashes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Turns requests for work on a store into jobs. */
@Component
public class OmsSubmissions {
  private static final int MAX_NAMED_STREAMS = 500;

  private final Admission admission;
  private final StoreLookup lookup;
  private final Engines engines;

  private final JsonMapper json;

  OmsSubmissions(Admission admission, StoreLookup lookup, Engines engines, JsonMapper json) {
    this.admission = admission;
    this.lookup = lookup;
    this.engines = engines;

    this.json = json;
  }

  /** Returns the submission, or throws with these faults and all that were collected before. */
  Submission check(StoredStore store, OmsStep step, OmsRequest request, Faults faults) {
    JobOptionsInput job = request.job();
    JobOptions options = lookup.options(store, job, faults);
    OmsConf own = new OmsConf(List.of(options.conf()), faults.under("conf"));
    own.refuseLocation("cannot be set here: the store has its own baseLocation and dbName");
    OmsSpec spec = spec(store, step, request, options, faults);
    if (spec.reset() && requireNonNullElse(job.maxAttempts(), 1) != 1) {
      faults.add(
          "maxAttempts", "must be 1: a retried reset could wipe what was ingested in between");
      throw faults.refusal();
    }
    return submission(spec, options, job.timeout() != null);
  }

  /** The job that forgets a table's history, with the engine's settings. */
  Submission forget(StoredStore store, String puid) {
    Faults faults = new Faults();
    OmsRequest defaults = InputMapper.bind(Map.of(), OmsRequest.class, faults);
    JobOptions options = admission.check(defaults.job().on(store.engine), faults);
    OmsSpec spec = spec(store, OmsStep.PROCESS, defaults, options, faults);
    return submission(spec.forgetting(puid), options, false);
  }

  private OmsSpec spec(
      StoredStore store, OmsStep step, OmsRequest request, JobOptions options, Faults faults) {
    return request
        .options()
        .toSpec(
            step,
            store.location(),
            null,
            conf(options, faults.under("conf")),
            admission.roots(options),
            faults);
  }

  /** As {@link #check}, for DeltaOMS's flags. The store need not have been declared. */
  public OmsSpec parse(OmsStep step, List<String> flags, JobOptions options, Faults faults) {
    return OmsFlags.parse(step, flags, conf(options, faults), admission.roots(options), faults);
  }

  /** A continuous job has no default timeout, and a reset is tried only once. */
  public Submission submission(OmsSpec spec, JobOptions options, boolean timeoutGiven) {
    JobOptions timed = spec.continuous() && !timeoutGiven ? options.withoutTimeout() : options;
    return new Submission(work(spec), spec.reset() ? timed.withRetries(1, null) : timed);
  }

  /**
   * Jobs wait for each other by step and stream, and a reset for all of them. A job that ends by
   * itself runs beside those that are continuous.
   */
  JobPayload work(OmsSpec spec) {
    String store = target(spec.store());
    String step = store + (spec.continuous() ? ":" : ":once:") + spec.step();
    List<String> exclusive = new ArrayList<>(spec.reset() ? List.of(store) : List.of());
    IngestOptions ingest = spec.ingest();
    if (spec.step() == OmsStep.INGEST
        && ingest.endingStream() - ingest.startingStream() < MAX_NAMED_STREAMS) {
      IntStream.rangeClosed(ingest.startingStream(), ingest.endingStream())
          .forEach(stream -> exclusive.add(step + ":" + stream));
    } else {
      exclusive.add(step);
    }
    return new JobPayload(
        spec.step().type(),
        json.writeValueAsString(spec),
        exclusive,
        spec.continuous() ? List.of(step) : List.of(store, step));
  }

  /** Each continuous job at this place has one of these targets. */
  static List<String> ingestTargets(StoreLocation place) {
    return List.of(target(place) + ":" + OmsStep.INGEST, target(place) + ":" + OmsStep.REFRESH);
  }

  private static String target(StoreLocation place) {
    return "oms:" + Hashes.sha256(Stores.folder(place));
  }

  private OmsConf conf(JobOptions options, Faults faults) {
    Optional<Engine> engine = engines.find(options.engine());
    try {
      return new OmsConf(
          List.of(engine.isPresent() ? engine.get().fileConf() : Map.of(), options.conf()), faults);
    } catch (IOException e) {
      faults.add("engine", String.valueOf(e.getMessage()));
      throw faults.refusal();
    }
  }
}
