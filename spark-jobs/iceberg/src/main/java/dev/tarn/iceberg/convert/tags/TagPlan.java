package dev.tarn.iceberg.convert.tags;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.iceberg.convert.cow.CopiedTags;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.SnapshotSizes;
import dev.tarn.iceberg.convert.cow.SourceRefs;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.cow.TagSupport;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Compares the tags of a CoW table with those that it should have. It reads only metadata. */
public final class TagPlan {
  /** The sequence number of the last snapshot that was built without the files of its parent. */
  private static final String REBUILT_AT = "tarn.rebuilt-at";

  private static final int MAX_NAMED = 5;

  private final CowTable pair;
  private final TableMetadata cow;
  private final Map<@Nullable Integer, Map<Integer, String>> columnsBySchema = new HashMap<>();

  /** By name, the source's snapshot for each tag that the CoW table lacks, or has on other rows. */
  private final Map<String, Snapshot> missing = new TreeMap<>();

  private final Set<String> gone;
  private final List<String> taken = new ArrayList<>();

  public TagPlan(CowTable pair) {
    this(pair, pair.metadata());
  }

  private TagPlan(CowTable pair, TableMetadata cow) {
    this.pair = pair;
    this.cow = cow;
    this.gone = CopiedTags.in(cow);
    TableMetadata source = pair.source().metadata();
    pair.optionsIn(cow)
        .refs()
        .tagsOf(source)
        .forEach(
            (name, id) -> {
              SnapshotRef ref = cow.ref(name);
              boolean isCopy = gone.remove(name);
              if (ref != null && !isCopy) {
                taken.add(name);
              } else if (ref == null
                  || !shows(cow.snapshot(ref.snapshotId()), source.snapshot(id))) {
                missing.put(name, source.snapshot(id));
              }
            });
  }

  /** Fails before anything is written if the table is known to take no tags. */
  public void requireWorkable() {
    String noTags = missing.isEmpty() ? null : pair.table().whyNoTags();
    if (noTags != null) {
      throw TagSupport.cannotCopy(noTags);
    }
  }

  public boolean hasWork() {
    return !missing.isEmpty() || !gone.isEmpty();
  }

