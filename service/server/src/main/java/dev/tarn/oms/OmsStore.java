package dev.tarn.oms;

import dev.tarn.contract.oms.OmsSource;
import dev.tarn.contract.oms.SnapshotMode;
import dev.tarn.contract.oms.StoreLocation;
import java.time.Instant;
import java.util.List;

/** A store as it was declared. */
record OmsStore(
    String name,
    String engine,
    String baseLocation,
    String dbName,
    SnapshotMode snapshots,
    List<OmsSource> sources,
    String updatedBy,
    Instant updatedAt) {

  StoreLocation location() {
    return new StoreLocation(baseLocation, dbName);
  }
}
