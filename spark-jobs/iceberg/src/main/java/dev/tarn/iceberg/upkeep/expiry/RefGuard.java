package dev.tarn.iceberg.upkeep.expiry;

import com.google.common.collect.Lists;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * Keeps a removal of snapshots from taking refs with it. Other catalogs refuse any change to a
 * table that has moved on. A REST catalog applies it to the latest version, and drops each ref that
 * has meanwhile come to name a removed snapshot.
 */
final class RefGuard {
  private RefGuard() {}

  /** Starts a change that fails if a ref has moved, as after a rollback. */
  static TableMetadata.Builder changeOf(LoadedTable table) {
    Map<String, SnapshotRef> refs = table.metadata().refs();
    if (!isRest(table)) {
      return TableMetadata.buildFrom(table.metadata());
    }
    // The client asserts each ref that a change sets, and the server ignores one that stays the
    // same.
    TableMetadata.Builder without = TableMetadata.buildFrom(table.metadata());
    refs.keySet().forEach(without::removeRef);
    TableMetadata.Builder change = TableMetadata.buildFrom(without.discardChanges().build());
    refs.forEach(change::setRef);
    return change;
  }

  /**
   * Fails, before any file is deleted, if the removal took a ref that was made just before it. The
   * protocol has no way to assert that there is no new ref.
   */
  static void requireNoneLost(LoadedTable before, LoadedTable after, Set<Long> removed) {
    if (!isRest(before)) {
      return;
    }
    for (TableMetadata.MetadataLogEntry version : Lists.reverse(after.metadata().previousFiles())) {
      if (version.file().equals(before.metadata().metadataFileLocation())) {
        return;
      }
      TableMetadataParser.read(after.io(), version.file())
          .refs()
          .forEach(
              (name, ref) -> {
                if (removed.contains(ref.snapshotId())) {
                  // A sync sets its pin again, but a user must hear of the loss.
                  throw (name.startsWith("tarn-")
                          ? ErrorCode.CONFLICT
                          : ErrorCode.UNSUPPORTED_CATALOG)
                      .because(
                          "the ref %s was set on snapshot %d while that was being expired, and the catalog dropped both."
                              .formatted(name, ref.snapshotId()));
                }
              });
    }
  }

  private static boolean isRest(LoadedTable table) {
    return table.operations().getClass().getSimpleName().startsWith("REST");
  }
}
