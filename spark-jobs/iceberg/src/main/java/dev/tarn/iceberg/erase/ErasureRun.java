package dev.tarn.iceberg.erase;

import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.driver.JobContext;
import dev.tarn.iceberg.erase.check.Baseline;
import dev.tarn.iceberg.erase.check.Keep;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.time.Instant;

/** What the erasure of one source and its CoW tables works with. */
record ErasureRun(
    JobContext context,
    LakeCatalogs catalogs,
    FileWorkers workers,
    Baseline baseline,
    Keep keep,
    boolean dryRun) {

  static ErasureRun start(
      JobContext context,
      ErasureSpec spec,
      LakeCatalogs catalogs,
      FileWorkers workers,
      LoadedTable source) {
    Keep keep = new Keep(spec.keep(), Instant.now());
    Baseline baseline = new Baseline(workers, catalogs.get(source.name().catalog()), source);
    return new ErasureRun(context, catalogs, workers, baseline, keep, spec.dryRun());
  }

  LakeCatalog catalogOf(LoadedTable table) {
    return catalogs.get(table.name().catalog());
  }
}
