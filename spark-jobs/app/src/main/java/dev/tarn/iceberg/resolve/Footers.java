package dev.tarn.iceberg.resolve;

import dev.tarn.iceberg.files.Footer;
import dev.tarn.iceberg.files.Range;
import dev.tarn.iceberg.files.Storage;
import dev.tarn.iceberg.files.TableView;
import dev.tarn.iceberg.tasks.FileWorkers;
import dev.tarn.iceberg.tasks.SharedTable;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.types.Type;

/** Reads the footers of many files. */
public final class Footers {
  /** So few are read sooner than a Spark job starts. */
  private static final int ON_THE_DRIVER = 64;

  private Footers() {}

  /** In the order of the entries. */
  public static List<Footer> read(
      FileWorkers workers, TableView table, List<? extends ContentFile<?>> entries) {
    Map<Integer, Type> columns = Range.boundedColumns(table);
    if (entries.size() <= ON_THE_DRIVER) {
      return Storage.mapInParallel(entries, entry -> Footer.read(table.io(), entry, columns));
    }
    SharedTable shared = workers.share(table);
    return workers.map(
        entries.stream().map(Entry::new).toList(),
        entry -> 0,
        entry -> Footer.read(shared.get().io(), entry.file(), columns));
  }

  private record Entry(ContentFile<?> file) implements Serializable {}
}
