package dev.tarn.oms;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Names;
import dev.tarn.contract.oms.StoreLocation;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobOptionsInput;
import dev.tarn.security.Caller;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Finds the store that a job names. */
@Component
public final class StoreLookup {
  /** For the routes of such jobs. */
  public static final String TAG_DESCRIPTION = StoreController.DESCRIPTION;

  private final Stores stores;
  private final Admission admission;

  StoreLookup(Stores stores, Admission admission) {
    this.stores = stores;
    this.admission = admission;
  }

  /** A store that a route names is missing with 404, not 400. */
  public void require(String name) {
    stores.get(name);
  }

  /** Empty unless there is such a store on this engine. */
  public Optional<StoreLocation> locationOf(String name, String engine) {
    return stores
        .find(name)
        .filter(store -> store.engine.equals(engine))
        .map(StoredStore::location);
  }

  /**
   * Checks the options of a job that runs on the store's engine. Throws if there is no such store.
   */
  public JobOptions options(
      @Nullable String name, JobOptionsInput job, Caller caller, Faults faults) {
    return options(named(name, job, caller, faults), job, faults);
  }

  JobOptions options(StoredStore store, JobOptionsInput job, Faults faults) {
    if (job.engine() != null && !job.engine().equals(store.engine)) {
      faults.add("engine", "must be left out, or be the store's: " + store.engine);
    }
    return admission.check(job.on(store.engine), faults);
  }

  /** Returns the store, or throws with the faults of the job's options too. */
  StoredStore named(@Nullable String name, JobOptionsInput job, Caller caller, Faults faults) {
    StoredStore store = faults.require("store", name, given -> declared(given, caller));
    if (store == null) {
      admission.check(job, faults);
      throw faults.refusal();
    }
    return store;
  }

  private StoredStore declared(String name, Caller caller) {
    caller.require(List.of(Scope.ofStore(name)), "use the store " + name);
    return stores
        .find(name)
        .orElseThrow(
            () -> {
              List<String> known =
                  stores.list().stream()
                      .filter(store -> caller.reaches(store.subjects()))
                      .map(store -> store.name)
                      .toList();
              return new IllegalArgumentException(
                  "'" + name + "' " + Names.unknown("store", name, known));
            });
  }
}
