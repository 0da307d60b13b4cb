package dev.tarn.iceberg.convert.register;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.tarn.iceberg.convert.cow.PinName;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Fingerprint;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The tags on a source that belong to one CoW table, as both tables were loaded.
 *
 * <p>A tag's name holds the CoW snapshot that its run started from. A run can publish only on top
 * of that snapshot. So once the CoW table has moved on, a tag that no snapshot names can be
 * removed, without relying on a clock. The name also holds the table's id, so the tags of a renamed
 * table are never mistaken for those of the next table with its old name.
 */
public final class Pins {
  private static final String ON_SOURCE = "-source";

  private final LakeCatalog catalog;
  private final LoadedTable source;
  private final LoadedTable cow;
  private final String nameHash;
  private final String tableId;
  private final Supplier<Set<String>> own = Suppliers.memoize(this::findOwn);
  private final Supplier<PinCoverage> coverage;

  /** The names of one run's tags: on the snapshot that it reads, and on its compaction. */
  record Run(String onSource, String onRewrite) {}

  /** The CoW table may be only staged, or already dropped. */
  public Pins(LakeCatalog catalog, LoadedTable source, LoadedTable cow) {
    this.catalog = catalog;
    this.source = source;
    this.cow = cow;
    this.nameHash = Fingerprint.of(cow.name());
    this.tableId = RunFiles.idOf(cow);
    this.coverage = Suppliers.memoize(() -> new PinCoverage(cow, source));
  }

  /** Whether a tag of this name is a pin, of any CoW table. */
  public static boolean isPin(String tag) {
    return PinName.parse(tag) != null;
  }

  /** Removes pins that no table needs any more. */
  public static void release(LakeCatalog catalog, LoadedTable source, Set<String> pins) {
    SourceTags.release(catalog, source, pins);
  }

  boolean areOf(LoadedTable otherSource, LoadedTable otherCow) {
    return source.equals(otherSource) && cow.equals(otherCow);
  }

  Run newRun(long baseId) {
    String run = new PinName(nameHash, baseId, tableId).newPrefix();
    return new Run(run + ON_SOURCE, run + "-rewrite");
  }

  void pin(String tag, long snapshotId) {
    LoadedTable pinned =
        catalog
            .commits()
            .retrying(
                source,
                current -> {
                  if (current.metadata().snapshot(snapshotId) == null) {
                    throw ErrorCode.CONFLICT.because("its snapshot expired before it was pinned.");
                  }
                  TableMetadata tagged =
                      SourceChanges.builderOf(current.metadata())
                          .setRef(tag, SourceTags.tagOn(snapshotId))
                          .build();
                  catalog.commits().change(current, tagged, now -> now.ref(tag) != null);
                  return current;
                });
    // A source that has an earlier pin has shown that its catalog keeps tags.
    if (ofNameOrTable(pinned.metadata()).isEmpty()
        && ofNameOrTable(catalog.reload(source).metadata()).isEmpty()) {
      throw ErrorCode.UNSUPPORTED_CATALOG.because(
          "the catalog accepts a tag, and does not keep it.");
    }
  }

  /**
   * Whether the marker's tags carry the table's present name, no run that failed has moved one on,
   * and no other run that has set a tag could still publish.
   */
  boolean areCurrent(SyncMarker marker) {
    String movable = movableOf(marker);
    return marker.pins().tags().stream().allMatch(tag -> SourceTags.matches(tag, this::hasTheName))
        && (movable == null
            || Objects.equals(source.at(movable).headId(), marker.sourceSnapshotId()))
        && Sets.difference(own.get(), SourceTags.namedBy(cow.metadata())).stream()
            .noneMatch(tag -> mayPublish(tag, cow));
  }

  /** Returns the marker's tag if it has only one, on the snapshot that was read. */
  @Nullable String movableOf(SyncMarker marker) {
    List<String> tags = marker.pins().tags();
    return tags.size() == 1
            && tags.get(0).endsWith(ON_SOURCE)
            && SourceTags.matches(tags.get(0), pin -> hasTheName(pin) && hasTheId(pin))
            && SourceTags.areAllIn(source.metadata(), marker)
        ? tags.get(0)
        : null;
  }

