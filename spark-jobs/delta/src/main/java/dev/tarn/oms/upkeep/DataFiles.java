package dev.tarn.oms.upkeep;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.delta.Snapshot;
import org.jspecify.annotations.Nullable;

/** The data files of one version of a table, or those that a rewrite is predicted to leave. */
record DataFiles(List<DataFile> all) {
  /**
   * One file.
   *
   * @param paths its own and, if the log gives that in full, its deletion vector's
   * @param hiddenShare of its rows, which a deletion vector hides; 1 if that is not known
   * @param cube the group of files that it was clustered with, if any
   */
  record DataFile(
      List<String> paths, String partition, long size, double hiddenShare, @Nullable String cube) {}

  static DataFiles of(Snapshot snapshot) {
    return new DataFiles(
        snapshot
            .allFiles()
            .selectExpr(
                "path",
                "IF(deletionVector.storageType = 'p', deletionVector.pathOrInlineDv, NULL)",
                "coalesce(to_json(array_sort(map_entries(partitionValues))), '')",
                "size",
                "IF(deletionVector IS NULL, 0D, coalesce(try_divide(deletionVector.cardinality, double(get_json_object(stats, '$.numRecords'))), 1D))",
                "try_element_at(tags, 'ZCUBE_ID')")
            .collectAsList()
            .stream()
            .map(
                row ->
                    new DataFile(
                        row.isNullAt(1)
                            ? List.of(row.getString(0))
                            : List.of(row.getString(0), row.getString(1)),
                        row.getString(2),
                        row.getLong(3),
                        row.getDouble(4),
                        row.getString(5)))
            .toList());
  }

  long count() {
    return all.size();
  }

  long bytes() {
    return all.stream().mapToLong(DataFile::size).sum();
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  DataFiles where(Predicate<DataFile> wanted) {
    return new DataFiles(all.stream().filter(wanted).toList());
  }

  Map<String, DataFiles> byPartition() {
    return all.stream()
        .collect(
            Collectors.groupingBy(
                DataFile::partition,
                Collectors.collectingAndThen(Collectors.toList(), DataFiles::new)));
  }

  /** These files after some of them were merged, per partition, into files of up to that size. */
  DataFiles afterMerging(DataFiles merged, long fileSize) {
    List<DataFile> files = new ArrayList<>(all);
    Set<DataFile> replaced = Collections.newSetFromMap(new IdentityHashMap<>());
    replaced.addAll(merged.all);
    files.removeIf(replaced::contains);
    merged
        .byPartition()
        .forEach(
            (partition, some) -> {
              long live =
                  (long)
                      some.all.stream()
                          .mapToDouble(file -> file.size * (1 - file.hiddenShare))
                          .sum();
              for (long left = live; left > 0; left -= fileSize) {
                files.add(new DataFile(List.of(), partition, Math.min(left, fileSize), 0, null));
              }
            });
    return new DataFiles(files);
  }
}
