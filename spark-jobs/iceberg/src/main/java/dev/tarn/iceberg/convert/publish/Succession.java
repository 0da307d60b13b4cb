package dev.tarn.iceberg.convert.publish;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.LeftOutFolders;

/**
 * How a sync's snapshot follows the table's head. A changelog is the files that each snapshot marks
 * as added or deleted, so one that marks none as deleted must not pass for a change of its parent.
 */
public enum Succession {
  /** It marks each file that it adds or removes. */
  CHANGE,

  /** It has the same rows in other files. Changelogs skip it. */
  REPLACEMENT,

  /**
   * It has other rows, and cannot mark the old files. Its parent id is one that no snapshot has, so
   * readers fail as they do at an expired snapshot. With no parent id, a changelog that starts at a
   * time would take it for the table's first snapshot.
   */
  NEW_HISTORY;

  public static Succession of(CowTable cow) {
    if (cow.table().head() == null) {
      return CHANGE;
    }
    // The old files' field ids and partition values may not fit the new columns.
    if (mayHaveOtherSource(cow) || cow.mustDropHistory() || new LeftOutFolders(cow).areInUse()) {
      return NEW_HISTORY;
    }
    // A purge or expiry of a mirror would delete source files that its manifests mark as deleted.
    if (cow.isBecomingMirror()) {
      return cow.hasRowsOf(cow.source().headId()) && !cow.needsRebuild()
          ? REPLACEMENT
          : NEW_HISTORY;
    }
    return CHANGE;
  }

  /**
   * An owner who compacts a mirror and expires its snapshots leaves no record of the source. The
   * files are then the mirror's own, and fit if the columns are the same.
   */
  private static boolean mayHaveOtherSource(CowTable cow) {
    return cow.lastMarker() != null
        ? cow.isSourceRecreated()
        : cow.ownership().sharesFiles()
            || !cow.metadata().schema().asStruct().equals(cow.shownSchema().asStruct());
  }
}
