package dev.tarn.iceberg.table.errors;

import org.apache.iceberg.exceptions.RESTException;

/** A REST catalog's answer with a status for which Iceberg has no exception. */
public final class RestStatus extends RESTException {
  static final int TOO_MANY_REQUESTS = 429;
  private static final int REQUEST_TIMEOUT = 408;
  private static final int TOKEN_EXPIRED = 419;

  private final int status;

  public RestStatus(int status, String reason) {
    super("the catalog answers HTTP %d: %s", status, reason);
    this.status = status;
  }

  /** Whether the same request may succeed later. */
  public static boolean mayPass(int status) {
    return status == REQUEST_TIMEOUT
        || status == TOKEN_EXPIRED
        || status == TOO_MANY_REQUESTS
        || (status >= 500 && status != 501);
  }

  int status() {
    return status;
  }
}
