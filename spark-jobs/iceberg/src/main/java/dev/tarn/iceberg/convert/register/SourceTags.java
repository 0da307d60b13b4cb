package dev.tarn.iceberg.convert.register;

import dev.tarn.iceberg.convert.cow.PinName;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** Finds and removes Tarn's tags on a source, whichever CoW table they belong to. */
final class SourceTags {
  private SourceTags() {}

  /** Returns a tag that the table's own maximum ref age does not remove. */
  static SnapshotRef tagOn(long snapshotId) {
    return SnapshotRef.tagBuilder(snapshotId).maxRefAgeMs(Long.MAX_VALUE).build();
  }

  static boolean areAllIn(TableMetadata source, SyncMarker marker) {
    return source.refs().keySet().containsAll(marker.pins().tags());
  }

  static Set<String> matching(TableMetadata source, Predicate<PinName> wanted) {
    return source.refs().keySet().stream()
        .filter(tag -> matches(tag, wanted))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static boolean matches(String tag, Predicate<PinName> test) {
    PinName pin = PinName.parse(tag);
    return pin != null && test.test(pin);
  }

  /** Returns the tags that the summaries of the CoW table's snapshots name. */
  static Set<String> namedBy(TableMetadata cow) {
    return cow.snapshots().stream()
        .map(SyncMarker::of)
        .filter(Objects::nonNull)
        .flatMap(marker -> marker.pins().tags().stream())
        .collect(Collectors.toSet());
  }

  /** Removes the tags and their side snapshots, and returns the source without them. */
  static LoadedTable release(LakeCatalog catalog, LoadedTable tagged, Collection<String> names) {
    return release(catalog, tagged, names, List.of());
  }

  /** The same, but removes nothing if another run has removed one of the tags that must stay. */
  static LoadedTable release(
      LakeCatalog catalog,
      LoadedTable tagged,
      Collection<String> names,
      Collection<String> mustStay) {
    if (names.stream().noneMatch(tagged.metadata().refs()::containsKey)) {
      return tagged;
    }
    // Reloads first: a REST catalog would not notice that a side snapshot was put to use meanwhile.
    return catalog
        .commits()
        .retrying(
            catalog.reload(tagged),
            current -> {
              if (!current.metadata().refs().keySet().containsAll(mustStay)) {
                return current;
              }
              TableMetadata.Builder builder = SourceChanges.builderOf(current.metadata());
              names.forEach(builder::removeRef);
              TableMetadata untagged = builder.build();
              List<Snapshot> removed = SideSnapshots.removable(untagged, names);
              TableMetadata after =
                  SourceChanges.builderOf(untagged).removeSnapshots(removed).build();
              Predicate<TableMetadata> isReleased =
                  now ->
                      names.stream().noneMatch(now.refs()::containsKey)
                          && removed.stream()
                              .allMatch(side -> now.snapshot(side.snapshotId()) == null);
              catalog.commits().change(current, after, isReleased);
              SideSnapshots.deleteFiles(removed, after, current.io());
              return current.with(after);
            });
  }
}
