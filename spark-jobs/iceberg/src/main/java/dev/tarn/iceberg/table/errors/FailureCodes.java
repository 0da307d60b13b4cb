package dev.tarn.iceberg.table.errors;

import dev.tarn.driver.storage.StorageFault;
import dev.tarn.driver.storage.Types;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.spark.SparkException;
import org.jspecify.annotations.Nullable;

/** Chooses an exception's code, by the types of its causes and the HTTP status that they carry. */
final class FailureCodes {
  /** Spark reports its own end, and a lost executor, only in text. */
  private static final Pattern SPARK_IS_LOST =
      Pattern.compile(
          String.join(
              "|",
              "SparkContext was shut down",
              "stopped SparkContext",
              "SparkContext has been shutdown",
              "Master removed our application",
              "ExecutorLostFailure",
              "FetchFailedException"));

  // While a REST catalog is being opened, only Iceberg's message has the status, and before 1.11
  // not even that. Later requests throw a RestStatus.
  private static final Pattern WITH_STATUS = Pattern.compile("Unable to process \\(code: (\\d{3})");
  private static final Pattern THROTTLED_WITHOUT_STATUS =
      Pattern.compile(
          "Unable to process: (?i).*(too many|slow down|throttl|rate.(limit|exceeded)|limit.exceeded)");

  private final List<Throwable> causes;
  private final @Nullable StorageFault fault;

  FailureCodes(Throwable thrown) {
    causes = ExceptionUtils.getThrowableList(thrown);
    fault = StorageFault.of(thrown);
  }

  ErrorCode code() {
    if (fault == StorageFault.NO_CLIENT) {
      return ErrorCode.MISSING_JAR;
    }
    if (fault == StorageFault.FULL) {
      return ErrorCode.STORAGE_FULL;
    }
    if (fault == StorageFault.DENIED || causes.stream().anyMatch(FailureCodes::isDenial)) {
      return ErrorCode.ACCESS_DENIED;
    }
    if (anyIs(CommitFailedException.class, AlreadyExistsException.class)
        || causes.stream().anyMatch(FailureCodes::isDuplicateKey)) {
      return ErrorCode.CONFLICT;
    }
    if ((fault != null && fault.mayPass()) || causes.stream().anyMatch(FailureCodes::isOutage)) {
      return ErrorCode.UNAVAILABLE;
    }
    if (anyIs(UnsupportedOperationException.class, ValidationException.class)) {
      return ErrorCode.UNSUPPORTED_TABLE;
    }
    if (fault == StorageFault.MISSING
        || anyIs(NotFoundException.class)
        || causes.stream().anyMatch(FailureCodes::isLengthOfMissingBlob)) {
      return ErrorCode.FILE_MISSING;
    }
    if (fault == StorageFault.REJECTED) {
      return ErrorCode.REQUEST_REJECTED;
    }
    if (anyIs(ChecksumException.class)) {
      return ErrorCode.FILES_UNREADABLE;
    }
    if (anyIs(IOException.class, SQLException.class)) {
      return ErrorCode.UNAVAILABLE;
    }
    return anyIs(RESTException.class) ? ErrorCode.UNSUPPORTED_CATALOG : ErrorCode.UNEXPECTED;
  }

  boolean isThrottling() {
    return fault == StorageFault.THROTTLED
        || causes.stream().anyMatch(cause -> restStatusOf(cause) == RestStatus.TOO_MANY_REQUESTS);
  }

  private boolean anyIs(Class<?>... kinds) {
    return Stream.of(kinds).anyMatch(kind -> causes.stream().anyMatch(kind::isInstance));
  }

  private static boolean isDenial(Throwable cause) {
    return cause instanceof ForbiddenException
        || cause instanceof NotAuthorizedException
        || Types.isAny(cause, "NessieForbiddenException", "NessieNotAuthorizedException")
        || (cause instanceof SQLException sql
            && Stream.of("28", "42501").anyMatch(String.valueOf(sql.getSQLState())::startsWith));
  }

  /** Before Iceberg 1.11, a JDBC catalog on Postgres reports a name that was just taken so. */
  private static boolean isDuplicateKey(Throwable cause) {
    return cause instanceof SQLException sql && "23505".equals(sql.getSQLState());
  }

  private static boolean isOutage(Throwable cause) {
    return cause instanceof CommitStateUnknownException
        || cause instanceof ServiceFailureException
        || cause instanceof ServiceUnavailableException
        || RestStatus.mayPass(restStatusOf(cause))
        || Types.isAny(
            cause,
            "TTransportException",
            "RuntimeMetaException",
            "NessieUnavailableException",
            "NessieInternalServerException",
            "FetchFailedException")
        || ((cause instanceof SparkException || cause instanceof IllegalStateException)
            && SPARK_IS_LOST.matcher(cause.toString()).find());
  }

  /** Returns 0 if it has none. */
  private static int restStatusOf(Throwable cause) {
    if (cause instanceof RestStatus answer) {
      return answer.status();
    }
    if (Types.isAny(cause, "NessieBackendThrottledException")) {
      return RestStatus.TOO_MANY_REQUESTS;
    }
    String message = cause instanceof RESTException ? String.valueOf(cause.getMessage()) : "";
    Matcher status = WITH_STATUS.matcher(message);
    if (status.lookingAt()) {
      return Integer.parseInt(status.group(1));
    }
    return THROTTLED_WITHOUT_STATUS.matcher(message).lookingAt() ? RestStatus.TOO_MANY_REQUESTS : 0;
  }

  /** GCSFileIO asks for the size of a blob without checking that it found one. */
  private static boolean isLengthOfMissingBlob(Throwable cause) {
    return cause instanceof NullPointerException
        && Stream.of(cause.getStackTrace())
            .limit(1)
            .anyMatch(frame -> frame.getClassName().endsWith(".GCSInputFile"));
  }
}
