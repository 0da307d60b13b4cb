package dev.tarn.iceberg.table.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.files.ManifestEntries;
import dev.tarn.iceberg.table.files.TableView;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * A table as it was when it was loaded or staged.
 *
 * @param ref the branch or tag whose snapshot counts as its head. The metadata is always the whole
 *     table's
 */
public record LoadedTable(
    TableName name, TableOperations operations, TableMetadata metadata, String ref) {
  /** Nessie's REST endpoint adds this to every table that it serves. */
  private static final String NESSIE_CONTENT_ID = "nessie.catalog.content-id";

  private static final String NESSIE_STAGED = "nessie.staged";

  public LoadedTable(TableName name, TableOperations operations, TableMetadata metadata) {
    this(name, operations, metadata, SnapshotRef.MAIN_BRANCH);
  }

  /** The same table, with the snapshot of this branch or tag as its head. */
  public LoadedTable at(String otherRef) {
    return new LoadedTable(name, operations, metadata, otherRef);
  }

  public boolean isOnMain() {
    return ref.equals(SnapshotRef.MAIN_BRANCH);
  }

  public boolean isOnTag() {
    SnapshotRef head = metadata.ref(ref);
    return head != null && head.isTag();
  }

  /** Empty for a format 1 table that was never given one. */
  public String uuid() {
    return requireNonNullElse(metadata.uuid(), "");
  }

  public FileIO io() {
    return operations.io();
  }

  public @Nullable Snapshot head() {
    SnapshotRef head = metadata.ref(ref);
    return head == null ? null : metadata.snapshot(head.snapshotId());
  }

  public @Nullable Long headId() {
    Snapshot head = head();
    return head == null ? null : head.snapshotId();
  }

  public TableView view() {
    return new TableView(name, metadata, io());
  }

  public LoadedTable with(TableMetadata other) {
    return new LoadedTable(name, operations, other, ref);
  }

  /** Whether it has delete files, or says that its writers may add some. */
  public boolean isMergeOnRead() {
    return declaresMergeOnRead() || holdsDeleteFiles();
  }

  private boolean declaresMergeOnRead() {
    return metadata.propertyAsBoolean(TableProperties.UPSERT_ENABLED, false)
        || Stream.of(
                TableProperties.DELETE_MODE,
                TableProperties.UPDATE_MODE,
                TableProperties.MERGE_MODE)
            .map(mode -> metadata.property(mode, ""))
            .anyMatch(RowLevelOperationMode.MERGE_ON_READ.modeName()::equalsIgnoreCase);
  }

  private boolean holdsDeleteFiles() {
    return ManifestEntries.manifestsOf(head(), ManifestContent.DELETES, io()).stream()
        .anyMatch(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles());
  }

  /** Why Tarn may set no tag on it, as a sentence, or null if nothing shows. */
  public @Nullable String whyNoTags() {
    if (isOnNessie()) {
      return "Nessie keeps no Iceberg tags.";
    }
    return isOnS3Tables() ? S3Tables.NO_TAGS : null;
  }

  public boolean isOnS3Tables() {
    return S3Tables.holds(metadata.location());
  }

  public boolean isOnNessie() {
    return operations.getClass().getSimpleName().startsWith("Nessie")
        || metadata.properties().containsKey(NESSIE_CONTENT_ID);
  }

  /** Nessie's REST endpoint refuses to create a table whose properties changed since staging. */
  public boolean takesLaterProperties() {
    return !metadata.properties().containsKey(NESSIE_STAGED);
  }

  public boolean isSameTable(@Nullable LoadedTable other) {
    return other != null && other.uuid().equals(uuid());
  }

  /** Whether nobody committed between the two loads. */
  public boolean hasSameMetadataAs(LoadedTable other) {
    return Objects.equals(metadata.metadataFileLocation(), other.metadata.metadataFileLocation());
  }
}
