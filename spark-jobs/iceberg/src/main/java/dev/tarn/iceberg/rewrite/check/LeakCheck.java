package dev.tarn.iceberg.rewrite.check;

import com.google.common.collect.Sets;
import dev.tarn.iceberg.table.columns.LeftOut;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.rows.RowReader;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import dev.tarn.iceberg.table.tasks.SharedTable;
import java.util.Iterator;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/** Looks in each data file and its manifest entry for fields that the table is not to have. */
public final class LeakCheck {
  private LeakCheck() {}

  public static void require(
      FileWorkers workers, TableRows target, LeftOut leftOut, TableMetadata source) {
    if (!leftOut.isAny()) {
      return;
    }
    SharedTable table = workers.share(target.table());
    Iterator<Set<Integer>> stored =
        workers
            .map(
                target.files().stream().map(ListedFile::withoutStatistics).toList(),
                file -> 0,
                file -> fieldsIn(table.get(), file))
            .iterator();
    for (ListedFile file : target.files()) {
      Set<Integer> fields = Sets.union(stored.next(), file.describedFields());
      Set<Integer> leaked = Sets.intersection(fields, leftOut.ids());
      if (!leaked.isEmpty()) {
        throw RowCountCheck.mismatch(
            "%s or its manifest entry holds %s, which is left out"
                .formatted(file.location(), String.join(", ", LeftOut.namesOf(leaked, source))));
      }
      if (fields.contains(RowReader.UNMAPPED)) {
        throw RowCountCheck.mismatch(file.location() + " holds a column that has no field id");
      }
    }
  }

  private static Set<Integer> fieldsIn(Table table, ListedFile file) {
    return new RowReader(table, table.schema()).storedIds(file.location(), file.entry().format());
  }
}
