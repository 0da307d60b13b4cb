package dev.tarn.iceberg.convert.cow;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.deletes.LedgerChain;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * A CoW table as a sync loaded it, with the source that was loaded after it. The sync can publish
 * only if the CoW table has had no new snapshot since.
 *
 * @param table only staged, if {@code exists} is false
 * @param trusted whether this sync may reuse what the last one left
 * @param ownership with the method that this sync gives the table
 * @param named the options that the request names
 */
public record CowTable(
    LoadedTable table,
    boolean exists,
    boolean trusted,
    Ownership ownership,
    DeletePolicy deletes,
    PairOptions named,
    ColumnChoice columns,
    LoadedTable source,
    RunFiles files) {

  /** Refuses a table that Tarn did not make for this source. */
  public static CowTable existing(LoadedTable table, LoadedTable source, SyncOptions options) {
    Ownership found = Ownership.of(table);
    if (found == null) {
      throw ErrorCode.TARGET_TAKEN.because(
          table.name() + " exists and was not made by Tarn. Choose another cowTable.");
    }
    RunFiles files = RunFiles.of(table);
    boolean trusted =
        !Ownership.hasFirstFormat(table.metadata())
            && !table.io().newInputFile(files.failedCheckNote()).exists();
    PairOptions named = options.pair();
    if (!named.suit(found.method())) {
      throw taken(
          table, found, "A pair can change its method only to MIRROR. Leave method out, choose");
    }
    Method method = requireNonNullElse(named.wantedMethod(), found.method());
    Ownership ownership =
        new Ownership(
            found.isOf(source.name()) ? found.source() : source.name(),
            method,
            found.sharesFiles());
    DeletePolicy deletes = DeleteOptions.choose(options, method, table, source);
    // The uuid decides after a rename, and where letter case or the catalog's name differs.
    if (!found.source().equals(source.name()) && !isLastSyncedFrom(table, source)) {
      throw taken(table, found, "Choose");
    }
    requireSuitable(method, options, table.name(), source);
    LoadedTable branch = SourceRefs.of(named, table.metadata()).onBranch(source);
    ColumnChoice columns = ColumnChoice.of(options, method, table, branch);
    return new CowTable(table, true, trusted, ownership, deletes, named, columns, branch, files)
        .requireSeparateFolders();
  }

  private static TableFailure taken(LoadedTable table, Ownership ownership, String advice) {
    return ErrorCode.TARGET_TAKEN.because(
        "%s is the %s table of %s. %s another cowTable, or drop that one."
            .formatted(table.name(), ownership.method(), ownership.source(), advice));
  }

  /** The service cannot check this for a request that names no method. */
  static void requireSuitable(
      Method method, SyncOptions options, TableName name, LoadedTable source) {
    if (options.compactSource() && method != Method.REGISTER) {
      throw ErrorCode.BAD_OPTIONS.because(
          "its method is %s, which never writes to the source. Leave compactSource out."
              .formatted(method));
    }
    if (method != Method.MIRROR && !name.catalog().equals(source.name().catalog())) {
      throw ErrorCode.BAD_OPTIONS.because(
          "a %s table must be in its source's catalog. Leave cowCatalog out, or give method MIRROR."
              .formatted(method));
    }
  }

  /** A table that the first publish will create. The source must be on the pair's branch. */
  static CowTable staged(
      LoadedTable table,
      Ownership ownership,
      DeletePolicy deletes,
      PairOptions named,
      ColumnChoice columns,
      LoadedTable source) {
    return new CowTable(
            table, false, true, ownership, deletes, named, columns, source, RunFiles.of(table))
        .requireSeparateFolders();
  }

  private static boolean isLastSyncedFrom(LoadedTable table, LoadedTable source) {
    SyncMarker last = SyncMarker.of(lastPublished(table));
    return last != null && last.sourceUuid().equals(source.uuid());
  }

  /** The source's name at the last sync, if it has another now. */
  public @Nullable TableName formerSourceName() {
    Ownership stored = exists ? Ownership.of(table) : null;
    return stored == null || stored.isOf(source.name()) ? null : stored.source();
  }

  private CowTable requireSeparateFolders() {
    String own = files.folder();
    String other = source.metadata().location();
    if (TableFiles.isWithin(own, other) || TableFiles.isWithin(other, own)) {
      throw ErrorCode.BAD_LOCATION.because(
          "the folder of %s, %s, overlaps the source's, %s. Orphan removal would mix them up."
              .formatted(name(), own, other));
    }
    return this;
  }

  public TableName name() {
    return table.name();
  }

  public Method method() {
    return ownership.method();
  }

  /** The source's current schema, without what is left out or what the table's format lacks. */
  public Schema shownSchema() {
    return CowLayout.inFormat(
        columns.shown(source.metadata().schema()),
        Math.max(metadata().formatVersion(), CowLayout.formatFor(deletes, source.metadata())));
  }

  public KeptOptions options() {
    return optionsIn(metadata());
  }

  /** Returns the options that the request names, and the others as this metadata has them. */
  public KeptOptions optionsIn(TableMetadata current) {
    return KeptOptions.of(this, current);
  }

  public TableMetadata withOptions(TableMetadata current) {
    return columns.applyTo(optionsIn(current).applyTo(current));
  }

  public TableMetadata metadata() {
    return table.metadata();
  }

  public FileIO io() {
    return table.io();
  }

  /** Whether the file is in the table's folder. Tarn treats all files there as the table's own. */
  public boolean owns(String location) {
    return TableFiles.isWithin(location, files.folder());
  }

  public void requireOutside(Collection<String> sourceFiles) {
    Optional<String> inside = sourceFiles.stream().filter(this::owns).findFirst();
    if (inside.isPresent()) {
      throw ErrorCode.BAD_LOCATION.because(
          "its data file %s lies in the folder of %s.".formatted(inside.get(), name()));
    }
  }

  /** The id of the table's current snapshot, or 0. */
  public long headId() {
    return requireNonNullElse(table.headId(), 0L);
  }

  /** The newest snapshot that Tarn published on the main branch. */
  public @Nullable Snapshot lastPublished() {
    return lastPublished(table);
  }

  /** The table's head, or its nearest ancestor that Tarn published. */
  public static @Nullable Snapshot lastPublished(LoadedTable table) {
    Long head = table.headId();
    if (head != null) {
      for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head, table.metadata()::snapshot)) {
        if (SyncMarker.of(snapshot) != null) {
          return snapshot;
        }
      }
    }
    return null;
  }

  public @Nullable SyncMarker lastMarker() {
    return SyncMarker.of(lastPublished());
  }

  /** Returns the last sync's ledger, or an empty one if this sync cannot build on it. */
  public Ledger readLedger() {
    SyncMarker last = lastMarker();
    Ledger ledger =
        last == null || last.ledger().isEmpty() || needsRebuild()
            ? Ledger.EMPTY
            : LedgerChain.read(name(), last.ledger(), io());
    return ledger.hiding(columns.leftOut().ids());
  }

  /** Whether the table has rows, but none of its files may be listed again. */
  public boolean needsRebuild() {
    return table.head() != null && (!trusted || !copiesStillMatch() || mustDropHistory());
  }

  /** The pair of these two views of the same tables. */
  public CowTable between(LoadedTable otherTable, LoadedTable otherSource) {
    return new CowTable(
        otherTable, exists, trusted, ownership, deletes, named, columns, otherSource, files);
  }

  /** The same pair, for a sync that reuses nothing of the last one. */
  public CowTable untrusted() {
    return new CowTable(table, exists, false, ownership, deletes, named, columns, source, files);
  }

  /** Makes the next sync build the table again instead of reusing what the last one left. */
  public void markUntrusted() {
    RunFiles.write(files.failedCheckNote(), io());
  }

  /** Whether the table still has the rows of its last sync, though maybe in other files. */
  public boolean isOnlyCompactedSinceLastSync() {
    Snapshot published = lastPublished();
    if (published == null) {
      return false;
    }
    for (Snapshot snapshot :
        SnapshotUtil.ancestorsBetween(headId(), published.snapshotId(), metadata()::snapshot)) {
      if (!DataOperations.REPLACE.equals(snapshot.operation())
          || !Objects.equals(snapshot.schemaId(), published.schemaId())) {
        return false;
      }
    }
    return true;
  }

  public boolean isSourceRecreated() {
    return !isLastSyncedFrom(table, source);
  }

  /** Whether this sync turns a REGISTER table into a mirror. */
  public boolean isBecomingMirror() {
    SyncMarker last = lastMarker();
    return method() == Method.MIRROR && last != null && !last.pins().tags().isEmpty();
  }

  /** Whether the table still has exactly the rows that it took from this source snapshot. */
  public boolean hasRowsOf(@Nullable Long sourceSnapshotId) {
    SyncMarker last = lastMarker();
    return last != null
        && trusted
        && !isSourceRecreated()
        && Objects.equals(last.sourceSnapshotId(), sourceSnapshotId)
        && isOnlyCompactedSinceLastSync();
  }

  /**
   * Returns the pair with the source as of the last sync. Null if that is current, expired, or
   * partitioned by a column that is left out.
   */
  public @Nullable CowTable asOfLastSync() {
    SyncMarker last = lastMarker();
    Long id = last == null ? null : last.sourceSnapshotId();
    if (id == null
        || id.equals(source.headId())
        || source.metadata().snapshot(id) == null
        || !hasRowsOf(id)) {
      return null;
    }
    TableMetadata then =
        SourceChanges.draftOf(source.metadata()).setBranchSnapshot(id, source.ref()).build();
    LoadedTable earlier = source.with(then);
    return columns.leftOut().partitioningFilesOf(earlier).isEmpty()
        ? between(table, earlier)
        : null;
  }

  /**
   * Whether the last sync's copies still read the same as their originals. A new name mapping, or a
   * column that is back under its old id, can expose values that were not copied. A column that is
   * now left out must leave them.
   */
  public boolean copiesStillMatch() {
    Snapshot published = lastPublished();
    SyncMarker marker = SyncMarker.of(published);
    if (published == null || marker == null || isSourceRecreated() || columns.isHeldBy(published)) {
      return false;
    }
    Schema then = metadata().schemasById().get(published.schemaId());
    String mapping = TableProperties.DEFAULT_NAME_MAPPING;
    return then != null
        && metadata().property(mapping, "").equals(source.metadata().property(mapping, ""))
        && TypeUtil.indexById(shownSchema().asStruct()).keySet().stream()
            .allMatch(id -> id > marker.sourceLastColumnId() || then.findField(id) != null);
  }

  /** Whether the next publish must drop the table's specs, and with them its history. */
  public boolean mustDropHistory() {
    return exists
        && CowLayout.specsClash(
            metadata(), source.metadata(), table.head() != null && isSourceRecreated());
  }

  TableView draft() {
    return new TableView(name(), define(metadata()), io());
  }

  public TableMetadata define(TableMetadata current) {
    TableMetadata noted =
        FormerName.recorded(
            FormerSources.recorded(
                ReplacedSources.recorded(withOptions(current), this), source.uuid()),
            formerSourceName());
    TableMetadata cleared = mustDropHistory() ? CowLayout.withoutSpecs(noted) : noted;
    return CowProperties.apply(
        name(),
        CowLayout.follow(cleared, source.metadata(), shownSchema(), deletes),
        source.metadata(),
        ownership,
        deletes);
  }
}
