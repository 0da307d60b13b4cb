package dev.tarn.oms.results;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.driver.storage.MissingJar;
import dev.tarn.driver.storage.StorageFault;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/**
 * What stopped one source, stream or table.
 *
 * @param retryable whether another attempt may get past it
 */
public record ItemError(String code, String message, boolean retryable) {
  public static final String STORAGE_FAILED = "STORAGE_FAILED";

  public static ItemError of(String code, String message) {
    return new ItemError(code, message, false);
  }

  public static ItemError storage(String cannot, Throwable cause) {
    String reason = requireNonNullElse(MissingJar.adviceFor(cause), cause.toString());
    return new ItemError(STORAGE_FAILED, cannot + ": " + reason, mayPass(cause));
  }

  /** A file that is missing was cleaned up after it was listed, so the next listing lacks it. */
  private static boolean mayPass(Throwable cause) {
    StorageFault fault = StorageFault.of(cause);
    return fault == null
        ? !(cause instanceof UnsupportedFileSystemException)
        : fault.mayPass() || fault == StorageFault.MISSING || fault == StorageFault.FULL;
  }
}
