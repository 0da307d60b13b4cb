package dev.tarn.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.contract.input.Binder;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.LenientJson;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Map;
import org.springframework.http.HttpStatus;

/** Reads request bodies leniently, whatever content type the client named. */
public final class Bodies {
  private Bodies() {}

  /** Binds the body. What is wrong with its fields is left in {@code faults}. */
  public static <T extends Record> T read(HttpServletRequest request, Class<T> type, Faults faults)
      throws IOException {
    return Binder.bind(LenientJson.readObject(bytes(request), "body"), type, faults);
  }

  /** As {@link #read}, where no body stands for an empty object. */
  public static <T extends Record> T readOptional(
      HttpServletRequest request, Class<T> type, Faults faults) throws IOException {
    byte[] body = bytes(request);
    return Binder.bind(
        new String(body, UTF_8).isBlank() ? Map.of() : LenientJson.readObject(body, "body"),
        type,
        faults);
  }

  private static byte[] bytes(HttpServletRequest request) throws IOException {
    if (request.getContentLengthLong() > LenientJson.MAX_BYTES) {
      throw tooLarge();
    }
    byte[] body = request.getInputStream().readNBytes(LenientJson.MAX_BYTES + 1);
    if (body.length > LenientJson.MAX_BYTES) {
      throw tooLarge();
    }
    return body;
  }

  private static ApiException tooLarge() {
    return new ApiException(
        HttpStatus.CONTENT_TOO_LARGE,
        "BODY_TOO_LARGE",
        "Cannot accept the request: its body is larger than 4 MB. Split it into several.");
  }
}
