package dev.tarn.iceberg;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.cow.Work;
import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.TableFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects what is known of one table, from the moment its work starts. */
final class ResultBuilder {
  private static final Logger LOG = LoggerFactory.getLogger(ResultBuilder.class);

  private final Instant startedAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final String catalog;
  private final Namespace schema;
  private final @Nullable String morTable;
  private final Namespace cowSchema;
  private final @Nullable String cowTable;
  private final @Nullable Method method;
  private @Nullable Long sourceSnapshotId;
  private @Nullable Long cowSnapshotId;
  private @Nullable String metadataLocation;
  private @Nullable Long rowCount;
  private @Nullable Long extraBytes;
  private @Nullable Work work;
  private @Nullable Instant oldestPinAt;

  ResultBuilder(
      String catalog,
      Namespace schema,
      @Nullable String morTable,
      Namespace cowSchema,
      @Nullable String cowTable,
      @Nullable Method method) {
    this.catalog = catalog;
    this.schema = schema;
    this.morTable = morTable;
    this.cowSchema = cowSchema;
    this.cowTable = cowTable;
    this.method = method;
  }

  static ResultBuilder of(TablePair pair, @Nullable Method method) {
    return new ResultBuilder(
        pair.source().catalog(),
        pair.source().schema(),
        pair.source().table(),
        pair.target().schema(),
        pair.target().table(),
        method);
  }

  ResultBuilder work(Work work) {
    this.work = work;
    return this;
  }

  ResultBuilder planFor(@Nullable Snapshot source) {
    sourceSnapshotId = source == null ? null : source.snapshotId();
    return this;
  }

  ResultBuilder showing(SyncMarker marker, Snapshot snapshot, String metadataLocation) {
    this.sourceSnapshotId = marker.sourceSnapshotId();
    this.cowSnapshotId = snapshot.snapshotId();
    this.metadataLocation = metadataLocation;
    this.rowCount = total(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP);
    this.extraBytes =
        method == Method.CDC
            ? total(snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP)
            : marker.extraBytes();
    return this;
  }

  ResultBuilder oldestPinAt(@Nullable Instant oldestPinAt) {
    this.oldestPinAt = oldestPinAt;
    return this;
  }

  ConversionResult end(SyncStatus status, @Nullable String remark) {
    String message =
        Stream.of(work == null ? null : work.note(), remark)
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" "));
    return build(status, null, message.isEmpty() ? null : message);
  }

  /** The action is what "Cannot" is followed by. */
  ConversionResult fail(String action, Throwable thrown) {
    TableFailure failure = TableFailure.of(thrown);
    String message = "Cannot " + action + ": " + failure.getMessage();
    LOG.warn(message, failure.getCause());
    return build(SyncStatus.FAILED, failure.code(), message);
  }

  static long total(Snapshot snapshot, String name) {
    return PropertyUtil.propertyAsLong(snapshot.summary(), name, 0);
  }

  private ConversionResult build(
      SyncStatus status, @Nullable ErrorCode code, @Nullable String message) {
    return new ConversionResult(
        catalog,
        schema.toString(),
        morTable,
        catalog,
        cowSchema.toString(),
        cowTable,
        method,
        status,
        sourceSnapshotId == null ? null : sourceSnapshotId.toString(),
        cowSnapshotId == null ? null : cowSnapshotId.toString(),
        metadataLocation,
        work == null ? null : work.filesReused(),
        work == null ? null : work.filesRewritten(),
        work == null ? null : work.bytesWritten(),
        extraBytes,
        work == null ? null : work.deleteFilesApplied(),
        work == null ? null : work.sourceCompacted(),
        rowCount,
        work == null ? null : work.rowsUpserted(),
        work == null ? null : work.rowsDeleted(),
        oldestPinAt,
        startedAt,
        Duration.between(startedAt, Instant.now()).toMillis(),
        code == null ? null : code.name(),
        message);
  }
}
