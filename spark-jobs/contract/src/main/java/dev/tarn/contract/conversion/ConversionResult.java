package dev.tarn.contract.conversion;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What happened to one table. Snapshot ids are strings, since JavaScript rounds 64-bit numbers. */
public record ConversionResult(
    String catalog,
    String schema,
    @JsonPropertyDescription(
            "Absent when a whole-schema entry failed before its tables were listed.")
        @Nullable String morTable,
    @JsonPropertyDescription("Absent in the results of releases that had no MIRROR.")
        @Nullable String cowCatalog,
    String cowSchema,
    @Nullable String cowTable,
    @Nullable Method method,
    @JsonPropertyDescription("How the CoW table leaves out deleted rows.")
        @Nullable Deletes deletes,
    SyncStatus status,
    @JsonPropertyDescription("The source snapshot whose rows the CoW table shows.")
        @Nullable String sourceSnapshotId,
    @Nullable String cowSnapshotId,
    @JsonPropertyDescription("The CoW table's current metadata file.")
        @Nullable String metadataLocation,
    @JsonPropertyDescription("Data files that the CoW table lists and this run did not write.")
        @Nullable Long filesReused,
    @JsonPropertyDescription("Source data files that this run rewrote, or that a dry run would.")
        @Nullable Long filesRewritten,
    @JsonPropertyDescription(
            "Bytes of new data and delete files; for a dry run, of the files that would be rewritten.")
        @Nullable Long bytesWritten,
    @JsonPropertyDescription("Bytes of the data files that are held only for the CoW table.")
        @Nullable Long extraBytes,
    @JsonPropertyDescription(
            "Bytes of all data and metadata, in either table's folder, that exist only for the CoW table and its history.")
        @Nullable Long retainedBytes,
    @Nullable Long deleteFilesApplied,
    @Nullable Boolean sourceCompacted,
    @Nullable Long rowCount,
    @JsonPropertyDescription("CDC only.") @Nullable Long rowsUpserted,
    @JsonPropertyDescription("CDC only.") @Nullable Long rowsDeleted,
    @JsonPropertyDescription(
            "When the oldest source snapshot that Tarn still pins for this table was committed.")
        @Nullable Instant oldestPinAt,
    Instant startedAt,
    long durationMs,
    @Nullable String errorCode,
    @Nullable String message,
    @Nullable Double rewriteAbove,
    @JsonPropertyDescription("Absent while the pair has the default.") @Nullable String retain,
    @Nullable Integer retainCount,
    @Nullable Boolean mergeSmallFiles,
    @JsonPropertyDescription("CDC only. Empty for the source's identifier fields.")
        @Nullable List<String> primaryKey,
    @JsonPropertyDescription(
            "The only columns that the CoW table gets. Empty if it has no such list.")
        @Nullable List<String> columns,
    @JsonPropertyDescription("The columns that the CoW table leaves out, as they were named.")
        @Nullable List<String> excludeColumns,
    @JsonPropertyDescription("The source's branch that the CoW table shows. Absent for main.")
        @Nullable String branch,
    @JsonPropertyDescription("The patterns of the source's tags that the CoW table gets.")
        @Nullable List<String> tags,
    @JsonPropertyDescription(
            "The files and pins of other tables that had the CoW table's name. Absent if the run did not look.")
        @Nullable List<String> leftovers,
    @JsonPropertyDescription(
            "Stands for the rows, schema, layout and properties of the source that the CoW table shows. Compare it only with another.")
        @Nullable String sourceVersion,
    @JsonPropertyDescription(
            "When this sync published: the age of the oldest source commit that it added. Absent for a first sync, and for one that published nothing.")
        @Nullable Double lagSeconds) {
  /** The value of {@code kind} in these results. */
  public static final String KIND = "conversion";

  /** The CoW table's catalog, also in a result that names none. */
  public String targetCatalog() {
    return requireNonNullElse(cowCatalog, catalog);
  }
}
