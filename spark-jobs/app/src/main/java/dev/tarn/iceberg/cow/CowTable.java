package dev.tarn.iceberg.cow;

import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.Storage;
import dev.tarn.iceberg.lake.TableView;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * The CoW table as a sync found it, beside the source that was read after it. The sync can publish
 * only if the CoW table has not moved since.
 *
 * @param metadata blank if the table is still to be created
 */
public record CowTable(
    TableName name,
    boolean exists,
    TableMetadata metadata,
    FileIO io,
    Ownership ownership,
    LoadedTable source) {

  /** A table that is there. Refuses one that Tarn did not make for this source and method. */
  public static CowTable existing(LoadedTable table, LoadedTable source, Method method) {
    Ownership ownership = Ownership.of(table);
    if (ownership == null) {
      throw ErrorCode.TARGET_TAKEN.because(
          table.name() + " exists and was not made by Tarn. Choose another cowTable.");
    }
    CowTable cow =
        new CowTable(table.name(), true, table.metadata(), table.io(), ownership, source);
    // Letter case tells tables apart in some catalogs only; there the uuid differs too.
    boolean sameSource =
        ownership.source().equals(source.name())
            || (ownership.source().key().equals(source.name().key()) && !cow.isSourceRecreated());
    if (!sameSource || ownership.method() != method) {
      throw ErrorCode.TARGET_TAKEN.because(
          "%s is the %s table of %s. Choose another cowTable, or drop that one."
              .formatted(table.name(), ownership.method(), ownership.source()));
    }
    return cow.apartFromSource();
  }

  /** A table that the first publish will create. */
  public static CowTable planned(
      LakeCatalog catalog,
      TableName name,
      @Nullable String location,
      LoadedTable source,
      Method method) {
    Table staged = catalog.stage(name, location);
    TableMetadata blank =
        CowLayout.create(LocationUtil.stripTrailingSlash(staged.location()), source.metadata());
    return new CowTable(
            name, false, blank, staged.io(), new Ownership(source.name(), method), source)
        .apartFromSource();
  }

  private CowTable apartFromSource() {
    String own = metadata.location();
    String other = source.metadata().location();
    if (Storage.isWithin(own, other) || Storage.isWithin(other, own)) {
      throw ErrorCode.BAD_LOCATION.because(
          "the folder of %s, %s, overlaps the source's, %s. Orphan removal would mix them up."
              .formatted(name, own, other));
    }
    return this;
  }

  /**
   * Refuses source files in the CoW table's folder, all of which Tarn takes for the table's own.
   */
  public void requireOutside(Stream<String> sourceFiles) {
    Optional<String> inside =
        sourceFiles.filter(file -> Storage.isWithin(file, metadata.location())).findFirst();
    if (inside.isPresent()) {
      throw ErrorCode.BAD_LOCATION.because(
          "its data file %s lies in the folder of %s.".formatted(inside.get(), name));
    }
  }

  /** The id of the table's current snapshot, or 0. */
  public long headId() {
    Snapshot head = metadata.currentSnapshot();
    return head == null ? 0 : head.snapshotId();
  }

  /** The newest snapshot that Tarn published on the main branch. */
  public @Nullable Snapshot lastPublished() {
    if (metadata.currentSnapshot() != null) {
      for (Snapshot snapshot : SnapshotUtil.ancestorsOf(headId(), metadata::snapshot)) {
        if (SyncMarker.of(snapshot) != null) {
          return snapshot;
        }
      }
    }
    return null;
  }

  /** Whether a marker names the source's current snapshot, and the definition needs no change. */
  public boolean showsSource(SyncMarker marker) {
    Snapshot head = source.head();
    return marker.sourceUuid().equals(source.uuid())
        && Objects.equals(marker.sourceSnapshotId(), head == null ? null : head.snapshotId())
        && define(metadata).changes().isEmpty();
  }

  public boolean isSourceRecreated() {
    SyncMarker last = SyncMarker.of(lastPublished());
    return last == null || !last.sourceUuid().equals(source.uuid());
  }

  /**
   * Whether rows that the last sync copied still read as their originals do. A new name mapping, or
   * a dropped column that is back under its old id, can show values that were not copied.
   */
  public boolean copiesStillMatch() {
    Snapshot published = lastPublished();
    SyncMarker marker = SyncMarker.of(published);
    if (published == null || marker == null || isSourceRecreated()) {
      return false;
    }
    Schema then = metadata.schemasById().get(published.schemaId());
    String mapping = TableProperties.DEFAULT_NAME_MAPPING;
    return then != null
        && metadata.property(mapping, "").equals(source.metadata().property(mapping, ""))
        && TypeUtil.indexById(source.metadata().schema().asStruct()).keySet().stream()
            .allMatch(id -> id > marker.sourceLastColumnId() || then.findField(id) != null);
  }

  /** Whether the next publish must drop the table's specs, and with them its history. */
  public boolean mustStartAnew() {
    return exists && CowLayout.specsClash(metadata, source.metadata(), isSourceRecreated());
  }

  /** The table with the definition that the next publish will give it. */
  public TableView draft() {
    TableMetadata draft = define(metadata);
    return new TableView(
        name, draft, io, LocationProviders.locationsFor(draft.location(), draft.properties()));
  }

  public String metadataFile(String fileName) {
    return metadata.location() + "/metadata/" + fileName;
  }

  TableMetadata define(TableMetadata current) {
    TableMetadata cleared = mustStartAnew() ? CowLayout.withoutSpecs(current) : current;
    return CowProperties.apply(
        CowLayout.follow(cleared, source.metadata()), source.metadata(), ownership);
  }
}
