package dev.tarn.iceberg.lake;

import static org.apache.spark.sql.functions.bit_xor;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Which rows of a data file outlive its deletes.
 *
 * @param positions a hash of the live rows' positions, or 0 if all or none are live
 */
public record LiveRows(long count, long positions) {
  /**
   * Finds the live rows of each file, by location. A delete file may apply to many data files and
   * hit few, so this reads the deletes and the columns that they match on, and nothing else.
   */
  public static Map<String, LiveRows> probe(
      StagedFiles staged, TableView table, Collection<FileScanTask> files) {
    Map<String, LiveRows> live = new HashMap<>();
    List<FileScanTask> withDeletes =
        files.stream().filter(file -> !file.deletes().isEmpty()).toList();
    Map<String, LiveRows> counted =
        withDeletes.isEmpty()
            ? Map.of()
            : PositionProbe.suits(withDeletes)
                ? PositionProbe.count(table, withDeletes)
                : count(staged, table, withDeletes);
    for (FileScanTask task : files) {
      String location = task.file().location();
      LiveRows all = new LiveRows(task.file().recordCount(), 0);
      LiveRows found =
          task.deletes().isEmpty() ? all : counted.getOrDefault(location, new LiveRows(0, 0));
      live.put(location, found.count == all.count ? all : found);
    }
    return live;
  }

  private static Map<String, LiveRows> count(
      StagedFiles staged, TableView table, List<FileScanTask> files) {
    Map<String, LiveRows> live = new HashMap<>();
    for (Row row :
        staged
            .read(table, files)
            .select(col("_file"), col("_pos"))
            .groupBy("_file")
            .agg(functions.count("*"), bit_xor(xxhash64(col("_pos"))))
            .collectAsList()) {
      live.put(row.getString(0), new LiveRows(row.getLong(1), row.getLong(2)));
    }
    return live;
  }
}
