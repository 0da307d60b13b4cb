package dev.tarn.driver.storage;

import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Why a request to storage or to a cloud's service failed, by the exception's type and the HTTP
 * status. None of these says anything about a file's content.
 */
public enum StorageFault {
  /** The engine lacks the storage's client. See {@link MissingJar}. */
  NO_CLIENT,
  FULL,
  DENIED,
  THROTTLED,
  /** It failed or did not answer, or a token has expired that a new attempt would renew. */
  UNAVAILABLE,
  /** The file is not there. */
  MISSING,
  /** It answered no for another reason, as it does for a bucket that does not exist. */
  REJECTED;

  // AWS answers most of these with 400, and Google its rate limits also with 403.
  private static final Set<String> THROTTLED_CODES =
      Set.of(
          "Throttling",
          "ThrottlingException",
          "TooManyRequestsException",
          "RequestLimitExceeded",
          "rateLimitExceeded",
          "userRateLimitExceeded");
  private static final Set<String> PASSING_CODES =
      Set.of(
          "ExpiredToken",
          "ExpiredTokenException",
          "TokenRefreshRequired",
          "RequestExpired",
          "RequestTimeout",
          "IncompleteBody",
          "OperationTimeoutException",
          "ConcurrentModificationException");
  private static final Set<String> DENIED_CODES =
      Set.of("AccessDeniedException", "InvalidToken", "UnrecognizedClientException");
  private static final Set<String> NO_BUCKET_CODES =
      Set.of("NoSuchBucket", "ContainerNotFound", "FilesystemNotFound");

  /** Returns null if neither the exception nor a cause tells. */
  public static @Nullable StorageFault of(Throwable thrown) {
    if (MissingJar.adviceFor(thrown) != null) {
      return NO_CLIENT;
    }
    // The wrappers of an answer know less than its status does, and may mistake it.
    return ExceptionUtils.getThrowableList(thrown).stream()
        .map(HttpAnswer::in)
        .filter(answer -> answer != null && answer.status() >= 300)
        .findFirst()
        .map(answer -> Optional.ofNullable(of(answer)))
        .orElseGet(
            () ->
                ExceptionUtils.getThrowableList(thrown).stream()
                    .map(StorageFault::ofType)
                    .filter(Objects::nonNull)
                    .min(Comparator.naturalOrder()))
        .orElse(null);
  }

  /** Whether the same request may succeed later, with no change by the user. */
  public boolean mayPass() {
    return this == THROTTLED || this == UNAVAILABLE;
  }

  private static @Nullable StorageFault of(HttpAnswer answer) {
    String code = answer.code();
    if (THROTTLED_CODES.contains(code)) {
      return THROTTLED;
    }
    if (PASSING_CODES.contains(code)) {
      return UNAVAILABLE;
    }
    if (DENIED_CODES.contains(code)) {
      return DENIED;
    }
    return switch (answer.status()) {
      // The answer to a HEAD has no body, so an expired token is then a 400 with no code.
      case 400 -> code.isEmpty() || code.startsWith("400") ? UNAVAILABLE : REJECTED;
      case 401, 403 -> DENIED;
      case 404, 410 -> NO_BUCKET_CODES.contains(code) ? REJECTED : MISSING;
      case 408, 409, 412, 419 -> UNAVAILABLE;
      // The file is shorter than its reader was told, which is no fault of the storage.
      case 416 -> null;
      case 429 -> THROTTLED;
      case 501 -> REJECTED;
      default -> answer.status() >= 500 ? UNAVAILABLE : REJECTED;
    };
  }

  private static @Nullable StorageFault ofType(Throwable cause) {
    if (Types.isAny(cause, "QuotaExceededException")
        || hasOsError(cause, "No space left on device", "Disk quota exceeded")) {
      return FULL;
    }
    if (Types.isAny(
            cause,
            "AccessDeniedException",
            "AccessControlException",
            "ClientAuthenticationException",
            "KeyProviderException")
        || (cause instanceof FileNotFoundException
            && hasOsError(cause, "Permission denied", "Read-only file system"))) {
      return DENIED;
    }
    if (HttpAnswer.in(cause) != null
        || Types.isAny(cause, "SdkClientException", "TimeoutException", "UnexpectedLengthException")
        || hasOsError(cause, "Too many open files", "Input/output error")) {
      return UNAVAILABLE;
    }
    return cause instanceof FileNotFoundException || cause instanceof NoSuchFileException
        ? MISSING
        : null;
  }

  /**
   * Java tells the operating system's error only in text, and calls every failed open not found.
   */
  private static boolean hasOsError(Throwable cause, String... errors) {
    return Stream.of(errors).anyMatch(String.valueOf(cause.getMessage())::contains);
  }
}
