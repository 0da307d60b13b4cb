package dev.tarn.oms.ingest;

import dev.tarn.oms.store.TableState;
import java.util.List;

/**
 * What one micro-batch of a stream reads.
 *
 * @param raw the state of {@code rawactions} that it was planned from
 */
record Batch(TableState raw, List<TablePlan> plans) {
  /**
   * What its rows are stamped with as they are read. It stands unless other rows are committed
   * first.
   */
  long ingestVersion() {
    return raw.version() + 1;
  }
}
