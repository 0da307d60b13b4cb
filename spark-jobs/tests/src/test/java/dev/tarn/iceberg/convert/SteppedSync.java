package dev.tarn.iceberg.convert;

import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.ConversionSpec;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;

/** Runs one table's sync without a job, so that a test can act after each step. */
public final class SteppedSync {
  private SteppedSync() {}

  public static ConversionResult run(
      SparkSession spark, ConversionSpec spec, String table, Consumer<SyncStep> pause) {
    try (LakeCatalogs catalogs = new LakeCatalogs(spark, Scopes.ALL)) {
      TablePair pair = TablePair.of(spec.syncs().get(0), table, spec.options());
      return new TableSync(spark, catalogs, pair, pause).run();
    }
  }
}
