package dev.tarn.conversion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.LastOptions;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Freshness;
import dev.tarn.contract.watch.Sighting;
import dev.tarn.health.Failure;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A source and its CoW table: what drivers last saw of them, and the last failure. */
@Entity
@Table(name = "conversion_pair")
class StoredPair {
  private static final Set<String> NOT_FOUND =
      Set.of("CATALOG_NOT_FOUND", "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND");

  /** Allows for a driver's clock that is behind the service's. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  @Id long id;
  String engine;
  String catalog;
  String morSchema;
  String morTable;
  String cowCatalog;
  String cowSchema;
  String cowTable;
  Instant createdAt;

  /** As a job gave it. With none, the pair's schedules decide. */
  @Nullable Long freshnessMs;

  // A copy of the options that the CoW table keeps.
  @Enumerated(EnumType.STRING)
  Method method;

  @Enumerated(EnumType.STRING)
  @Nullable Deletes deletes;

  @Nullable Double rewriteAbove;
  @Nullable String retain;
  @Nullable Integer retainCount;
  @Nullable Boolean mergeSmallFiles;
  @Nullable List<String> primaryKey;
  List<String> columns;
  List<String> excludeColumns;
  @Nullable String branch;
  List<String> tags;

  /** Whether its CoW table was made when its source had another name. */
  boolean carriedOn;

  /** When a driver last said that it had read the source. */
  @Nullable Instant sourceSeenAt;

  // The source as a watcher or a sync last saw it, and when.
  @Nullable String seenVersion;
  boolean sourceGone;
  @Nullable Instant checkedAt;

  /** When the oldest commit that the CoW table lacks was made, or at the earliest can have been. */
  @Nullable Instant behindSince;

  /** When a watcher found that it needs a sync. */
  @Nullable Instant movedAt;

  /** When a sync can remove the last snapshots that hold a left-out column. */
  @Nullable Instant trimDueAt;

  // What the CoW table shows and keeps.
  @Nullable String shownVersion;
  @Nullable Instant lastSyncedAt;
  @Nullable String sourceSnapshotId;
  @Nullable Instant oldestPinAt;
  @Nullable Long retainedBytes;
  List<String> leftovers;

  // The jobs that failed it since its last good sync, and the last of them.
  int failures;
  @Nullable Failure failure;

  /** While the pair is failing, that is the job of its failure. */
  @Nullable UUID lastJobId;

  protected StoredPair() {}

  /** Until its first good sync, a pair holds on to the last list of columns that was asked for. */
  void asked(PairOptions options) {
    if (lastSyncedAt == null && options.choosesColumns()) {
      columns = options.columns();
      excludeColumns = options.excludeColumns();
    }
  }

  /** A driver has read the source, and may publish before it reports a result. */
  void started(UUID jobId, PairName name, Instant now) {
    if (lastSyncedAt == null) {
      takeSource(name);
    }
    sourceSeenAt = now;
    lastJobId = lastJobId == null ? jobId : lastJobId;
  }

  void synced(UUID jobId, ConversionResult result, Instant now) {
    if (!name().equals(PairName.of(result))) {
      // What a watcher saw under the source's old name says nothing of the new one.
      checkedAt = null;
      carriedOn = true;
    }
    take(jobId, result);
    method = requireNonNullElse(result.method(), method);
    deletes = result.deletes();
    rewriteAbove = result.rewriteAbove();
    retain = result.retain();
    retainCount = result.retainCount();
    mergeSmallFiles = result.mergeSmallFiles();
    primaryKey = result.primaryKey();
    takeColumns(result, now);
    branch = result.branch();
    tags = requireNonNullElse(result.tags(), List.of());
    sourceSeenAt = now;
    lastSyncedAt = now;
    sourceSnapshotId = result.sourceSnapshotId();
    show(result, now);
    oldestPinAt = result.oldestPinAt();
    retainedBytes = result.retainedBytes() == null ? retainedBytes : result.retainedBytes();
    failures = 0;
    failure = null;
  }

  private void takeColumns(ConversionResult result, Instant now) {
    List<String> only = requireNonNullElse(result.columns(), List.of());
    List<String> without = requireNonNullElse(result.excludeColumns(), List.of());
    boolean narrows =
        !excludeColumns.containsAll(without)
            || (!only.isEmpty() && (columns.isEmpty() || !only.containsAll(columns)));
    if (narrows && lastSyncedAt != null) {
      trimDueAt =
          now.plus(retain == null ? PairOptions.DEFAULT_RETAIN : Durations.parse(retain))
              .plus(CLOCK_SKEW);
    } else if (trimDueAt != null && !trimDueAt.isAfter(now.minusMillis(result.durationMs()))) {
      trimDueAt = null;
    }
    columns = only;
    excludeColumns = without;
  }

