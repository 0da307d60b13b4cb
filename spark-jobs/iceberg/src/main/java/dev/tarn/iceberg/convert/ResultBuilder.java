package dev.tarn.iceberg.convert;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.input.Durations;
import dev.tarn.iceberg.convert.cow.ColumnChoice;
import dev.tarn.iceberg.convert.cow.CowIndex;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.KeptOptions;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.convert.register.SourcePins;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.convert.trim.RetainedBytes;
import dev.tarn.iceberg.rewrite.Counts;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.Snapshots;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects one table's result while its sync or drop runs. */
final class ResultBuilder {
  private static final Logger LOG = LoggerFactory.getLogger(ResultBuilder.class);

  private final Instant startedAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final String catalog;
  private final Namespace schema;
  private final @Nullable String morTable;
  private final String cowCatalog;
  private final Namespace cowSchema;
  private final @Nullable String cowTable;
  private @Nullable Method method;
  private @Nullable Long sourceSnapshotId;
  private @Nullable Long cowSnapshotId;
  private @Nullable String metadataLocation;
  private @Nullable Long rowCount;
  private @Nullable Long extraBytes;
  private @Nullable Long retainedBytes;
  private @Nullable DeletePolicy deletes;
  private @Nullable KeptOptions options;
  private @Nullable ColumnChoice columns;
  private @Nullable List<String> leftovers;
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> published = new LinkedHashSet<>();
  private @Nullable String advice;
  private @Nullable Counts work;
  private long filesBefore;
  private long bytesBefore;
  private boolean sourceCompacted;
  private @Nullable Instant oldestPinAt;
  private @Nullable String sourceVersion;
  private @Nullable Double lagSeconds;

  ResultBuilder(
      String catalog,
      Namespace schema,
      @Nullable String morTable,
      String cowCatalog,
      Namespace cowSchema,
      @Nullable String cowTable,
      @Nullable Method method) {
    this.catalog = catalog;
    this.schema = schema;
    this.morTable = morTable;
    this.cowCatalog = cowCatalog;
    this.cowSchema = cowSchema;
    this.cowTable = cowTable;
    this.method = method;
  }

  static ResultBuilder of(TablePair pair) {
    return new ResultBuilder(
        pair.source().catalog(),
        pair.source().schema(),
        pair.source().table(),
        pair.target().catalog(),
        pair.target().schema(),
        pair.target().table(),
        pair.options().pair().wantedMethod());
  }

  static ConversionResult failed(TablePair pair, Throwable thrown) {
    return of(pair).fail("sync " + pair.source(), thrown);
  }

  /** Keeps the run's notes too, since they hold even if a later step fails or starts again. */
  void recordPublished(SyncRun run, Counts counts, boolean compacted) {
    work = counts;
    sourceCompacted = compacted;
    recordLag(run.base());
    published.addAll(run.notes());
  }

  /** Records how far the CoW table was behind, now that the sync has published. */
  private void recordLag(CowTable before) {
    SyncMarker last = before.lastMarker();
    LoadedTable source = before.source();
    // A sync that only applies new options, or repairs the table, adds no commit of the source.
    if (last != null
        && (before.isSourceRecreated()
            || !Objects.equals(last.sourceSnapshotId(), source.headId())
            || hasNewSchema(before))) {
      Instant since = SourceVersion.behindSince(source, last.sourceSnapshotId());
      lagSeconds = Duration.between(since, Instant.now()).toMillis() / 1000.0;
    }
  }

  /** Whether the source's columns have changed, and not the pair's choice among them. */
  private static boolean hasNewSchema(CowTable before) {
    Snapshot last = requireNonNull(before.lastPublished());
    return !before.metadata().schema().sameSchema(before.shownSchema())
        && !before.columns().isHeldBy(last)
        && before.columns().letInSince(last).isEmpty();
  }

  /** Ends a dry run that has planned a sync of the source's current snapshot. */
  ConversionResult endPlanned(SyncRun run, Counts planned) {
    sourceSnapshotId = run.source().headId();
    work = planned;
    return end(SyncStatus.PLANNED, run.notes());
  }

  /**
   * Ends a sync that wrote nothing, and so reused every file of the CoW table's current snapshot.
   */
  ConversionResult endUnchanged(SyncRun run) {
    long files =
        Snapshots.summaryValue(
            requireNonNull(run.base().table().head()), SnapshotSummary.TOTAL_DATA_FILES_PROP);
    work =
        method == Method.CDC ? new Counts(files, 0, 0, 0, 0L, 0L) : Counts.ofFiles(files, 0, 0, 0);
    sourceCompacted = false;
    // The sync that last added to what the table keeps has warned of it.
    advice = null;
    return end(SyncStatus.UP_TO_DATE, run.notes());
  }

  /** Counts what another snapshot of the same sync wrote. */
  void addWrites(long files, long bytes) {
    filesBefore += files;
    bytesBefore += bytes;
  }

