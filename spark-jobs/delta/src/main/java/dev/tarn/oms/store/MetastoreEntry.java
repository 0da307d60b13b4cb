package dev.tarn.oms.store;

import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view as the metastore holds it, without its columns.
 *
 * @param folder null if it has none, or one that is no path
 */
public record MetastoreEntry(
    String name, @Nullable Path folder, boolean isView, Map<String, String> properties) {
  static final String PROVIDER = "spark.sql.sources.provider";

  /** An entry that does not say so may still lie on a Delta table's folder. */
  public boolean saysItIsDelta() {
    return "delta".equalsIgnoreCase(properties.get(PROVIDER))
        || properties.getOrDefault("storage_handler", "").startsWith("io.delta.");
  }
}
