package dev.tarn.iceberg.convert.cow;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.columns.ColumnList;
import dev.tarn.iceberg.table.columns.LeftOut;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code columns} and {@code excludeColumns}: which of its source's columns a CoW table
 * has.
 */
public final class ColumnChoice {
  private final @Nullable ColumnList list;
  private final LeftOut leftOut;
  private final StoredColumns found;
  private final StoredColumns wanted;

  private ColumnChoice(@Nullable ColumnList list, LeftOut leftOut, StoredColumns found) {
    this.list = list;
    this.leftOut = leftOut;
    this.found = found;
    this.wanted = StoredColumns.of(list);
  }

  /**
   * Takes the list that the request names, and otherwise the one that the CoW table has. Throws
   * unless the source can be published with it.
   *
   * @param cow null for a new pair
   */
  static ColumnChoice of(
      SyncOptions options, Method method, @Nullable LoadedTable cow, LoadedTable source) {
    PairOptions named = options.pair();
    StoredColumns found = cow == null ? StoredColumns.NONE : StoredColumns.in(cow.metadata());
    Snapshot published = cow == null ? null : CowTable.lastPublished(cow);
    ColumnList earlier = found.list();
    boolean isDamaged =
        earlier == null
            && (!found.equals(StoredColumns.NONE) || OmittedFields.of(published) != null);
    if (!named.choosesColumns() && found.isClearedBy(named.reset())) {
      return new ColumnChoice(null, LeftOut.NONE, found);
    }
    ColumnList list = bind(options, earlier, source.metadata());
    if (list != null && method != Method.MIRROR) {
      throw ErrorCode.BAD_OPTIONS.because(
          "%s applies only to MIRROR, but its method is %s. Give method MIRROR too."
              .formatted(list.option(), method));
    }
    LeftOut leftOut = list == null ? LeftOut.NONE : list.leftOutOf(source.metadata());
    // A schedule repeats its list, which must not undo what the lost properties knew of renames.
    if (isDamaged
        && (list == null || options.ofSchema() || !keepsOut(published, leftOut, source))) {
      throw damaged();
    }
    leftOut.requirePossible(source);
    return new ColumnChoice(list, leftOut, found);
  }

  private static @Nullable ColumnList bind(
      SyncOptions options, @Nullable ColumnList earlier, TableMetadata source) {
    PairOptions named = options.pair();
    ColumnList list;
    if (named.choosesColumns()) {
      list = ColumnList.bind(!named.columns().isEmpty(), named.listedColumns(), earlier, source);
      list.requireFound(options.ofSchema() ? List.of() : list.names(), source);
    } else if (earlier != null) {
      list = ColumnList.bind(earlier.allows(), earlier.names(), earlier, source);
    } else {
      return null;
    }
    if (earlier != null && !earlier.allows() && !list.allows()) {
      requireStillFound(list, earlier);
    }
    return list;
  }

  /** A source that was re-created may have a column that was left out under another name. */
  private static void requireStillFound(ColumnList list, ColumnList earlier) {
    for (String name : list.lacking()) {
      if (earlier.names().contains(name) && !earlier.lacking().contains(name)) {
        throw ErrorCode.BAD_OPTIONS.because(
            "it was re-created without the column '%s' of excludeColumns, which may have another name now. Sync this table alone with the columns to leave out."
                .formatted(name));
      }
    }
  }

  private static boolean keepsOut(@Nullable Snapshot published, LeftOut now, LoadedTable source) {
    SyncMarker marker = SyncMarker.of(published);
    Set<Integer> then = OmittedFields.of(published);
    return marker == null
        || then == null
        || (marker.sourceUuid().equals(source.uuid())
            && Sets.difference(then, now.ids()).stream()
                .allMatch(id -> source.metadata().schema().findField(id) == null));
  }

