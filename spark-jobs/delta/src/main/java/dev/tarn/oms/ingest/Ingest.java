package dev.tarn.oms.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.oms.IngestOptions;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.driver.JobFailure;
import dev.tarn.oms.paths.Watchlist;
import dev.tarn.oms.paths.Wildcard;
import dev.tarn.oms.results.Results;
import dev.tarn.oms.store.Change;
import dev.tarn.oms.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;

/**
 * Copies new commits of the watched tables into {@code rawactions}. Closing it stops its streams.
 */
public final class Ingest implements AutoCloseable {
  private static final int MAX_RUNNING = 50;
  private static final int LISTERS = 16;

  /** What the streams of a job have in common. */
  record Shared(
      Store store,
      IngestOptions options,
      Predicate<Path> admits,
      Predicate<Path> searches,
      Path checkpoints,
      Committer committer,
      ExecutorService listers,
      Results results) {}

  /** What a job does when its streams have had a turn. */
  public interface Round {
    void run() throws IOException;
  }

  private final Shared job;
  private final List<WildcardQuery> queries = new ArrayList<>();
  private final ExecutorService threads = Executors.newFixedThreadPool(MAX_RUNNING);
  private final ExecutorService rounds = Executors.newSingleThreadExecutor();
  private final CompletionService<Boolean> running = new ExecutorCompletionService<>(threads);

  public Ingest(Store store, IngestOptions options, Watchlist watchlist, Results results)
      throws IOException {
    Change.retrying(() -> CatalogManaged.catchUp(store));
    job =
        new Shared(
            store,
            options,
            watchlist.admits(),
            watchlist.searches(),
            store.checkpoints(options.checkpointBase()),
            new Committer(store),
            Executors.newFixedThreadPool(LISTERS),
            results);
    String range = "the streams " + options.startingStream() + " to " + options.endingStream();
    int number = 0;
    for (Map.Entry<Wildcard, Set<Path>> stream : watchlist.streams().entrySet()) {
      WildcardQuery query = new WildcardQuery(job, ++number, stream.getKey(), stream.getValue());
      if (number >= options.startingStream() && number <= options.endingStream()) {
        queries.add(query);
      } else {
        query.skip("Not run: this job has " + range + ".");
      }
    }
    if (number == 0) {
      results.warn(
          "There is nothing to ingest: "
              + store.name(OmsTable.PATH_CONFIG)
              + " lists no table to follow.");
    } else if (queries.size() < number) {
      results.warn(
          "%d of %d streams were not run: this job has %s. Run the others with startingStream and endingStream, or use refresh."
              .formatted(number - queries.size(), number, range));
    }
  }

  /**
   * Ingests what is there. With an interval it goes on until the thread is interrupted or a stream
   * fails.
   *
   * @param afterRound runs at the end, and once per interval
   */
  public void run(Round afterRound) throws IOException, InterruptedException {
    Duration interval = job.options().interval();
    if (interval == null || queries.isEmpty()) {
      catchUp();
      finish(afterRound);
    } else if (queries.size() <= MAX_RUNNING) {
      queries.forEach(query -> running.submit(() -> query.run(interval)));
      Future<Boolean> ended;
      while ((ended = running.poll(interval.toMillis(), TimeUnit.MILLISECONDS)) == null) {
        finish(afterRound);
      }
      if (outcome(ended)) {
        throw new JobFailure(
            new JobError(
                "STREAM_FAILED",
                "Cannot go on ingesting: a stream was stopped from outside the job.",
                true));
      }
    } else {
      // Too many to keep open, so they take turns.
      while (catchUp()) {
        finish(afterRound);
        Thread.sleep(interval.toMillis());
      }
    }
  }

  private boolean catchUp() throws InterruptedException {
    queries.forEach(query -> running.submit(() -> query.run(null)));
    boolean allWell = true;
    for (int i = 0; i < queries.size(); i++) {
      allWell &= outcome(running.take());
    }
    return allWell;
  }

  // The job's own thread only waits. Delta and Hadoop can swallow an interrupt that reaches them.
  private void finish(Round round) throws InterruptedException {
    outcome(
        rounds.submit(
            () -> {
              round.run();
              return true;
            }));
  }

  private static boolean outcome(Future<Boolean> ended) throws InterruptedException {
    try {
      return ended.get();
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    rounds.shutdownNow();
    // An interrupt is how a continuous job is ended, and its streams must stop all the same.
    boolean interrupted = Thread.interrupted();
    try {
      if (!threads.awaitTermination(1, TimeUnit.MINUTES)
          || !rounds.awaitTermination(1, TimeUnit.MINUTES)) {
        job.results().warn("A stream or its processing did not stop within a minute.");
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    job.listers().shutdown();
  }
}
