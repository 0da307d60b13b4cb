package dev.tarn.iceberg.lake;

import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Which rows of a data file outlive its deletes.
 *
 * @param positions a hash of the deleted rows' positions, or 0 if there are none
 */
public record LiveRows(long count, long positions) implements Serializable {
  private static final long SEED = 42;

  /**
   * Finds the live rows of each file, by location. A delete file may apply to many data files and
   * hit few.
   */
  public static Map<String, LiveRows> probe(
      StagedFiles staged, TableView view, Collection<FileScanTask> files) {
    Map<String, LiveRows> live = new HashMap<>();
    files.forEach(
        file -> live.put(file.file().location(), new LiveRows(file.file().recordCount(), 0)));
    List<FileScanTask> withDeletes =
        files.stream().filter(file -> !file.deletes().isEmpty()).toList();
    DeletedRows deleted = DeletedRows.of(view.metadata(), withDeletes);
    List<LiveRows> found =
        staged
            .workers()
            .map(
                view,
                withDeletes,
                FileScanTask::length,
                (table, file) -> of(file, deleted.in(table, file)));
    for (int i = 0; i < found.size(); i++) {
      live.put(withDeletes.get(i).file().location(), found.get(i));
    }
    return live;
  }

  private static LiveRows of(FileScanTask file, Roaring64NavigableMap deleted) {
    long count = file.file().recordCount();
    long hash = 0;
    for (LongIterator positions = deleted.getLongIterator(); positions.hasNext(); count--) {
      hash ^= XXH64.hashLong(positions.next(), SEED);
    }
    return new LiveRows(count, hash);
  }
}
