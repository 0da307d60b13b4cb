package dev.tarn.iceberg.convert.sync;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.convert.cow.CopiedTags;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Compares the metadata of a CoW table and its source. It reads no data. */
public final class Comparison {

  private Comparison() {}

  /** Refuses a sync that must drop the table's history, if a user has a tag or branch in it. */
  public static void requireRefsSurvive(CowTable cow) {
    Set<String> refs = new TreeSet<>(cow.metadata().refs().keySet());
    refs.remove(SnapshotRef.MAIN_BRANCH);
    refs.removeAll(CopiedTags.in(cow.metadata()));
    if (!refs.isEmpty() && cow.mustDropHistory()) {
      throw ErrorCode.TARGET_TAKEN.because(
          "its partition fields clash with those of %s, which could follow only without its snapshots. Remove the tags and branches %s there, or choose another cowTable."
              .formatted(cow.name(), refs));
    }
  }

  /**
   * Returns what a user must know before the sync raises the table's format, or null if it does
   * not.
   */
  public static @Nullable String formatNotice(CowTable cow, int newFormat, boolean dryRun) {
    int format = cow.metadata().formatVersion();
    if (!cow.exists() || newFormat <= format) {
      return null;
    }
    return "%s %s from Iceberg format %d to %d, because %s. This cannot be undone, short of dropping the table. Readers that lack format %d, such as Athena, can no longer read it, and Snowflake's refresh of it fails until you follow Snowflake's steps for an upgraded table."
        .formatted(
            cow.name(),
            dryRun ? "would be raised" : "was raised",
            format,
            newFormat,
            cow.source().metadata().formatVersion() >= newFormat
                ? "its source has that format"
                : (cow.deletes().kind() == Deletes.VECTORS
                        ? "deletes VECTORS"
                        : "a type of its columns")
                    + " needs that",
            newFormat);
  }

  /** Whether the last sync read the source's current snapshot, and nothing has changed since. */
  public static boolean isUpToDate(CowTable cow) {
    SyncMarker marker = cow.lastMarker();
    return marker != null
        && marker.deletes() == cow.deletes().kind()
        && cow.hasRowsOf(cow.source().headId())
        && !cow.isBecomingMirror()
        && hasCurrentDefinition(cow);
  }

  /** The options that change without a new snapshot do not count. */
  private static boolean hasCurrentDefinition(CowTable cow) {
    TableMetadata withOptions =
        TableMetadata.buildFrom(cow.withOptions(cow.metadata())).discardChanges().build();
    return cow.define(withOptions).changes().isEmpty();
  }
}
