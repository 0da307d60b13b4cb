package dev.tarn.driver.storage;

import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a client's exception carries of its service's answer. It is read by reflection, since each
 * client may be absent or relocated.
 *
 * @param status less than 100 if no answer came
 * @param code the service's name for the error, or empty
 */
record HttpAnswer(int status, String code) {

  /** Returns null for an exception that is no client's. */
  static @Nullable HttpAnswer in(Throwable thrown) {
    Object status =
        first(
            // AWS SDK 2.
            call(thrown, "statusCode"),
            // AWS SDK 1, Azure's SDK, Hadoop's ABFS, and Google's HTTP client.
            call(thrown, "getStatusCode"),
            // Hadoop's WASB.
            call(thrown, "getHttpStatusCode"),
            // Azure's other services.
            call(call(thrown, "getResponse"), "getStatusCode"),
            // Google's SDK.
            Types.isAny(thrown, "BaseServiceException") ? call(thrown, "getCode") : null);
    Object code =
        first(
            call(call(thrown, "awsErrorDetails"), "errorCode"),
            call(call(thrown, "getErrorCode"), "getErrorCode"),
            call(thrown, "getErrorCode"),
            call(thrown, "getReason"));
    return status instanceof Integer number
        ? new HttpAnswer(number, Objects.toString(code, ""))
        : null;
  }

  private static @Nullable Object first(@Nullable Object... values) {
    return Stream.of(values).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private static @Nullable Object call(@Nullable Object target, String getter) {
    try {
      return target == null ? null : MethodUtils.invokeExactMethod(target, getter);
    } catch (ReflectiveOperationException | LinkageError hasNone) {
      return null;
    }
  }
}
