package dev.tarn.iceberg.convert.register;

import com.google.common.collect.Sets;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.HeldPins.ParentFiles;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.publish.SnapshotContent;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.files.Footprint;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Works out which tags the kept snapshots of a CoW table need. A snapshot needs no tag of its own
 * if its child's tags protect all of its files. That holds until the source drops one of them.
 */
final class PinCoverage {
  private final LoadedTable cow;
  private final LoadedTable source;
  private final Set<String> needed = new HashSet<>();

  /** The needed tags that are known to protect their snapshots' files. */
  private final List<String> reliable = new ArrayList<>();

  /** Snapshots whose needs only their manifests can tell. */
  private final List<Snapshot> unsure = new ArrayList<>();

  PinCoverage(LoadedTable cow, LoadedTable source) {
    this.cow = cow;
    this.source = source;
    List<Snapshot> snapshots = new ArrayList<>(cow.metadata().snapshots());
    snapshots.sort(Comparator.comparingLong(Snapshot::sequenceNumber).reversed());
    Set<Long> covered = new HashSet<>();
    // A snapshot whose child has expired cannot rely on its own tags: a run that saw the child
    // cover it may be releasing them.
    Set<Long> withKeptChild = new HashSet<>();
    Set<Long> named = new HashSet<>();
    cow.metadata().refs().values().forEach(ref -> named.add(ref.snapshotId()));
    for (Snapshot snapshot : snapshots) {
      long id = snapshot.snapshotId();
      SyncMarker marker = SyncMarker.of(snapshot);
      boolean held = covered.contains(id);
      // A snapshot that a user's ref names keeps its own tag. A later one would keep later rows
      // too.
      if (marker != null && (!held || named.contains(id))) {
        needed.addAll(marker.pins().tags());
        if ((withKeptChild.contains(id) || named.contains(id))
            && SourceTags.areAllIn(source.metadata(), marker)) {
          reliable.addAll(marker.pins().tags());
          held = true;
        }
      }
      if (!held) {
        unsure.add(snapshot);
      } else if (marker != null && marker.pins().parent() instanceof ParentFiles.Covered) {
        covered.add(snapshot.parentId());
      }
      withKeptChild.add(snapshot.parentId());
    }
  }

  /**
   * Records in the content whether its pins also protect the source files that the table's current
   * snapshot needs.
   *
   * @param held the source files that the content's pins protect
   */
  static SnapshotContent withParentCoverage(
      SnapshotContent content, SyncRun run, Ledger earlier, Set<String> held) {
    CowTable base = run.base();
    Snapshot parent = base.table().head();
    SyncMarker marker = SyncMarker.of(parent);
    // A tag's snapshot can go at any time, so no other relies on its pins.
    if (parent == null || marker == null || run.source().isOnTag()) {
      return content;
    }
    if (earlier.wasRead()) {
      List<ListedFile> before = Listed.only(ListedFile.class, run.listed().of(parent));
      Set<String> listed = new HashSet<>(2 * before.size());
      listed.addAll(earlier.onceShared());
      before.forEach(file -> listed.add(file.location()));
      // The content's pins protect the source files that it lists itself.
      content.files().forEach(file -> listed.remove(file.location()));
      listed.removeIf(base::owns);
      if (held.containsAll(listed)) {

        return content
            .with(content.ledger().withOnceShared(Set.copyOf(listed)))
            .with(content.pins().with(new ParentFiles.Covered()));
      }
    }
    return content.with(content.pins().with(measureDropped(content, marker, run)));
  }

  private static ParentFiles measureDropped(
      SnapshotContent content, SyncMarker parent, SyncRun run) {
    try {
      return new ParentFiles.Dropped(
          new Footprint(run.source().io())
              .beyond(
                  snapshotsOf(parent.pins().tags(), content.source()),
                  Stream.ofNullable(run.source().with(content.source()).head()).toList(),
                  file -> true));
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
      // A run that overtook this one has released the parent's tags.
      return new ParentFiles.Unknown();
    }
  }

  Set<String> needed() {
    return needed;
  }

  List<String> reliable() {
    return reliable;
  }

  boolean isUnsure() {
    return !unsure.isEmpty();
  }

  /** Removes from the set each tag that protects a file which is needed and has no reliable tag. */
  void removeIfStillProtecting(Set<String> tags) {
    if (tags.isEmpty() || unsure.isEmpty()) {
      return;
    }
    Set<String> files = TableFiles.liveLocations(TableFiles.manifests(unsure, cow.io()), cow.io());
    files.removeIf(file -> TableFiles.isWithin(file, cow.metadata().location()));
    for (String tag : reliable) {
      if (!files.isEmpty()) {
        files.removeAll(heldBy(tag));
      }
    }
    tags.removeIf(tag -> !files.isEmpty() && !Collections.disjoint(files, heldBy(tag)));
  }

  /**
   * Returns the bytes that these tags keep in the source's folder, beyond the source's current
   * snapshot and the one that the run read.
   */
  long bytesHeldBy(Set<String> tags, @Nullable Snapshot read) {
    Set<String> unmeasured = new HashSet<>(tags);
    unmeasured.addAll(needed);
    long bytes = 0;
    for (Snapshot snapshot : cow.metadata().snapshots()) {
      SyncMarker marker = SyncMarker.of(snapshot);
      SyncMarker parent = SyncMarker.of(Snapshots.parentOf(snapshot, cow.metadata()));
      if (marker != null
          && marker.pins().parent() instanceof ParentFiles.Dropped dropped
          && parent != null
          && !parent.pins().tags().equals(marker.pins().tags())
          && unmeasured.removeAll(parent.pins().tags())) {
        bytes += dropped.bytes();
      }
    }
    // What the user's own tags keep costs nothing more, and there may be hundreds.
    List<Snapshot> pinned = new ArrayList<>(snapshotsOf(unmeasured, source.metadata()));
    pinned.removeAll(
        Set.copyOf(
            snapshotsOf(
                Sets.filter(source.metadata().refs().keySet(), ref -> !Pins.isPin(ref)),
                source.metadata())));
    List<Snapshot> current = Stream.of(read, source.head()).filter(Objects::nonNull).toList();
    return bytes + new Footprint(source.io()).beyond(pinned, current, file -> true);
  }

  private Set<String> heldBy(String tag) {
    return TableFiles.liveLocations(
        TableFiles.manifests(snapshotsOf(Set.of(tag), source.metadata()), source.io()),
        source.io());
  }

  private static List<Snapshot> snapshotsOf(Collection<String> tags, TableMetadata source) {
    return tags.stream()
        .map(source::ref)
        .filter(Objects::nonNull)
        .map(tag -> source.snapshot(tag.snapshotId()))
        .toList();
  }
}
