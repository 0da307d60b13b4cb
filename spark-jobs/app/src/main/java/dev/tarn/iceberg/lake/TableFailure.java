package dev.tarn.iceberg.lake;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.security.AccessControlException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.spark.SparkException;

/** A failure of one table, with a code and a reason that users can read. */
public final class TableFailure extends RuntimeException {
  // Thrift and the storage SDKs are optional, and Spark tells of its own losses only in text.
  private static final List<String> PASSING_SIGNS =
      List.of(
          "TTransportException",
          "RuntimeMetaException",
          "SdkClientException",
          "Status Code: 5",
          "Status Code: 429",
          "ThrottlingException",
          "SparkContext was shut down",
          "stopped SparkContext",
          "SparkContext has been shutdown",
          "Master removed our application",
          "ExecutorLostFailure",
          "FetchFailedException");

  private final ErrorCode code;

  TableFailure(ErrorCode code, String reason) {
    super(reason);
    this.code = code;
  }

  /** Names the cause of any exception. */
  public static TableFailure of(Throwable thrown) {
    if (thrown instanceof TableFailure failure) {
      return failure;
    }
    List<Throwable> causes = ExceptionUtils.getThrowableList(thrown);
    // Spark wraps a task's failure in stage and task numbers.
    String outer =
        firstLine(
            causes.stream()
                .filter(cause -> !(cause instanceof SparkException))
                .findFirst()
                .orElse(thrown));
    String root = firstLine(causes.get(causes.size() - 1));
    TableFailure failure =
        codeOf(causes).because(outer.contains(root) ? outer : outer + ": " + root);
    failure.initCause(thrown);
    return failure;
  }

  public ErrorCode code() {
    return code;
  }

  private static ErrorCode codeOf(List<Throwable> causes) {
    if (causes.stream().anyMatch(TableFailure::isDenial)) {
      return ErrorCode.ACCESS_DENIED;
    }
    if (causes.stream().anyMatch(CommitFailedException.class::isInstance)) {
      return ErrorCode.CONFLICT;
    }
    if (causes.stream().anyMatch(UnsupportedOperationException.class::isInstance)) {
      return ErrorCode.UNSUPPORTED_TABLE;
    }
    return causes.stream().anyMatch(TableFailure::isPassing)
        ? ErrorCode.UNAVAILABLE
        : ErrorCode.UNEXPECTED;
  }

  private static boolean isDenial(Throwable cause) {
    return cause instanceof ForbiddenException
        || cause instanceof NotAuthorizedException
        || cause instanceof AccessDeniedException
        || cause instanceof AccessControlException
        || (cause instanceof SQLException sql
            && Stream.of("28", "42501").anyMatch(String.valueOf(sql.getSQLState())::startsWith));
  }

  private static boolean isPassing(Throwable cause) {
    return cause instanceof IOException
        || cause instanceof SQLException
        || cause instanceof NotFoundException
        || cause instanceof CommitStateUnknownException
        || cause instanceof ServiceFailureException
        || cause instanceof ServiceUnavailableException
        || PASSING_SIGNS.stream().anyMatch(cause.toString()::contains);
  }

  private static String firstLine(Throwable thrown) {
    String message = thrown.getMessage();
    // A line that ends in a colon goes on in the next.
    return message == null
        ? thrown.getClass().getSimpleName()
        : message.replaceAll(":\\s*\\R\\s*", ": ").lines().findFirst().orElse("");
  }
}
