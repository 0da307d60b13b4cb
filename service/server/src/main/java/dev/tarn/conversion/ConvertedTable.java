package dev.tarn.conversion;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.input.Durations;
import dev.tarn.health.Status;
import dev.tarn.health.WithHealth;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A MoR table and its CoW table, as the last job left them. */
record ConvertedTable(
    long id,
    String engine,
    String catalog,
    String schema,
    String morTable,
    String cowCatalog,
    String cowSchema,
    String cowTable,
    Method method,
    @Nullable Deletes deletes,
    @Nullable Double rewriteAbove,
    @Schema(
            description =
                "Null for the default: 24h, which has bounds unless there is a retainCount.")
        @Nullable String retain,
    @Nullable Integer retainCount,
    @Nullable Boolean mergeSmallFiles,
    @Schema(description = "CDC only. Empty for the source's identifier fields.")
        @Nullable List<String> primaryKey,
    @Schema(description = "The only columns that the CoW table gets. Empty if it has no such list.")
        List<String> columns,
    @Schema(description = "The columns that the CoW table leaves out, as they were named.")
        List<String> excludeColumns,
    @Schema(description = "The source's branch that the CoW table shows. Null for main.")
        @Nullable String branch,
    @Schema(description = "The patterns of the source's tags that the CoW table gets.")
        List<String> tags,
    @Schema(
            description =
                "The files and pins of other tables that had the CoW table's name. Only a drop deletes them.")
        List<String> leftovers,
    @Schema(description = "The end of the last good sync; null if there was none.")
        @Nullable Instant lastSyncedAt,
    @Schema(description = "The source snapshot that the CoW table shows.")
        @Nullable String sourceSnapshotId,
    @Schema(description = "When the oldest source snapshot that Tarn pins was committed.")
        @Nullable Instant oldestPinAt,
    @Schema(
            description =
                "Bytes of all data and metadata that exist only for the CoW table and its history, as last known.")
        @Nullable Long retainedBytes,
    @Schema(description = "Null until its first job has reached it.") @Nullable UUID lastJobId,
    @Nullable SyncError lastError,
    @Schema(
            description =
                "As given, or the default from its schedules. A followed pair is stale when its lag, or the time since checkedAt, is longer; another when it has had no good sync for longer. Null if it is never stale.")
        @Nullable String freshness,
    @Schema(description = "Whether a schedule with the trigger COMMIT syncs it, paused or not.")
        boolean followed,
    @Schema(description = "The least time between two of its syncs. Null unless it is followed.")
        @Nullable String minInterval,
    @Schema(description = "When a watcher or a sync last looked at the source.")
        @Nullable Instant checkedAt,
    @Schema(
            description =
                "The age of the oldest source commit that the CoW table does not show; 0 if there is none. Null unless it is followed and has had a sync, and while nothing watches it.")
        @Nullable Double lagSeconds,
    @JsonUnwrapped Status status) {

  /** Why the last sync failed. A good sync clears it. */
  record SyncError(@Nullable String code, @Nullable String message, Instant at) {}

  static ConvertedTable of(WithHealth<StoredPair> found, PairTimings.Timing timing) {
    StoredPair pair = found.entity();
    return new ConvertedTable(
        pair.id,
        pair.engine,
        pair.catalog,
        pair.morSchema,
        pair.morTable,
        pair.cowCatalog,
        pair.cowSchema,
        pair.cowTable,
        pair.method,
        pair.deletes,
        pair.rewriteAbove,
        pair.retain,
        pair.retainCount,
        pair.mergeSmallFiles,
        pair.primaryKey,
        pair.columns,
        pair.excludeColumns,
        pair.branch,
        pair.tags,
        pair.leftovers,
        pair.lastSyncedAt,
        pair.sourceSnapshotId,
        pair.oldestPinAt,
        pair.retainedBytes,
        pair.lastJobId,
        pair.failure == null
            ? null
            : new SyncError(pair.failure.code(), pair.failure.message(), pair.failure.at()),
        found.freshness() == null ? null : Durations.format(found.freshness()),
        timing.minIntervalMs() != null,
        timing.minIntervalMs() == null
            ? null
            : Durations.format(Duration.ofMillis(timing.minIntervalMs())),
        pair.checkedAt,
        timing.lagSeconds(),
        found.status());
  }
}
