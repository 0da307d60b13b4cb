package dev.tarn.iceberg.register;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.Fingerprint;
import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LoadedTable;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tags by which one CoW table keeps its source's maintenance off the files that it lists.
 *
 * <p>A tag's name holds the CoW snapshot that its run started from. A run can publish only on top
 * of that snapshot, so once the CoW table has moved on, a tag that no snapshot names is free to go.
 * No clock takes part in this.
 */
public final class Pins {
  private static final Logger LOG = LoggerFactory.getLogger(Pins.class);

  private final LakeCatalog catalog;
  private final LoadedTable source;
  private final TableName cowName;
  private final String prefix;

  public Pins(LakeCatalog catalog, LoadedTable source, TableName cow) {
    this.catalog = catalog;
    this.source = source;
    this.cowName = cow;
    // The catalog's name is left out: each engine may know it by another.
    this.prefix = "tarn-" + Fingerprint.of(cow.schema() + "/" + cow.table()).substring(12) + "-";
  }

  /** The names of one run's tags: on the snapshot that it reads, and on the one that it adds. */
  record Run(String onSource, String onRewrite) {}

  Run newRun(long baseId) {
    String run = prefix + baseId + "-" + UUID.randomUUID().toString().substring(0, 8);
    return new Run(run + "-source", run + "-rewrite");
  }

  /** A tag that the table's own maximum ref age does not remove. */
  static SnapshotRef tagOn(long snapshotId) {
    return SnapshotRef.tagBuilder(snapshotId).maxRefAgeMs(Long.MAX_VALUE).build();
  }

  void pin(String name, long snapshotId) {
    LakeCatalog.retryingConflicts(
        () -> {
          LoadedTable current = catalog.reload(source);
          if (current.metadata().snapshot(snapshotId) == null) {
            throw ErrorCode.CONFLICT.because("its snapshot expired before it was pinned.");
          }
          current.commit(
              TableMetadata.buildFrom(current.metadata()).setRef(name, tagOn(snapshotId)).build());
          return current;
        });
  }

  /** Whether a marker's tags are all there, and no run that could still publish holds others. */
  boolean areSettled(SyncMarker marker, TableMetadata cow) {
    Set<String> unpublished = in(source.metadata());
    unpublished.removeAll(namedBy(cow));
    return source.metadata().refs().keySet().containsAll(marker.pins())
        && unpublished.stream().noneMatch(name -> mayPublish(name, cow));
  }

  /**
   * Whether the source, as it was loaded, has a tag for the CoW table that none of its snapshots
   * names.
   */
  public boolean anyUnusedBy(TableMetadata cow) {
    return !namedBy(cow).containsAll(in(source.metadata()));
  }

  /**
   * Releases the tags that the CoW table needs no more.
   *
   * @param earlier the CoW table before its last trim, whose tags may be from before a rename
   */
  public void releaseUnused(LoadedTable earlier) {
    // The tags are read first: one that is added later may belong to a snapshot not seen here.
    LoadedTable tagged = catalog.reload(source);
    TableMetadata cow = catalog.reload(earlier).metadata();
    Set<String> unused = in(tagged.metadata());
    unused.removeIf(name -> mayPublish(name, cow));
    unused.removeAll(namedBy(cow));
    spareThoseOfRenamedTables(unused, earlier);
    unused.addAll(namedBy(earlier.metadata()));
    unused.removeAll(namedBy(cow));
    unused.retainAll(tagged.metadata().refs().keySet());
    release(unused);
  }

  /**
   * Releases every tag that the source had for the CoW table when it was loaded, and counts them.
   */
  public int releaseAll(@Nullable LoadedTable dropped) {
    Set<String> all = in(source.metadata());
    spareThoseOfRenamedTables(all, dropped);
    if (dropped != null) {
      all.addAll(namedBy(dropped.metadata()));
    }
    all.retainAll(source.metadata().refs().keySet());
    release(all);
    return all.size();
  }

  /**
   * A tag that this table never named is that of a run that died, or of a table that had this name
   * before.
   */
  private void spareThoseOfRenamedTables(Set<String> tags, @Nullable LoadedTable own) {
    if (own != null) {
      tags.removeAll(namedBy(own.metadata()));
    }
    if (tags.isEmpty()) {
      return;
    }
    for (String name : catalog.tables(cowName.schema())) {
      try {
        LoadedTable table = catalog.find(new TableName(cowName.catalog(), cowName.schema(), name));
        if (table != null) {
          tags.removeAll(namedBy(table.metadata()));
        }
      } catch (ForbiddenException | NotFoundException e) {
        LOG.info("Cannot tell whether {} is a renamed CoW table: {}", name, e.getMessage());
      }
    }
  }

  /** When the oldest snapshot that is pinned for the CoW table was committed. */
  public @Nullable Instant oldestIn(LoadedTable tagged) {
    TableMetadata current = tagged.metadata();
    return in(current).stream()
        .map(name -> current.snapshot(current.ref(name).snapshotId()))
        .map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()))
        .min(Instant::compareTo)
        .orElse(null);
  }

  void release(Collection<String> names) {
    if (names.isEmpty()) {
      return;
    }
    LakeCatalog.retryingConflicts(
        () -> {
          LoadedTable current = catalog.reload(source);
          TableMetadata.Builder builder = TableMetadata.buildFrom(current.metadata());
          names.forEach(builder::removeRef);
          TableMetadata untagged = builder.build();
          List<Snapshot> removed = SideSnapshots.removable(untagged, names);
          TableMetadata after = TableMetadata.buildFrom(untagged).removeSnapshots(removed).build();
          current.commit(after);
          SideSnapshots.deleteFiles(removed, after, current.io());
          return after;
        });
  }

  private boolean mayPublish(String name, TableMetadata cow) {
    Snapshot head = cow.currentSnapshot();
    return name.startsWith(prefix + (head == null ? 0 : head.snapshotId()) + "-");
  }

  private Set<String> in(TableMetadata table) {
    return table.refs().keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static Set<String> namedBy(TableMetadata cow) {
    return cow.snapshots().stream()
        .map(SyncMarker::of)
        .filter(Objects::nonNull)
        .flatMap(marker -> marker.pins().stream())
        .collect(Collectors.toSet());
  }
}
