package dev.tarn.oms;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.oms.OmsSpec;
import dev.tarn.contract.oms.OmsStatus;
import dev.tarn.contract.oms.OmsStep;
import dev.tarn.contract.oms.OmsStoreResult;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.driver.storage.StorageFault;
import dev.tarn.oms.ingest.Ingest;
import dev.tarn.oms.paths.Discovery;
import dev.tarn.oms.paths.PathConfig;
import dev.tarn.oms.paths.Watchlist;
import dev.tarn.oms.process.Processor;
import dev.tarn.oms.results.ItemError;
import dev.tarn.oms.results.Results;
import dev.tarn.oms.results.ServiceFeed;
import dev.tarn.oms.retention.Housekeeping;
import dev.tarn.oms.store.DeltaSessions;
import dev.tarn.oms.store.DeltaVersion;
import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.Initializer;
import dev.tarn.oms.store.Metastore;
import dev.tarn.oms.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Runs one step on an operational metrics store. One table's failure does not stop the others. */
public final class OmsJob {
  private final JobContext context;
  private final OmsSpec spec;
  private final Store store;
  private final Results results;
  private final Processor processor;
  private final Housekeeping housekeeping;

  private OmsJob(JobContext context, OmsSpec spec, Store store) {
    this.context = context;
    this.spec = spec;
    this.store = store;
    ServiceFeed feed = new ServiceFeed(context.reporter(), spec.registration(), store.id());
    this.results = new Results(context.reporter(), feed);
    this.processor = new Processor(store, spec.maxSnapshotRows(), results, feed);
    Duration retention = spec.registration() == null ? null : spec.registration().retention();
    this.housekeeping = new Housekeeping(store, retention, context.allowedRoots(), results, feed);
  }

  /**
   * A continuous job ends when its thread is interrupted.
   *
   * @throws JobFailure if the store cannot be used, or a source, stream or table failed
   */
  public static void run(JobContext context, OmsSpec spec) {
    SparkSession spark = DeltaSessions.open(context.spark());
    SparkSession.setActiveSession(spark);
    try {
      Store store =
          new Initializer(spark, spec, context.allowedRoots(), context.scopes())
              .open(initializes(spec));
      new OmsJob(context, spec, store).run();
    } catch (IOException e) {
      throw storageFailure(spec, e);
    } catch (RuntimeException e) {
      throw e instanceof JobFailure || StorageFault.of(e) == null ? e : storageFailure(spec, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw JobFailure.retryable("INTERRUPTED", "The job was stopped.");
    } catch (LinkageError e) {
      DeltaVersion.blame(e);
      throw e;
    } finally {
      SparkSession.setActiveSession(context.spark());
    }
  }

  private static JobFailure storageFailure(OmsSpec spec, Exception e) {
    ItemError error = ItemError.storage("Cannot use the store at " + spec.store().folder(), e);
    return new JobFailure(new JobError(error.code(), error.message(), error.retryable()));
  }

  private static boolean initializes(OmsSpec spec) {
    return spec.step() == OmsStep.INITIALIZE || !spec.skipInitialize();
  }

  private void run() throws IOException, InterruptedException {
    List<String> created = List.of();
    if (initializes(spec)) {
      created = Initializer.createTables(store);
      new Metastore(store.spark())
          .register(store, spec.store().dbName(), context.scopes(), results::warn);
    }
    switch (spec.step()) {
      case INITIALIZE -> {
        PathConfig.saveSources(store, spec);
        OmsStatus status = created.isEmpty() ? OmsStatus.UNCHANGED : OmsStatus.SUCCEEDED;
        results.store(new OmsStoreResult(store.folder().toString(), status, spec.reset(), created));
      }
      case CONFIGURE_PATHS -> paths().configure();
      case INGEST -> ingest(() -> {});
      case PROCESS -> process();
      case REFRESH -> ingest(this::process);
      case FORGET -> {
        processor.run();
        housekeeping.forget(requireNonNull(spec.forget()));
      }
    }
    results.finish();
  }

  private void process() throws IOException {
    housekeeping.runIfDue(processor.run());
  }

  private void ingest(Ingest.Round afterRound) throws IOException, InterruptedException {
    Discovery discovery = new Discovery(paths(), !spec.skipPathConfig());
    reportDropped(discovery.watchlist());
    boolean again;
    do {
      try (Ingest ingest = new Ingest(store, spec.ingest(), discovery, results)) {
        again = ingest.run(afterRound);
      }
    } while (again);
  }

  private void reportDropped(Watchlist watchlist) {
    Set<String> unseen =
        new TreeSet<>(spec.registration() == null ? List.of() : spec.registration().tables());
    watchlist
        .streams()
        .values()
        .forEach(tables -> tables.forEach(table -> unseen.remove(table.toString())));
    for (String table : unseen) {
      try {
        if (watchlist.admits().test(new Path(table))
            && !store.storage().exists(new Path(table, HadoopFiles.LOG))) {
          results.gone(table);
        }
      } catch (IOException e) {
        results.warn("Cannot tell whether " + table + " is still there: " + e);
      }
    }
  }

  private PathConfig paths() {
    return new PathConfig(store, spec, context.allowedRoots(), context.scopes(), results);
  }
}
