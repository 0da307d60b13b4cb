package dev.tarn.iceberg.cow;

import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.StagedFiles;
import java.util.function.Consumer;

/**
 * What one attempt at a sync works with.
 *
 * @param progress told of each step that is done
 */
public record SyncRun(
    LakeCatalog catalog,
    StagedFiles staged,
    CowTable base,
    SyncOptions options,
    Consumer<SyncStep> progress) {

  public LoadedTable source() {
    return base.source();
  }
}
