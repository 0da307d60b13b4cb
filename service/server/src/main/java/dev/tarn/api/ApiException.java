package dev.tarn.api;

import dev.tarn.contract.input.Fault;
import java.util.List;
import org.springframework.http.HttpStatus;

/** A refusal, with its HTTP status and a stable code. */
public final class ApiException extends RuntimeException {
  private final HttpStatus status;
  private final String code;
  private final transient List<Fault> faults;

  public ApiException(HttpStatus status, String code, String message) {
    this(status, code, message, List.of());
  }

  public ApiException(HttpStatus status, String code, String message, List<Fault> faults) {
    super(message);
    this.faults = faults;
    this.status = status;
    this.code = code;
  }

  public static ApiException notFound(String what, Object id) {
    return new ApiException(HttpStatus.NOT_FOUND, "NOT_FOUND", "Cannot find " + what + " " + id);
  }

  public static ApiException forbidden(String message) {
    return new ApiException(HttpStatus.FORBIDDEN, "FORBIDDEN", message);
  }

  public static ApiException conflict(String code, String message) {
    return new ApiException(HttpStatus.CONFLICT, code, message);
  }

  public HttpStatus status() {
    return status;
  }

  public String code() {
    return code;
  }

  public List<Fault> faults() {
    return faults;
  }
}