  /**
   * Takes the writes so far as those of an earlier snapshot, before the sync publishes its next.
   */
  void carryOver(ConversionResult soFar) {
    filesBefore = requireNonNull(soFar.filesRewritten());
    bytesBefore = requireNonNull(soFar.bytesWritten());
  }

  void warn(List<String> found) {
    warnings.addAll(found);
  }

  Collection<String> warnings() {
    return Stream.concat(Stream.ofNullable(advice), warnings.stream()).toList();
  }

  /** Records the CoW table's rows, snapshot and storage. */
  void recordTable(
      SyncRun run, SourcePins pins, LoadedTable cow, Snapshot shown, SyncMarker marker) {
    // After an owner's compaction, the totals may count delete files that no longer apply.
    Snapshot synced =
        SyncMarker.of(shown) != null ? shown : requireNonNull(run.base().lastPublished());
    long size = Snapshots.totalBytes(shown);
    rowCount =
        Snapshots.summaryValue(synced, SnapshotSummary.TOTAL_RECORDS_PROP)
            - Snapshots.summaryValue(synced, SnapshotSummary.TOTAL_POS_DELETES_PROP);
    sourceSnapshotId = marker.sourceSnapshotId();
    cowSnapshotId = shown.snapshotId();
    metadataLocation = cow.metadata().metadataFileLocation();
    extraBytes = method == Method.REGISTER ? marker.extraBytes() : size;
    oldestPinAt = pins.oldest(cow);
    options = run.base().optionsIn(cow.metadata());
    try {
      long retained = RetainedBytes.inOwnFolder(cow) + pins.bytes(cow);
      retainedBytes = retained + CowIndex.bytes(cow);
      advice = RetainedBytes.warning(run.base(), retained, size);
    } catch (RuntimeException e) {
      // Another run may be deleting the files that are being measured.
      LOG.warn("Cannot measure what {} keeps: {}", cow.name(), TableFailure.of(e).getMessage());
    }
  }

  /** Records the options of a run, and the version of the source that it has read. */
  void recordStart(CowTable cow) {
    sourceVersion = cow.options().refs().versionOf(cow.source());
    columns = cow.columns();
    method = cow.method();
    deletes = method == Method.CDC ? null : cow.deletes();
    options = cow.options();
  }

  ResultBuilder leftovers(List<String> found) {
    leftovers = found;
    return this;
  }

  ConversionResult end(SyncStatus status, List<String> notes) {
    Set<String> sentences = new LinkedHashSet<>(published);
    sentences.addAll(notes);
    warnings.stream().findFirst().ifPresent(sentences::add);
    if (warnings.size() > 1) {
      sentences.add(
          "%d more entries are wrong; the job's log names them.".formatted(warnings.size() - 1));
    }
    Stream.ofNullable(advice).forEach(sentences::add);
    String message = String.join(" ", sentences);
    return build(status, null, message.isEmpty() ? null : message);
  }

  /** The message is "Cannot (action): (reason)". */
  ConversionResult fail(String action, Throwable thrown) {
    TableFailure failure = TableFailure.of(thrown);
    String message = "Cannot " + action + ": " + failure.getMessage();
    LOG.warn(message, failure.getCause());
    return build(
        SyncStatus.FAILED,
        failure.code(),
        published.isEmpty() ? message : message + " " + String.join(" ", published));
  }

  private ConversionResult build(
      SyncStatus status, @Nullable ErrorCode code, @Nullable String message) {
    return new ConversionResult(
        catalog,
        schema.toString(),
        morTable,
        cowCatalog,
        cowSchema.toString(),
        cowTable,
        method,
        deletes == null ? null : deletes.kind(),
        status,
        sourceSnapshotId == null ? null : sourceSnapshotId.toString(),
        cowSnapshotId == null ? null : cowSnapshotId.toString(),
        metadataLocation,
        work == null ? null : work.filesReused(),
        work == null ? null : filesBefore + work.filesRewritten(),
        work == null ? null : bytesBefore + work.bytesWritten(),
        extraBytes,
        retainedBytes,
        work == null ? null : work.deleteFilesApplied(),
        work == null ? null : sourceCompacted,
        rowCount,
        work == null ? null : work.rowsUpserted(),
        work == null ? null : work.rowsDeleted(),
        oldestPinAt,
        startedAt,
        Duration.between(startedAt, Instant.now()).toMillis(),
        code == null ? null : code.name(),
        message,
        deletes == null ? null : deletes.rewriteAbove(),
        options == null || options.retain() == null
            ? null
            : Durations.formatInDays(options.retain()),
        options == null ? null : options.retainCount(),
        options == null ? null : options.mergeSmallFiles(),
        options == null || method != Method.CDC ? null : options.primaryKey(),
        columns == null ? null : columns.columns(),
        columns == null ? null : columns.excludeColumns(),
        options == null || options.refs().isOnMain() ? null : options.refs().branch(),
        options == null ? null : options.refs().tags(),
        leftovers,
        status == SyncStatus.SYNCED || status == SyncStatus.UP_TO_DATE ? sourceVersion : null,
        lagSeconds);
  }
}
