package dev.tarn.iceberg.upkeep.commit;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Lets an Iceberg operation write its manifests and build its snapshot, with no call to the
 * catalog. Iceberg must not commit, because after a failure it would delete files without knowing
 * whether the commit had landed.
 */
final class UncommittedTable implements TableOperations {

  private final Set<String> written = ConcurrentHashMap.newKeySet();
  private final String prefix;
  private LoadedTable table;

  /** The name of each file that it writes starts with the prefix. */
  UncommittedTable(LoadedTable table, String prefix) {
    this.prefix = prefix;
    this.table = table.with(BareParent.in(table.metadata()));
  }

  Table asTable() {
    return new BaseTable(this, table.name().toString());
  }

  /**
   * Builds the snapshot of an operation from {@link #asTable}, on the current snapshot of the base.
   * It may be built again on a later base, which makes the earlier snapshot unusable.
   */
  Snapshot build(SnapshotUpdate<?> operation, LoadedTable base) {
    table = base.with(BareParent.in(base.metadata()));
    try {
      operation.commit();
    } catch (IllegalArgumentException | ClassCastException e) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "Iceberg's Java library cannot rewrite its manifests (%s). Convert it with MIRROR."
              .formatted(e.getMessage()),
          e);
    }
    return table.metadata().currentSnapshot();
  }

  /** The manifests and manifest lists of all its snapshots. */
  Set<String> written() {
    return written;
  }

  @Override
  public TableMetadata current() {
    return table.metadata();
  }

  @Override
  public TableMetadata refresh() {
    return table.metadata();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    table = table.with(updated);
  }

  @Override
  public FileIO io() {
    return table.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    String location = table.operations().metadataFileLocation(prefix + fileName);
    written.add(location);
    return location;
  }

  @Override
  public LocationProvider locationProvider() {
    return table.view().locations();
  }
}
