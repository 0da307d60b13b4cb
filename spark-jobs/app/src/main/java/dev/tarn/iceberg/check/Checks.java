package dev.tarn.iceberg.check;

import dev.tarn.iceberg.catalog.LoadedTable;
import dev.tarn.iceberg.cow.RunFiles;
import dev.tarn.iceberg.errors.ErrorCode;
import dev.tarn.iceberg.errors.TableFailure;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.TableView;
import dev.tarn.iceberg.sync.SyncRun;
import dev.tarn.iceberg.write.Output;
import java.util.List;
import java.util.function.Supplier;

/** What must hold before a table is published, or called up to date. */
public record Checks(SyncRun run) {
  /**
   * Comes before any commit of the new files, to either table.
   *
   * @param files all that the CoW table is to list
   * @param inSource whether the outputs lie in the source's folder
   */
  public void beforePublishing(
      List<ListedFile> files, List<Output> outputs, long sourceRows, boolean inSource) {
    TableView cow = run.base().draft();
    remembering(
        () -> {
          RowBalance.require(run.workers(), inSource ? run.source().view() : cow, outputs);
          RowBalance.requireTotal(files, sourceRows);
          verify(() -> new TableRows(cow, files, List.of()));
        });
  }

  public void ofUnchangedTable() {
    LoadedTable cow = run.base().table();
    remembering(() -> verify(() -> TableRows.at(cow.view(), cow.head())));
  }

  private void verify(Supplier<TableRows> cow) {
    if (run.options().verify()) {
      Verification.require(
          run.workers(), TableRows.at(run.source().view(), run.source().head()), cow.get());
    }
  }

  /** The fault may lie in what an earlier sync left, so the next one must not build on that. */
  private void remembering(Runnable checks) {
    try {
      checks.run();
    } catch (TableFailure e) {
      if (e.code() == ErrorCode.VERIFY_FAILED && run.base().exists() && !run.options().dryRun()) {
        RunFiles.write(run.base().files().failedCheckNote(), run.base().io());
      }
      throw e;
    }
  }
}