  /** If a watcher saw another version during the sync, its next poll tells which one is newer. */
  private void show(ConversionResult result, Instant now) {
    Instant began = min(result.startedAt(), now.minusMillis(result.durationMs()));
    shownVersion = result.sourceVersion();
    if (checkedAt == null || !checkedAt.isAfter(began)) {
      checkedAt = began;
      seenVersion = shownVersion;
    }
    behindSince = Objects.equals(seenVersion, shownVersion) ? null : began;
    movedAt = null;
    sourceGone = false;
  }

  /** Takes a watcher's poll, which began at this time. */
  void sighted(Sighting sighting, Instant polledAt) {
    String version = sighting.sourceVersion();
    boolean current = Objects.equals(sighting.comparedWith(), shownVersion);
    if (current && sighting.cowTableGone()) {
      shownVersion = null;
    }
    boolean level = version != null && version.equals(shownVersion);
    if (!level && !current) {
      // The poll may be older than the last sync.
      return;
    }

    if (version == null) {
      movedAt = sourceGone ? movedAt : polledAt;
    } else if (level) {
      behindSince = null;
      movedAt = null;
    } else if (movedAt == null || behindSince == null) {
      // A writer's clock may be wrong, and a commit is made visible after it was stamped.
      Instant earliest =
          behindSince != null ? behindSince : requireNonNullElse(checkedAt, polledAt);
      behindSince =
          min(max(requireNonNullElse(sighting.behindSince(), earliest), earliest), polledAt);
      movedAt = polledAt;
    }
    seenVersion = version;
    sourceGone = version == null;
    checkedAt = max(requireNonNullElse(checkedAt, polledAt), polledAt);
  }

  /**
   * Whether a sync with these options would change one of the pair's. A reset counts as a change.
   */
  boolean differsFrom(PairOptions options) {
    PairOptions own = options();
    return !options.over(own).equals(own);
  }

  private PairOptions options() {
    return new PairOptions(
        method,
        deletes,
        rewriteAbove,
        retain == null ? null : Durations.parse(retain),
        retainCount,
        mergeSmallFiles,
        requireNonNullElse(primaryKey, List.of()),
        columns,
        excludeColumns,
        requireNonNullElse(branch, "main"),
        tags,
        List.of());
  }

  LastOptions lastOptions() {
    return new LastOptions(target(), PairOptions.showing(columns, excludeColumns, branch, tags));
  }

  private static Instant min(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }

  private static Instant max(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }

  void failed(UUID jobId, ConversionResult result, Instant now) {
    // A job counts once, however many attempts it makes.
    if (!wasFailedBy(jobId)) {
      failures++;
    }
    take(jobId, result);
    if (lastSyncedAt == null) {
      method = requireNonNullElse(result.method(), method);
    }
    failure =
        new Failure(
            jobId,
            requireNonNullElse(result.errorCode(), "UNEXPECTED"),
            requireNonNullElse(result.message(), "Its last sync failed."),
            now);
  }

  /**
   * A failed try to give a working CoW table another source or method is no failure of its pair.
   */
  boolean isFailedBy(ConversionResult result, PairOptions options) {
    return sourceSeenAt == null
        || (name().equals(PairName.of(result))
            && (lastSyncedAt == null || options.suit(method) || isNotFound(result.errorCode())));
  }

  boolean wasFailedBy(UUID jobId) {
    return failure != null && failure.jobId().equals(jobId);
  }

  /** Whether its source's name has never led to a table. */
  boolean isMistyped() {
    return sourceSeenAt == null
        && seenVersion == null
        && failure != null
        && isNotFound(failure.code());
  }

  void setFreshness(Duration freshness) {
    freshnessMs = freshness.equals(Freshness.DEFAULT) ? null : freshness.toMillis();
  }

  private void take(UUID jobId, ConversionResult result) {
    takeSource(PairName.of(result));
    leftovers = requireNonNullElse(result.leftovers(), leftovers);
    lastJobId = jobId;
  }

  private void takeSource(PairName name) {
    catalog = name.catalog();
    morSchema = name.schema();
    morTable = requireNonNull(name.morTable());
  }

  private static boolean isNotFound(@Nullable String code) {
    return code != null && NOT_FOUND.contains(code);
  }

  TableName source() {
    return new TableName(catalog, Namespace.parse(morSchema), morTable);
  }

  TableName target() {
    return new TableName(cowCatalog, Namespace.parse(cowSchema), cowTable);
  }

  KnownPair names() {
    return new KnownPair(source(), target());
  }

  /** The scopes that a caller needs for it. */
  List<Scope> schemas() {
    return List.of(Scope.ofTable(source()), Scope.ofTable(target()), Scope.ofEngine(engine));
  }

  PairName name() {
    return new PairName(catalog, morSchema, morTable, cowCatalog, cowSchema, cowTable);
  }
}
