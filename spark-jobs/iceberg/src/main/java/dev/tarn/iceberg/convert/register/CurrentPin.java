package dev.tarn.iceberg.convert.register;

import com.google.common.collect.Sets;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.tags.TagPlan;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The pin of a CoW table's current snapshot, which the next snapshot may take over. That takes one
 * commit to the source, where setting a new pin and freeing this one take two.
 *
 * <p>A pin moves only to a snapshot that lists every data file of the one that it leaves. So all
 * that relied on it stays protected, whether or not the run goes on to publish.
 */
record CurrentPin(LoadedTable source, String tag, Pins pins, long baseId) {
  /** Returns null if the next snapshot needs a pin of its own. */
  static @Nullable CurrentPin of(CowTable base, Pins pins) {
    Snapshot head = base.table().head();
    SyncMarker marker = SyncMarker.of(head);
    String tag = marker == null ? null : pins.movableOf(marker);
    // After a rollback, a run that saw the later snapshots may be freeing the pin.
    if (head == null
        || tag == null
        || base.source().isOnTag()
        || head.sequenceNumber() != RunFiles.oldestLiveBase(base.metadata())) {
      return null;
    }
    // A moved pin would keep later rows on disk for as long as a tag of the CoW table lives.
    return isNeededByRef(tag, base.metadata()) || new TagPlan(base).hasWork()
        ? null
        : new CurrentPin(base.source(), tag, pins, base.headId());
  }

  /** Moves the pin to this snapshot, which is the source's head. Returns false if it may not. */
  boolean moveTo(Snapshot head, LakeCatalog catalog) {
    long from = source.metadata().ref(tag).snapshotId();
    long to = head.snapshotId();
    if (from == to) {
      return true;
    }
    if (!listsAllDataOf(head, source.metadata().snapshot(from)) || !move(from, to, catalog)) {
      return false;
    }
    // If the head moved during the commit, an expiry may yet take the tag. That expiry spares the
    // snapshot that the tag was on. A trim frees this second pin unless it is needed by then.
    if (catalog.isRest() && !Objects.equals(catalog.reload(source).at(source.ref()).headId(), to)) {
      pins.pin(pins.newRun(baseId).onSource(), from);
    }
    return true;
  }

  private boolean move(long from, long to, LakeCatalog catalog) {
    return catalog
        .commits()
        .retrying(
            catalog.reload(source),
            current -> {
              // A REST catalog lets an expiry that is under way take a snapshot together with its
              // new tag. No expiry takes the head.
              if (!isOn(from, current.metadata())
                  || !Objects.equals(current.at(source.ref()).headId(), to)) {
                return isOn(to, current.metadata());
              }
              TableMetadata moved =
                  SourceChanges.builderOf(current.metadata())
                      .setRef(tag, SourceTags.tagOn(to))
                      .build();
              catalog.commits().change(current, moved, now -> isOn(to, now));
              return true;
            });
  }

  private boolean isOn(long snapshotId, TableMetadata table) {
    SnapshotRef ref = table.ref(tag);
    return ref != null && ref.snapshotId() == snapshotId;
  }

  /** Reads only the manifests that differ. A summary's counts are its writer's claim. */
  private boolean listsAllDataOf(Snapshot later, Snapshot earlier) {
    try {
      Set<ManifestFile> before = Set.copyOf(earlier.dataManifests(source.io()));
      Set<ManifestFile> after = Set.copyOf(later.dataManifests(source.io()));
      Set<String> files = TableFiles.liveLocations(Sets.difference(before, after), source.io());
      return files.isEmpty()
          || TableFiles.liveLocations(Sets.difference(after, before), source.io())
              .containsAll(files);
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
      // Another run has moved or freed the pin, and its snapshot has expired.
      return false;
    }
  }

  private static boolean isNeededByRef(String tag, TableMetadata cow) {
    return cow.refs().entrySet().stream()
        .filter(ref -> !ref.getKey().equals(SnapshotRef.MAIN_BRANCH))
        .map(ref -> SyncMarker.of(cow.snapshot(ref.getValue().snapshotId())))
        .anyMatch(marker -> marker != null && marker.pins().tags().contains(tag));
  }
}
