package dev.tarn.iceberg.convert.sync;

import dev.tarn.iceberg.convert.publish.SnapshotContent;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.rewrite.check.DeleteFileCheck;
import dev.tarn.iceberg.rewrite.check.LeakCheck;
import dev.tarn.iceberg.rewrite.check.RowCountCheck;
import dev.tarn.iceberg.rewrite.check.TableRows;
import dev.tarn.iceberg.rewrite.check.Verification;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.function.Supplier;

/** The checks that a table must pass before it is published or reported as up to date. */
public record Checks(SyncRun run) {
  /** Call this before the new files are committed to either table. */
  public void beforePublishing(SnapshotContent content, WrittenFiles written, long sourceRows) {

    TableRows rows = new TableRows(run.listed().draft(), content.files(), content.deletes());
    markUntrustedIfFails(
        () -> {
          RowCountCheck.require(run.workers(), written.target(), written.outputs());
          DeleteFileCheck.require(run.workers(), written);
          RowCountCheck.requireTotal(rows, sourceRows);
          verify(() -> rows);
        });
  }

  public void verifyUnchangedTable() {
    LoadedTable cow = run.base().table();
    markUntrustedIfFails(() -> verify(() -> TableRows.at(cow.view(), cow.head())));
  }

  private void verify(Supplier<TableRows> cow) {
    if (run.options().verify()) {
      TableRows source = TableRows.at(run.source().view(), run.source().head());
      TableRows target = cow.get();
      Verification.require(run.workers(), source, run.base().shownSchema(), target);
      LeakCheck.require(
          run.workers(), target, run.base().columns().leftOut(), run.source().metadata());
    }
  }

  /** The fault may lie in what an earlier sync left, so the next one must not build on that. */
  private void markUntrustedIfFails(Runnable checks) {
    try {
      checks.run();
    } catch (TableFailure e) {
      if (e.code() == ErrorCode.VERIFY_FAILED && run.base().exists() && !run.options().dryRun()) {
        run.base().markUntrusted();
      }
      throw e;
    }
  }
}
