package dev.tarn.oms.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.contract.oms.DeltaSql;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.contract.oms.StoreLocation;
import dev.tarn.driver.JobFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * The files that a store's tables list by an absolute path, as a shallow clone does its source's.
 */
public final class ClonedFiles {
  private static final String QUERY =
      """
      SELECT DISTINCT substring_index(file, '/', -1) FROM (
          SELECT explode(array(add_file.path, IF(add_file.deletionVector.storageType = 'p', add_file.deletionVector.pathOrInlineDv, NULL))) AS file
          FROM %s WHERE is_live)
      WHERE file LIKE '/%%' OR file LIKE '%%:/%%' OR file LIKE '../%%'
      """;

  private ClonedFiles() {}

  /** The files' names, as of the store's last refresh. */
  public static Set<String> in(SparkSession spark, HadoopFiles storage, StoreLocation location) {
    try {
      return in(spark, storage, storage.qualified(location.folder()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Set<String> in(SparkSession spark, HadoopFiles storage, Path folder)
      throws IOException {

    Marker marker = Marker.read(storage, folder);
    if (marker == null || marker.resetting()) {
      throw JobFailure.userError(
          "NOT_INITIALIZED",
          "Cannot tell which files shallow clones still read: there is no store at "
              + folder
              + ". Refresh it.");
    }
    String lifetimes = new Path(folder, marker.name(OmsTable.FILE_LIFETIMES)).toString();
    return spark.sql(QUERY.formatted(DeltaSql.table(lifetimes))).collectAsList().stream()
        // In a path, a plus sign is no space.
        .map(row -> URLDecoder.decode(row.getString(0).replace("+", "%2B"), UTF_8))
        .collect(Collectors.toSet());
  }
}