  /** The name of the newest tag that the table lacks, other than these, or null. */
  public @Nullable String nextMissing(Set<String> others) {
    return missing.entrySet().stream()
        .filter(tag -> !others.contains(tag.getKey()))
        .max(
            Map.Entry.comparingByValue(
                Comparator.comparingLong(Snapshot::sequenceNumber)
                    .thenComparingLong(Snapshot::timestampMillis)))
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  public boolean lacks(String tag) {
    return missing.containsKey(tag);
  }

  /** Sentences on what a sync changes, and on the names and patterns that it cannot use. */
  public List<String> describe(boolean dryRun) {
    List<String> notes = new ArrayList<>();
    if (!missing.isEmpty()) {
      notes.add((dryRun ? "Tags to set: " : "Tags set: ") + some(missing.keySet()));
    }
    if (!gone.isEmpty()) {
      notes.add((dryRun ? "Tags to remove: " : "Tags removed: ") + some(gone));
    }
    if (!taken.isEmpty()) {
      notes.add(
          "Tags not copied, since %s has a tag or branch of its own by that name: %s"
              .formatted(pair.name(), some(taken)));
    }
    List<String> unmatched = unmatched();
    if (!unmatched.isEmpty()) {
      notes.add("No tag of the source matches: " + some(unmatched));
    }
    return notes;
  }

  /** The patterns that may be mistyped. One that the pair already had has been reported. */
  private List<String> unmatched() {
    List<String> earlier =
        pair.lastMarker() == null ? List.of() : SourceRefs.of(PairOptions.NONE, cow).tags();
    return pair.optionsIn(cow).refs().tags().stream()
        .filter(glob -> !earlier.contains(glob))
        .filter(glob -> SourceVersion.tagsOf(pair.source().metadata(), List.of(glob)).isEmpty())
        .toList();
  }

  /**
   * Brings the tags in step, as far as the snapshots of this version of the table allow. A tag that
   * needs a new snapshot stays where it is until that exists, unless it shows a column that is left
   * out.
   */
  public static TableMetadata apply(CowTable pair, TableMetadata cow) {
    TagPlan plan = new TagPlan(pair, cow);
    Map<String, Long> set = new HashMap<>();
    plan.missing.forEach(
        (name, tagged) ->
            cow.snapshots().stream()
                .filter(snapshot -> plan.shows(snapshot, tagged))
                .max(Comparator.comparingLong(Snapshot::sequenceNumber))
                .ifPresent(snapshot -> set.put(name, snapshot.snapshotId())));
    Set<String> removed = new HashSet<>(plan.gone);
    for (String name : CopiedTags.in(cow)) {
      if (plan.lacks(name)
          && !set.containsKey(name)
          && pair.columns().isHeldBy(cow.snapshot(cow.ref(name).snapshotId()))) {
        removed.add(name);
      }
    }
    return CopiedTags.change(cow, set, removed);
  }

  /**
   * Records that no snapshot before the current one may get or keep a tag, since its files may be
   * wrong or hold other columns.
   */
  public static TableMetadata afterRebuild(TableMetadata cow) {
    return TableMetadata.buildFrom(cow)
        .setProperties(Map.of(REBUILT_AT, String.valueOf(cow.lastSequenceNumber())))
        .build();
  }

  /**
   * Returns the pair with the tag as the head of the source, and the neighbour as that of the CoW
   * table.
   */
  public CowTable pairFor(String tag, String neighbour) {
    return pair.between(pair.table().at(neighbour), TaggedSource.at(pair.source(), tag));
  }

  private boolean shows(Snapshot snapshot, Snapshot tagged) {
    SyncMarker marker = SyncMarker.of(snapshot);
    return marker != null
        && Objects.equals(marker.sourceSnapshotId(), tagged.snapshotId())
        && marker.sourceUuid().equals(pair.source().uuid())
        && isStillValid(snapshot, marker)
        && namesIn(cow.schemasById().get(snapshot.schemaId())).equals(columnsOf(tagged));
  }

  /** Snapshots of stored format 1 have no sizes, and their rows may be wrong. */
  private boolean isStillValid(Snapshot snapshot, SyncMarker marker) {
    return SnapshotSizes.of(snapshot) != null
        && !pair.columns().isHeldBy(snapshot)
        && snapshot.sequenceNumber() >= cow.propertyAsLong(REBUILT_AT, 0)
        && (marker.deletes() == Deletes.REWRITE || marker.deletes() == pair.deletes().kind())
        && (marker.pins().tags().isEmpty()
            || (pair.method() == Method.REGISTER && isNamed(snapshot)));
  }

  /**
   * Only a snapshot that a ref names keeps its own pins. Another relies on later pins, which would
   * keep later rows on disk for as long as the tag lives.
   */
  private boolean isNamed(Snapshot snapshot) {
    return cow.refs().values().stream().anyMatch(ref -> ref.snapshotId() == snapshot.snapshotId());
  }

  private Map<Integer, String> columnsOf(Snapshot tagged) {
    return columnsBySchema.computeIfAbsent(
        tagged.schemaId(),
        id ->
            namesIn(pair.columns().shown(TaggedSource.schemaOf(tagged, pair.source().metadata()))));
  }

  private static Map<Integer, String> namesIn(@Nullable Schema schema) {
    return schema == null ? Map.of() : TypeUtil.indexNameById(schema.asStruct());
  }

  private static String some(Collection<String> names) {
    String first = names.stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
    return names.size() > MAX_NAMED
        ? "%s and %d more.".formatted(first, names.size() - MAX_NAMED)
        : first + ".";
  }
}
