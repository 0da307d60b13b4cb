package dev.tarn.oms.results;

/**
 * What stopped one source, stream or table.
 *
 * @param passing whether another attempt may get past it
 */
public record Problem(String code, String message, boolean passing) {
  public static Problem of(String code, String message) {
    return new Problem(code, message, false);
  }

  public static Problem storage(String cannot, Throwable cause) {
    return new Problem("STORAGE_FAILED", cannot + ": " + cause, true);
  }
}
