package dev.tarn.iceberg.table.catalog;

import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.WriteProperties;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;
import org.jspecify.annotations.Nullable;

/** Changes the metadata of a table that another writer made, as far as Iceberg's library can. */
public final class SourceChanges {
  /** Iceberg refuses a change that is dated more than this before the last. */
  private static final Duration MAX_SKEW = Duration.ofMinutes(1);

  private static final List<String> NUMBERS_OF_SNAPSHOTS =
      List.of(
          TableProperties.COMMIT_NUM_RETRIES,
          TableProperties.COMMIT_MIN_RETRY_WAIT_MS,
          TableProperties.COMMIT_MAX_RETRY_WAIT_MS,
          TableProperties.COMMIT_TOTAL_RETRY_TIME_MS,
          TableProperties.MANIFEST_TARGET_SIZE_BYTES,
          TableProperties.MANIFEST_MIN_MERGE_COUNT,
          TableProperties.WRITE_PARTITION_SUMMARY_LIMIT,
          TableProperties.MIN_SNAPSHOTS_TO_KEEP);

  private SourceChanges() {}

  /** Starts a version that is only read. It keeps the table's time, and has no file. */
  public static TableMetadata.Builder draftOf(TableMetadata table) {
    return TableMetadata.buildFrom(table).withMetadataLocation(null).discardChanges();
  }

  /** Starts a change that adds no snapshot. It keeps the table's time if that is in the future. */
  public static TableMetadata.Builder builderOf(TableMetadata table) {
    return clockObstacle(table) == null
        ? TableMetadata.buildFrom(table)
        : TableMetadata.buildFrom(table)
            .withMetadataLocation(null)
            .setPreviousFileLocation(table.metadataFileLocation());
  }

  /** Why the table takes no commit at all, or null. */
  public static @Nullable String commitObstacle(TableMetadata table) {
    String codec = TableProperties.METADATA_COMPRESSION;
    return table.property(codec, "none").matches("(?i)none|gzip")
        ? notANumber(table, List.of(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX))
        : unusable(table, codec);
  }

  /** Why the table takes no new snapshot for now, or null. */
  public static @Nullable String clockObstacle(TableMetadata table) {
    List<HistoryEntry> log = table.snapshotLog();
    Instant last =
        Instant.ofEpochMilli(
            Math.max(
                table.lastUpdatedMillis(),
                log.isEmpty() ? 0 : log.get(log.size() - 1).timestampMillis()));
    return last.isAfter(Instant.now().plus(MAX_SKEW))
        ? "its last commit is dated %s, and Iceberg takes no other before then. Check the clocks of its writer and of the engine."
            .formatted(last)
        : null;
  }

  public static void requireTakesSnapshots(TableMetadata table) {
    Stream.of(
            commitObstacle(table),
            notANumber(table, NUMBERS_OF_SNAPSHOTS),
            unknownTransform(table),
            clockObstacle(table))
        .flatMap(Stream::ofNullable)
        .findFirst()
        .ifPresent(
            obstacle -> {
              throw ErrorCode.UNSUPPORTED_TABLE.because(obstacle);
            });
  }

  private static @Nullable String unknownTransform(TableMetadata table) {
    return table.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .filter(field -> field.transform() instanceof UnknownTransform)
        .findFirst()
        .map(
            field ->
                "Iceberg's Java library cannot write manifests for its partition transform %s."
                    .formatted(field.transform()))
        .orElse(null);
  }

  private static @Nullable String notANumber(TableMetadata table, List<String> keys) {
    return keys.stream()
        .filter(key -> !WriteProperties.isInteger(table.property(key, "0")))
        .findFirst()
        .map(key -> unusable(table, key))
        .orElse(null);
  }

  private static String unusable(TableMetadata table, String key) {
    return "Iceberg's Java library cannot change a table that has %s=%s. Unset that property."
        .formatted(key, table.property(key, ""));
  }
}
