package dev.tarn.iceberg.table.catalog;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.jdbc.UncheckedSQLException;

/** Retries throttled catalog requests, and classifies the failures of others. */
final class CatalogRequests {
  private static final int THROTTLED_ROUNDS = 3;

  // Iceberg's REST client honours a few Retry-After answers and then gives up, without telling
  // their value. Waiting as long as the attempt took is at least that long.
  private static final RetryPolicy<Object> WHEN_THROTTLED =
      RetryPolicy.builder()
          .handleIf((Throwable thrown) -> TableFailure.isThrottling(thrown))
          .withMaxAttempts(THROTTLED_ROUNDS)
          .withDelayFn(context -> context.getElapsedAttemptTime())
          .build();

  private CatalogRequests() {}

  static <T> T retryIfThrottled(Supplier<T> request) {
    try {
      return Failsafe.with(WHEN_THROTTLED).get(request::get);
    } catch (FSError | LinkageError e) {
      // Each is one table's fault: Hadoop's local file system cannot write its metadata file, or
      // the engine lacks a library for its storage.
      throw TableFailure.of(e);
    }
  }

  /** Whether the catalog answered that it does not do this, or not for this table. */
  static boolean isRejection(RuntimeException e) {
    return e instanceof UnsupportedOperationException
        || e instanceof IllegalArgumentException
        || e instanceof ValidationException
        || TableFailure.of(e).code() == ErrorCode.UNSUPPORTED_CATALOG;
  }

  /** Whether the catalog answered no. After any other failure the request may still take effect. */
  static boolean isRefusal(RuntimeException e) {
    return !(e instanceof CommitStateUnknownException)
        && (e instanceof CommitFailedException
            || e instanceof AlreadyExistsException
            || (e instanceof UncheckedSQLException
                && TableFailure.of(e).code() == ErrorCode.CONFLICT)
            || e instanceof NoSuchTableException
            || e instanceof NoSuchNamespaceException
            || isRejection(e)
            || TableFailure.isThrottling(e)
            || List.of(ErrorCode.ACCESS_DENIED, ErrorCode.STORAGE_FULL)
                .contains(TableFailure.of(e).code()));
  }
}
