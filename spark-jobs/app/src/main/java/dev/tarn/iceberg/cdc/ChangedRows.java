package dev.tarn.iceberg.cdc;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import dev.tarn.iceberg.lake.DeletedRows;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.TableView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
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
    List<FileScanTask> mayDiffer = new ArrayList<>();
    own.forEach(
        (location, file) -> {
          FileScanTask twin = other.get(location);
          if (twin == null) {
            files.add(file);
          } else if (!DeleteFileSet.of(file.deletes()).containsAll(twin.deletes())) {
            mayDiffer.add(file);
          }
        });
    // One equality delete may apply to every file and hit a single one.
    Map<String, Roaring64NavigableMap> only = new HashMap<>();
    DeletedRows deleted = DeletedRows.of(source.metadata());
    List<FileScanTask> both =
        mayDiffer.stream()
            .flatMap(file -> Stream.of(file, requireNonNull(other.get(file.file().location()))))
            .toList();
    Iterator<Roaring64NavigableMap> found =
        staged.workers().map(source, both, deleted::in).iterator();
    for (FileScanTask file : mayDiffer) {
      Roaring64NavigableMap deletedHere = found.next();
      Roaring64NavigableMap onlyThere = new Roaring64NavigableMap();
      onlyThere.or(found.next());
      onlyThere.andNot(deletedHere);
      if (onlyThere.getLongIterator().hasNext()) {
        files.add(file);
        only.put(file.file().location(), onlyThere);
      }
    }
    return new Side(files, only);
  }
}
