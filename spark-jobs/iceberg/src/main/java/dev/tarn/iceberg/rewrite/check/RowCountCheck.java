package dev.tarn.iceberg.rewrite.check;

import dev.tarn.iceberg.deletes.Footers;
import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.GroupOutput.Tally;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Footer;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.Iterator;
import java.util.List;

/** Counts rows before anything is committed: file by file, written plus removed must equal read. */
public final class RowCountCheck {
  private RowCountCheck() {}

  /** Takes the number of rows written from the footers of the new files, in the destination. */
  public static void require(
      FileWorkers workers, TableView destination, List<GroupOutput> outputs) {
    Iterator<Footer> footers =
        Footers.readNew(workers, destination, GroupOutput.filesOf(outputs)).iterator();
    for (GroupOutput output : outputs) {
      long rowsWritten = 0;
      for (ListedFile file : output.files()) {
        Footer footer = footers.next();
        String fault = footer.faultOf(file.entry());
        if (fault != null) {
          throw mismatch("the entry for the new file %s %s".formatted(file.location(), fault));
        }
        rowsWritten += footer.rows();
      }
      require(output, rowsWritten);
    }
  }

  /** Checks the table's total, which also covers the files that this run did not write. */
  public static void requireTotal(TableRows target, long sourceRows) {
    long rows = Listed.rowsOf(target.files()) - Listed.rowsOf(target.deletes());
    if (rows != sourceRows) {
      throw mismatch(
          "the source has %d rows, and the new snapshot would have %d".formatted(sourceRows, rows));
    }
  }

  private static void require(GroupOutput output, long written) {
    Tally total = new Tally(0, 0);
    Iterator<Tally> tallies = output.tallies().iterator();
    for (RowSelection selection : output.group().selections()) {
      Tally tally = tallies.next();
      Tally expected =
          new Tally(
              selection.file().rows(),
              output.group().keepsLostRows() ? 0 : selection.removed().getLongCardinality());
      if (!tally.equals(expected)) {
        throw mismatch(
            "%s has %d rows and loses %d, but %d were read and %d removed"
                .formatted(
                    selection.file().location(),
                    expected.read(),
                    expected.removed(),
                    tally.read(),
                    tally.removed()));
      }
      total = total.plus(tally);
    }
    if (written + total.removed() != total.read()) {
      throw mismatch(
          "from %s, %d rows were read and %d removed, but %d written"
              .formatted(
                  output.group().inputs().get(0).location(),
                  total.read(),
                  total.removed(),
                  written));
    }
  }

  static TableFailure mismatch(String fault) {
    return ErrorCode.VERIFY_FAILED.because(fault + ". " + Verification.NOT_COMMITTED);
  }
}
