package dev.tarn.oms;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ApiException;
import dev.tarn.contract.input.Durations;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs every read of a store's tables and commits. Those can be slow, so they get only a few of the
 * pool's connections and of the request threads, and leave the rest to jobs, drivers and probes.
 */
@Component
public class StoreReads {
  /**
   * How many of the pool's 16 connections reads may take. Postgres may share this machine's cores
   * with the drivers.
   */
  static final int AT_ONCE = Runtime.getRuntime().availableProcessors() < 8 ? 2 : 4;

  /** How many of the server's 200 threads may run a read or wait for one. */
  static final int ADMITTED = 64;

  /**
   * The limit for the wait for a connection, and for each statement. It must be shorter than the
   * socket's timeout.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final String QUERY_CANCELED = "57014";

  // Parallel workers would take the cores that the limit leaves. Compiling costs more than it
  // gains, and a plan that ignores the parameters cannot see which branches are empty.
  private static final String SETTINGS =
      """
      SELECT set_config('statement_timeout', ?, true), set_config('max_parallel_workers_per_gather', '0', true),
             set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true),
             set_config('work_mem', '32MB', true), set_config('TimeZone', 'UTC', true)
      """;

  private final Semaphore places = new Semaphore(ADMITTED);
  private final Semaphore turns = new Semaphore(AT_ONCE, true);
  private final Stores stores;
  private final JdbcClient jdbc;
  private final TransactionTemplate snapshot;
  private final Duration patience;

  @Autowired
  StoreReads(Stores stores, JdbcClient jdbc, PlatformTransactionManager transactions) {
    this(stores, jdbc, transactions, PATIENCE);
  }

  StoreReads(
      Stores stores, JdbcClient jdbc, PlatformTransactionManager transactions, Duration patience) {
    this.stores = stores;
    this.jdbc = jdbc;
    this.patience = patience;
    snapshot = new TransactionTemplate(transactions);
    snapshot.setReadOnly(true);
    snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
  }

  /** The question is given the store's id, and all its statements see the same commits. */
  public <T> T read(String store, LongFunction<T> question) {
    if (!places.tryAcquire()) {
      throw busy(store);
    }
    try {
      if (!turns.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        throw busy(store);
      }
      try {
        return readAtOnce(store, question);
      } finally {
        turns.release();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw busy(store);
    } finally {
      places.release();
    }
  }

  /** For a driver's start, which has its connection already and must not queue behind users. */
  public <T> T readAtOnce(String store, LongFunction<T> question) {
    try {
      return requireNonNull(
          snapshot.execute(
              status -> {
                jdbc.sql(SETTINGS).param(String.valueOf(patience.toMillis())).query().singleRow();
                return question.apply(stores.get(store).id);
              }));
    } catch (DataAccessException e) {
      // Not a 5xx: clients would repeat it.
      if (e.getCause() instanceof SQLException cause
          && QUERY_CANCELED.equals(cause.getSQLState())) {
        throw new ApiException(
            HttpStatus.UNPROCESSABLE_CONTENT,
            "READ_TIMEOUT",
            "Cannot read the store %s: Postgres took longer than %s. Ask for a shorter period, a longer interval or fewer tables."
                .formatted(store, Durations.format(patience)));
      }
      throw e;
    }
  }

  private static ApiException busy(String store) {
    return new ApiException(
        HttpStatus.TOO_MANY_REQUESTS,
        "TOO_MANY_READS",
        "Cannot read the store "
            + store
            + ": too many reads of stores are waiting. Try again shortly.");
  }
}
