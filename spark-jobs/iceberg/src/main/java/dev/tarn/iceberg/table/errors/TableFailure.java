package dev.tarn.iceberg.table.errors;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.driver.Shortage;
import dev.tarn.driver.storage.MissingJar;
import java.util.List;
import org.apache.commons.lang3.SerializationException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.jspecify.annotations.Nullable;

/** A failure of one table, with a code and a reason that users can read. */
public final class TableFailure extends RuntimeException {
  private final ErrorCode code;
  private final @Nullable String file;

  TableFailure(ErrorCode code, String reason, @Nullable String file) {
    super(reason);
    this.code = code;
    this.file = file;
  }

  /** Classifies any exception. */
  public static TableFailure of(Throwable thrown) {
    List<Throwable> causes = ExceptionUtils.getThrowableList(thrown);
    // This comes first, since only Spark's wrapper tells whether driver or executor ran out.
    Shortage shortage = Shortage.of(thrown);
    if (shortage != null) {
      return ErrorCode.OUT_OF_MEMORY.because(shortage.reason(), thrown);
    }
    for (Throwable cause : causes) {
      if (cause instanceof TableFailure failure) {
        return failure;
      }
    }
    // Spark wraps a task's failure in stage and task numbers.
    String outer =
        firstLine(
            causes.stream()
                .filter(cause -> !(cause instanceof SparkException))
                .findFirst()
                .orElse(thrown));
    String root = firstLine(causes.get(causes.size() - 1));
    String reason = outer.contains(root) ? outer : outer + ": " + root;
    return new FailureCodes(thrown)
        .code()
        .because(requireNonNullElse(MissingJar.adviceFor(thrown), reason), thrown);
  }

  /**
   * Like {@link #of}, for a failure while this file was read. It blames the file's content for a
   * failure of no known kind.
   */
  public static TableFailure inFile(String location, Throwable thrown) {
    TableFailure failure = of(thrown);
    boolean isUnknown = failure.code == ErrorCode.UNEXPECTED;
    if (failure.file != null || !(isUnknown || failure.code.isDamage())) {
      return failure;
    }
    String reason = String.valueOf(failure.getMessage());
    TableFailure blamed =
        new TableFailure(
            isUnknown ? ErrorCode.FILES_UNREADABLE : failure.code,
            isUnknown || !reason.contains(location)
                ? "cannot read the rows of %s: %s".formatted(location, reason)
                : reason,
            location);
    blamed.initCause(thrown);
    return blamed;
  }

  /** Whether a service refused the request because of a rate limit. */
  public static boolean isThrottling(Throwable thrown) {
    return new FailureCodes(thrown).isThrottling();
  }

  public ErrorCode code() {
    return code;
  }

  /** The location of the file that is damaged or missing, if that is known. */
  public @Nullable String file() {
    return file;
  }

  /**
   * Spark sends the driver only the text of a failure that it cannot serialize, and Azure's hold
   * their HTTP response.
   */
  private Object writeReplace() {
    try {
      SerializationUtils.serialize(getCause());
      return this;
    } catch (SerializationException e) {
      return new TableFailure(code, String.valueOf(getMessage()), file);
    }
  }

  private static String firstLine(Throwable thrown) {
    String message = thrown.getMessage();
    // A line that ends in a colon goes on in the next.
    return message == null
        ? thrown.getClass().getSimpleName()
        : message.replaceAll(":\\s*\\R\\s*", ": ").lines().findFirst().orElse("");
  }
}
