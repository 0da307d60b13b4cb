package dev.tarn.iceberg.rewrite.check;

import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.Set;
import org.apache.iceberg.Schema;

/** Reads two tables in full, and compares their row counts and a checksum of every stored value. */
public final class Verification {
  static final String NOT_COMMITTED =
      "The new files were not committed, and the next run starts afresh.";

  private Verification() {}

  /** The target is to have these of the source's columns. */
  public static void require(
      FileWorkers workers, TableRows source, Schema columns, TableRows target) {
    Checksum expected = Checksum.of(workers, source, columns);
    Checksum actual = ofTarget(workers, target);
    if (!expected.equals(actual)) {
      throw ErrorCode.VERIFY_FAILED.because(
          "the source has %d rows with checksum %x, and %s has %d rows with checksum %x. %s"
              .formatted(
                  expected.rows(),
                  expected.sum(),
                  target.table().name(),
                  actual.rows(),
                  actual.sum(),
                  NOT_COMMITTED));
    }
  }

  /**
   * The source was readable, so a missing or unreadable file here is a bad copy, which must be made
   * again.
   */
  private static Checksum ofTarget(FileWorkers workers, TableRows target) {
    try {
      return Checksum.of(workers, target, target.table().metadata().schema());
    } catch (Exception e) {
      TableFailure failure = TableFailure.of(e);
      if (failure.code().isDamage()) {
        throw ErrorCode.VERIFY_FAILED.because(failure.getMessage() + " " + NOT_COMMITTED, e);
      }
      throw e;
    }
  }

  /** Compares like {@link #require}, but skips files that both list and no delete applies to. */
  public static boolean areAlikeBeyondSharedFiles(
      FileWorkers workers, TableRows source, TableRows target) {
    Set<String> shared = Checksum.beyondAllDeletes(source);
    shared.retainAll(Checksum.beyondAllDeletes(target));
    Schema columns = target.table().metadata().schema();
    return Checksum.of(workers, source.without(shared), columns)
        .equals(Checksum.of(workers, target.without(shared), columns));
  }
}
