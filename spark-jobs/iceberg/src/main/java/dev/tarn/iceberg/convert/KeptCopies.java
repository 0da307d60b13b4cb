package dev.tarn.iceberg.convert;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.convert.trim.DeadFirstSyncs;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of the finished copies of a sync's failed runs, when the sync ends. */
final class KeptCopies {
  private static final Logger LOG = LoggerFactory.getLogger(KeptCopies.class);

  private final SparkSession spark;
  private final TablePair pair;
  private final List<SyncRun> runs = new ArrayList<>();

  KeptCopies(SparkSession spark, TablePair pair) {
    this.spark = spark;
    this.pair = pair;
  }

  SyncRun track(SyncRun run) {
    // Two live syncs would otherwise keep making each other start again.
    if (runs.isEmpty()) {
      run.writer().allowDeletingUselessCopies();
    }
    runs.add(run);
    return run;
  }

  /** Deletes those that no run has published. */
  void discard() {
    runs.forEach(KeptCopies::discard);
    runs.clear();
  }

  /** Call this once the run has published. An earlier first sync may have had no cowLocation. */
  void discardInDefaultFolder(SyncRun run) {
    try {
      if (pair.location() != null && run.base().table().head() == null) {
        TableFolder.likelyDefaultsOf(run.catalog(), run.base().table())
            .forEach(DeadFirstSyncs::delete);
      }
    } catch (RuntimeException | FSError e) {
      warn(run, e);
    }
  }

  /**
   * Leaves them to the next sync, if that can be expected to work. Returns the failure to report.
   */
  TableFailure endWith(TableFailure failure) {
    String folder = null;
    for (SyncRun run : runs) {
      if (isPassing(failure) && run.writer().hasCopiesWorthKeeping() && isFolderFoundAgain(run)) {
        folder = run.base().exists() ? null : run.base().files().folder();
      } else {
        discard(run);
      }
    }
    return folder == null
        ? failure
        : failure
            .code()
            .because(
                "%s The copies that it finished stay in %s, for the next sync."
                    .formatted(failure.getMessage(), folder),
                failure);
  }

  /** Spark reports a cancel as a failure of no known kind. */
  private boolean isPassing(TableFailure failure) {
    return failure.code().isRetryable()
        || failure.code() == ErrorCode.OUT_OF_MEMORY
        || failure.code() == ErrorCode.UNEXPECTED
        || spark.sparkContext().isStopped();
  }

  /**
   * No drop or erasure knows a cowLocation, and some catalogs give each staged table a new folder.
   */
  private boolean isFolderFoundAgain(SyncRun run) {
    CowTable base = run.base();
    if (base.exists() || pair.location() != null) {
      return base.exists();
    }
    List<TableFolder> next = TableFolder.defaultsOf(run.catalog(), base.name());
    return next.isEmpty()
        || next.stream().map(TableFolder::location).anyMatch(base.files().folder()::equals);
  }

  private static void discard(SyncRun run) {
    try {
      run.writer().discardKeptCopies(run.catalog());
    } catch (RuntimeException | FSError e) {
      warn(run, e);
    }
  }

  private static void warn(SyncRun run, Throwable thrown) {
    LOG.warn("Cannot delete unused copies for {}: {}", run.base().name(), thrown.toString());
  }
}
