package dev.tarn.iceberg.table.errors;

import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A file that is missing is gone for good, or was just deleted by a program that moved the table
 * on. Starting again from the catalog tells which, and needs no new driver.
 */
public final class MissingFiles {
  private static final int TRIES = 3;

  private MissingFiles() {}

  /** Rethrows any failure but that of a missing file, which each storage reports in its own way. */
  public static void rethrowOthers(RuntimeException e) {
    if (TableFailure.of(e).code() != ErrorCode.FILE_MISSING) {
      throw e;
    }
  }

  /** Repeats the work while it fails for a missing file, a few times. */
  public static <T> T repeating(Supplier<T> work) {
    for (int tried = 1; tried < TRIES; tried++) {
      try {
        return work.get();
      } catch (RuntimeException e) {
        rethrowOthers(e);
      }
    }
    return work.get();
  }

  /** The same for work that returns its failure. */
  public static <T> T repeating(Supplier<T> work, Predicate<T> missedAFile) {
    T result = work.get();
    for (int tried = 1; tried < TRIES && missedAFile.test(result); tried++) {
      result = work.get();
    }
    return result;
  }
}
