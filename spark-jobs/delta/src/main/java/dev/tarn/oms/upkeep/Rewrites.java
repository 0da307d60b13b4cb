package dev.tarn.oms.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.oms.SmallFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.skipping.clustering.ClusteredTableUtils;
import org.apache.spark.sql.delta.sources.DeltaSQLConf;

/**
 * Tells which files Delta's OPTIMIZE and REORG would rewrite, since neither has a dry run. In doubt
 * it counts a file, so that maxBytes holds.
 */
record Rewrites(SparkSession spark, Snapshot snapshot, List<String> lastZorder) {
  private static final String COLUMN_ID = "\"delta.columnMapping.id\"";

  /** None for a clustered table, which Delta orders by its clustering columns. */
  List<String> zorderColumns() {
    return isClustered() ? List.of() : lastZorder;
  }

  /** None if the table has too few small files for a finding. */
  DataFiles optimized(DataFiles files) {
    DataFiles small = files.where(file -> file.size() < SmallFiles.BYTES);
    if (!SmallFiles.areTooMany(small.count() - small.byPartition().size())) {
      return new DataFiles(List.of());
    }
    if (isClustered()) {
      return outsideFullCubes(files);
    }
    if (!lastZorder.isEmpty()) {
      return files;
    }
    long minSize = setting(DeltaSQLConf.DELTA_OPTIMIZE_MIN_FILE_SIZE()).longValue();
    double maxHidden = setting(DeltaSQLConf.DELTA_OPTIMIZE_MAX_DELETED_ROWS_RATIO()).doubleValue();
    DataFiles candidates =
        files.where(file -> file.size() < minSize || file.hiddenShare() > maxHidden);
    Map<String, DataFiles> partitions = candidates.byPartition();
    return candidates.where(file -> requireNonNull(partitions.get(file.partition())).count() > 1);
  }

  /** None if no row is hidden. A purge also takes the files that hold a dropped column. */
  DataFiles purged(DataFiles files) {
    DataFiles hiding = files.where(file -> file.hiddenShare() > 0);
    return !hiding.isEmpty() && hasDroppedColumns() ? files : hiding;
  }

  long fileSize() {
    return setting(DeltaSQLConf.DELTA_OPTIMIZE_MAX_FILE_SIZE()).longValue();
  }

  private boolean isClustered() {
    return ClusteredTableUtils.isSupported(snapshot.protocol());
  }

  private DataFiles outsideFullCubes(DataFiles files) {
    long full = setting(DeltaSQLConf.DELTA_OPTIMIZE_CLUSTERING_MIN_CUBE_SIZE()).longValue();
    Map<String, Double> cubes = new HashMap<>();
    for (DataFiles.DataFile file : files.all()) {
      if (file.cube() != null) {
        cubes.merge(file.cube(), file.size() * (1 - file.hiddenShare()), Double::sum);
      }
    }
    return files.where(file -> cubes.getOrDefault(file.cube(), 0.0) < full);
  }

  /** Column ids count up from 1, and none is given twice. */
  private boolean hasDroppedColumns() {
    return snapshot.metadata().columnMappingMaxId()
        > StringUtils.countMatches(snapshot.metadata().schemaString(), COLUMN_ID);
  }

  private Number setting(ConfigEntry<Object> entry) {
    return (Number) spark.sessionState().conf().getConf(entry);
  }
}