  private static TableFailure damaged() {
    return ErrorCode.UNSUPPORTED_TABLE.because(
        "one of the properties tarn.columns, tarn.exclude-columns and tarn.column-fields of its CoW table was changed or removed."
            + " Sync this table alone with a list that leaves out the same columns, or reset both columns and excludeColumns to publish all.");
  }

  /** Whether a CoW table has the list that these options give. */
  public static boolean isStored(PairOptions named, TableMetadata cow) {
    ColumnList list = StoredColumns.in(cow).list();
    return list != null
        && list.allows() == named.excludeColumns().isEmpty()
        && Set.copyOf(list.names()).equals(Set.copyOf(named.listedColumns()));
  }

  /** Whether a CoW table has a list, damaged or not. */
  public static boolean isIn(TableMetadata cow) {
    return !StoredColumns.in(cow).equals(StoredColumns.NONE);
  }

  public List<String> columns() {
    return list != null && list.allows() ? list.names() : List.of();
  }

  public List<String> excludeColumns() {
    return list != null && !list.allows() ? list.names() : List.of();
  }

  /** Whether the CoW table had a list of the same form and names before this sync. */
  public boolean wasStored() {
    ColumnList earlier = found.list();
    return list != null
        && earlier != null
        && earlier.allows() == list.allows()
        && earlier.names().equals(list.names());
  }

  public LeftOut leftOut() {
    return leftOut;
  }

  /**
   * Returns any of the source's schemas, past or present, without the columns that are left out.
   */
  public Schema shown(Schema ofSource) {
    return leftOut.shown(ofSource);
  }

  /**
   * Whether the files of a CoW snapshot may store something that is left out. That is assumed of a
   * snapshot that no sync published, or that shows another source.
   */
  public boolean isHeldBy(Snapshot snapshot) {
    SyncMarker marker = SyncMarker.of(snapshot);
    return list != null
        && leftOut.isAny()
        && (marker == null
            || !marker.sourceUuid().equals(list.tableUuid())
            || (leftOut.hasUnnamed() && OmittedFields.of(snapshot) == null)
            || !heldBy(snapshot).isEmpty());
  }

  /** The fields that are left out, and that the files of a sync from this source may store. */
  public Set<Integer> heldBy(Snapshot snapshot) {
    SyncMarker marker = SyncMarker.of(snapshot);
    Set<Integer> omitted = requireNonNullElse(OmittedFields.of(snapshot), Set.of());
    // An early release did not record the id.
    int lastId = marker == null ? 0 : marker.sourceLastColumnId();
    return leftOut.ids().stream()
        .filter(id -> (lastId == 0 || id <= lastId) && !omitted.contains(id))
        .collect(Collectors.toSet());
  }

  /** The fields that a sync from this source left out of a snapshot, and that are no longer. */
  public Set<Integer> letInSince(Snapshot snapshot) {
    return Sets.difference(requireNonNullElse(OmittedFields.of(snapshot), Set.of()), leftOut.ids());
  }

  /**
   * Whether a snapshot must be replaced even if its rows and schema are right. One that omits
   * fields while the table has no list would pass for damage.
   */
  public boolean outdates(Snapshot snapshot) {
    return isHeldBy(snapshot) || (list == null && OmittedFields.of(snapshot) != null);
  }

  /** What each snapshot that is published with this choice has in its summary. */
  public Map<String, String> toSummary() {
    return leftOut.isAny() ? OmittedFields.toSummary(leftOut.ids()) : Map.of();
  }

  Map<String, String> toProperties() {
    return wanted.properties();
  }

  /** Fails if another run has stored a list meanwhile, since this one would undo that. */
  TableMetadata applyTo(TableMetadata cow) {
    StoredColumns now = StoredColumns.in(cow);
    if (!now.equals(found) && !now.equals(wanted)) {
      throw ErrorCode.CONFLICT.because("another sync changed the columns of its CoW table.");
    }
    return wanted.applyTo(cow);
  }
}
