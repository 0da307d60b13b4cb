package dev.tarn.iceberg.cdc;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import dev.tarn.iceberg.lake.DeletedRows;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.TableView;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * The source rows that are live in one of two snapshots and not in the other. Iceberg's changelog
 * scan would give the same, but refuses tables that have delete files.
 */
record ChangedRows(Side gone, Side added) {
  /**
   * Rows of one snapshot.
   *
   * @param files as that snapshot sees them
   * @param only by location, the rows that count of a file that both snapshots list
   */
  record Side(List<FileScanTask> files, Map<String, Roaring64NavigableMap> only) {
    Dataset<Row> read(StagedFiles staged, TableView source) {
      Dataset<Row> rows = staged.read(source, files);
      if (only.isEmpty()) {
        return rows;
      }
      Map<String, Roaring64NavigableMap> positions = only;
      UDF2<String, Long, Boolean> counts =
          (file, position) -> {
            Roaring64NavigableMap chosen = positions.get(file);
            return chosen == null || chosen.contains(position);
          };
      return rows.where(udf(counts, DataTypes.BooleanType).apply(col("_file"), col("_pos")));
    }
  }

  static ChangedRows between(
      StagedFiles staged,
      TableView source,
      Map<String, FileScanTask> before,
      Map<String, FileScanTask> after) {
    return new ChangedRows(
        onlyIn(staged, source, before, after), onlyIn(staged, source, after, before));
  }

  boolean isEmpty() {
    return gone.files().isEmpty() && added.files().isEmpty();
  }

  private static Side onlyIn(
      StagedFiles staged,
      TableView source,
      Map<String, FileScanTask> own,
      Map<String, FileScanTask> other) {
    List<FileScanTask> files = new ArrayList<>();
    List<Twins> mayDiffer = new ArrayList<>();
    own.forEach(
        (location, file) -> {
          FileScanTask twin = other.get(location);
          if (twin == null) {
            files.add(file);
          } else if (!DeleteFileSet.of(file.deletes()).containsAll(twin.deletes())) {
            mayDiffer.add(new Twins(file, twin));
          }
        });
    // One equality delete may apply to every file and hit a single one.
    Map<String, Roaring64NavigableMap> only = new HashMap<>();
    DeletedRows deleted =
        DeletedRows.of(
            source.metadata(),
            mayDiffer.stream().flatMap(twins -> Stream.of(twins.own(), twins.other())).toList());
    Iterator<Roaring64NavigableMap> found =
        staged
            .workers()
            .map(
                source,
                mayDiffer,
                twins -> twins.own().length(),
                (table, twins) -> twins.liveOnlyInOwn(table, deleted))
            .iterator();
    for (Twins twins : mayDiffer) {
      Roaring64NavigableMap positions = found.next();
      if (positions.getLongIterator().hasNext()) {
        files.add(twins.own());
        only.put(twins.own().file().location(), positions);
      }
    }
    return new Side(files, only);
  }

  /** One file, with the deletes of each snapshot. */
  private record Twins(FileScanTask own, FileScanTask other) implements Serializable {
    Roaring64NavigableMap liveOnlyInOwn(Table table, DeletedRows deleted) {
      Roaring64NavigableMap positions = new Roaring64NavigableMap();
      positions.or(deleted.in(table, other));
      positions.andNot(deleted.in(table, own));
      return positions;
    }
  }
}
