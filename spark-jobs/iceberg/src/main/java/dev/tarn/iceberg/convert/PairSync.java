package dev.tarn.iceberg.convert;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import org.apache.spark.sql.SparkSession;

/** Syncs one pair that exists, with the options that it keeps, as a step of another job. */
public final class PairSync {
  /** How the pair is synced. */
  public enum Kind {
    DRY_RUN,
    ORDINARY,
    /**
     * Publishes a snapshot even if the table is up to date. Its manifests keep no entry that an
     * earlier sync marked as deleted.
     */
    REPUBLISH
  }

  private PairSync() {}

  /** A failure is returned as a result. */
  public static ConversionResult run(
      SparkSession spark, LakeCatalogs catalogs, TableName source, TableName cow, Kind kind) {
    SyncOptions options =
        new SyncOptions(
            PairOptions.NONE, Method.DEFAULT, false, false, kind == Kind.DRY_RUN, false);
    TableSync sync =
        new TableSync(spark, catalogs, new TablePair(source, cow, null, options), step -> {});
    return (kind == Kind.REPUBLISH ? sync.republishing() : sync).run();
  }
}
