package dev.tarn.oms.ingest;

import static java.util.Objects.requireNonNull;

import dev.tarn.oms.results.Problem;
import dev.tarn.oms.store.RowOrigin;
import dev.tarn.oms.store.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table's plan that was read without fault.
 *
 * @param reads they end where a cursor may rest
 * @param to the cursor after them
 */
record Advance(TablePlan plan, List<Read> reads, Cursor to, @Nullable Problem problem) {

  /** Judges a plan by its receipts, which are keyed as its reads are. */
  static Advance of(TablePlan plan, Map<String, Row> receipts, Storage storage) {
    Cursor to = plan.from();
    Problem problem = plan.problem();
    int settled = 0;
    for (int i = 0; i < plan.reads().size(); i++) {
      Read read = plan.reads().get(i);
      Row receipt =
          requireNonNull(receipts.get(read.key()), () -> "The batch did not read " + read.file());
      String error = receipt.getAs("error");
      if (error != null) {
        boolean passing = receipt.getAs("passing");
        problem = new Problem(passing ? "STORAGE_FAILED" : "UNREADABLE_COMMIT", error, passing);
        break;
      }
      if (read.settles()) {
        settled = i + 1;
        to =
            new Cursor(
                read.incarnation(), read.entry().version(), receipt.<Long>getAs("fingerprint"));
      }
    }
    Problem moved =
        settled == 0 ? null : changeSinceListing(plan.reads().get(settled - 1), storage);
    return moved == null
        ? new Advance(plan, plan.reads().subList(0, settled), to, problem)
        : new Advance(plan, List.of(), plan.from(), moved);
  }

  // A table that was made again in between would have the commits of two tables in one history.
  private static @Nullable Problem changeSinceListing(Read last, Storage storage) {
    try {
      FileStatus now = storage.fs(last.file()).getFileStatus(last.file());
      // Object stores list times more exactly than they tell them for one file.
      boolean same =
          now.getLen() == last.entry().size()
              && Math.abs(now.getModificationTime() - last.entry().modified()) < 1000;
      return same
          ? null
          : new Problem(
              "LOG_CHANGED",
              "Cannot ingest " + last.file() + ": it changed while it was read.",
              true);
    } catch (IOException e) {
      return Problem.storage("Cannot ingest " + last.file(), e);
    }
  }

  String puid() {
    return Storage.uid(plan.table());
  }

  long commits() {
    return reads.stream().filter(read -> read.origin() != RowOrigin.CHECKPOINT).count();
  }
}
