package dev.tarn.iceberg.table.errors;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.driver.JobError;
import dev.tarn.contract.driver.Shortage;
import dev.tarn.driver.FailedAttempts;
import dev.tarn.driver.JobFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of a job that failed, and the job's own failure that follows from them. */
public record FailedTables(List<TableFailure> failures, int tables) {

  private static final int MESSAGES_PER_JOB = 10;

  /** A result has failed if it has an error code. */
  public static <R> FailedTables among(
      List<R> results,
      Function<R, @Nullable String> errorCode,
      Function<R, @Nullable String> message) {
    List<TableFailure> failures = new ArrayList<>();
    for (R result : results) {
      String code = errorCode.apply(result);
      if (code != null) {
        failures.add(ErrorCode.valueOf(code).because(requireNonNull(message.apply(result))));
      }
    }
    return new FailedTables(failures, results.size());
  }

  public void throwIfAny() {
    throwIfAny(anyIsRetryable());
  }

  public void throwIfAny(boolean retryable) {
    if (!failures.isEmpty()) {
      String first = requireNonNull(failures.get(0).getMessage());
      throw new JobFailure(new JobError("TABLES_FAILED", summary(first), retryable));
    }
  }

  /**
   * Fails the job with a code of its own if a table ran out of memory. The job is retried once,
   * since other tables or earlier jobs may have used up the memory.
   */
  public void throwIfOutOfMemory(FailedAttempts earlier) {
    String messages =
        failures.stream()
            .filter(failure -> failure.code() == ErrorCode.OUT_OF_MEMORY)
            .limit(MESSAGES_PER_JOB)
            .map(TableFailure::getMessage)
            .collect(Collectors.joining(" "));
    if (!messages.isEmpty()) {
      throw new JobFailure(
          new JobError(
              Shortage.CODE, summary(messages), !earlier.ranOutOfMemory() || anyIsRetryable()));
    }
  }

  public String summary(String details) {
    return "%d of %d tables failed. %s".formatted(failures.size(), tables, details);
  }

  public boolean anyIsRetryable() {
    return failures.stream().map(TableFailure::code).anyMatch(ErrorCode::isRetryable);
  }
}