  /** Whether the source has a tag that the CoW table may no longer need. */
  boolean anyUnused() {
    return !coverage.get().needed().containsAll(ofNameOrTable(source.metadata()));
  }

  /**
   * Returns the bytes that only these tags keep in the source's folder. {@code read} is the
   * source's snapshot when the run began.
   */
  long bytesHeld(@Nullable Snapshot read) {
    return coverage.get().bytesHeldBy(own.get(), read);
  }

  /** Returns when the oldest pinned snapshot was committed. */
  @Nullable Instant oldest() {
    TableMetadata table = source.metadata();
    return own.get().stream()
        .map(tag -> table.snapshot(table.ref(tag).snapshotId()))
        .map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()))
        .min(Instant::compareTo)
        .orElse(null);
  }

  /** Returns the tags that other tables left under the CoW table's name. */
  public LeftoverPins leftovers() {
    LeftoverPins leftovers = new LeftoverPins(catalog, source, cow.name());
    leftovers.tags().removeAll(own.get());
    return leftovers;
  }

  /**
   * Removes the tags that the CoW table no longer needs, and returns the source without them. It
   * reloads the CoW table but not the source, because a newer tag may belong to a CoW snapshot that
   * it would not see.
   *
   * @param neverCreated the ids of tables whose first syncs died
   */
  public LoadedTable releaseUnused(Set<String> neverCreated) {
    LoadedTable now = catalog.reload(cow);
    PinCoverage kept = new PinCoverage(now, source);
    Set<String> unused = new TreeSet<>(own.get());
    unused.removeIf(tag -> mayPublish(tag, now));
    unused.addAll(
        SourceTags.matching(
            source.metadata(), pin -> pin.table() != null && neverCreated.contains(pin.table())));
    unused.removeAll(kept.needed());
    kept.removeIfStillProtecting(unused);
    return SourceTags.release(catalog, source, unused, kept.reliable());
  }

  /** Removes all of the CoW table's tags, and returns the source without them. */
  public LoadedTable releaseAll() {
    return SourceTags.release(catalog, source, own.get());
  }

  /** Like {@link #releaseAll}, for when the CoW snapshots that named the tags have expired. */
  void releaseAllOfFormerSource() {
    SourceTags.release(
        catalog,
        source,
        SourceTags.matching(
            source.metadata(), pin -> pin.table() == null ? hasTheName(pin) : hasTheId(pin)));
  }

  private static boolean mayPublish(String tag, LoadedTable cow) {
    return SourceTags.matches(tag, pin -> pin.head() == requireNonNullElse(cow.headId(), 0L));
  }

  private Set<String> ofNameOrTable(TableMetadata tagged) {
    return SourceTags.matching(tagged, pin -> hasTheName(pin) || hasTheId(pin));
  }

  /**
   * Tags of Tarn's formats 1 and 2 carry no table id. Such a tag is this table's if one of its
   * snapshots names the tag, or the tag's run started from one.
   */
  private Set<String> findOwn() {
    Set<String> tags =
        SourceTags.matching(
            source.metadata(),
            pin ->
                pin.table() != null ? hasTheId(pin) : hasTheName(pin) && knowsSnapshot(pin.head()));
    tags.addAll(
        Sets.intersection(SourceTags.namedBy(cow.metadata()), source.metadata().refs().keySet()));
    return tags;
  }

  private boolean knowsSnapshot(long id) {
    return cow.metadata().snapshots().stream()
        .anyMatch(
            snapshot -> snapshot.snapshotId() == id || Objects.equals(snapshot.parentId(), id));
  }

  private boolean hasTheName(PinName pin) {
    return pin.name().equals(nameHash);
  }

  private boolean hasTheId(PinName pin) {
    return tableId.equals(pin.table());
  }
}
