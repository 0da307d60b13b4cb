package dev.tarn.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.iceberg.cdc.CdcSync;
import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.cow.CowVersion;
import dev.tarn.iceberg.cow.History;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.cow.SyncMethod;
import dev.tarn.iceberg.cow.SyncMethod.Published;
import dev.tarn.iceberg.cow.SyncRun;
import dev.tarn.iceberg.cow.SyncStep;
import dev.tarn.iceberg.cow.Work;
import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LakeCatalogs;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.TableFailure;
import dev.tarn.iceberg.register.Pins;
import dev.tarn.iceberg.register.RegisterSync;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Syncs one pair of tables by either method: compare, publish, trim, check. */
final class TableSync {
  private static final Logger LOG = LoggerFactory.getLogger(TableSync.class);
  private static final int MAX_ATTEMPTS = 8;

  private final SparkSession spark;
  private final LakeCatalogs catalogs;
  private final TablePair pair;
  private final SyncOptions options;
  private final Consumer<SyncStep> progress;
  private final ResultBuilder result;
  private @Nullable CowVersion lastSeen;

  TableSync(
      SparkSession spark,
      LakeCatalogs catalogs,
      TablePair pair,
      SyncOptions options,
      Consumer<SyncStep> progress) {
    this.spark = spark;
    this.catalogs = catalogs;
    this.pair = pair;
    this.options = options;
    this.progress = progress;
    this.result = ResultBuilder.of(pair, options.method());
  }

  /** Returns a failure as a result too. */
  ConversionResult run() {
    SparkSession.setActiveSession(spark);
    for (int attempt = 1; ; attempt++) {
      try (StagedFiles staged = new StagedFiles(spark)) {
        return attempt(catalogs.get(pair.source().catalog()), staged);
      } catch (Exception e) {
        // Spark throws checked exceptions that it does not declare.
        TableFailure failure = TableFailure.of(e);
        if (attempt == MAX_ATTEMPTS || !(failure.code() == ErrorCode.CONFLICT || wasOvertaken())) {
          return result.fail("sync " + pair.source(), failure);
        }
        LOG.info("Starting the sync of {} again: {}", pair.source(), failure.getMessage());
      }
    }
  }

  private ConversionResult attempt(LakeCatalog catalog, StagedFiles staged) {
    SyncRun run = new SyncRun(catalog, staged, readBase(catalog), options, progress);
    SyncMethod method =
        switch (options.method()) {
          case REGISTER -> new RegisterSync(run);
          case MIRROR -> throw ErrorCode.UNSUPPORTED_TABLE.because("MIRROR is not available.");
          case CDC -> new CdcSync(run, pair.primaryKey());
        };
    SyncMarker upToDate = method.markerIfUpToDate();
    progress.accept(SyncStep.COMPARED);
    if (upToDate != null) {
      Published same = unchanged(run.base(), upToDate);
      return options.verify() || needsTrim(run)
          ? finish(run, same, SyncStatus.UP_TO_DATE)
          : asItIs(run, same);
    }
    if (options.dryRun()) {
      return result.planFor(run.source().head()).work(method.plan()).end(SyncStatus.PLANNED, null);
    }
    Published published = method.sync();
    progress.accept(SyncStep.PUBLISHED);
    return finish(run, published, SyncStatus.SYNCED);
  }

  /** The CoW table is read before the source, so the source is never older than what it shows. */
  private CowTable readBase(LakeCatalog catalog) {
    LoadedTable existing = catalog.find(pair.target());
    lastSeen = CowVersion.of(existing);
    LoadedTable source = catalog.load(pair.source());
    Checks.requireConvertible(source);
    return existing == null
        ? CowTable.planned(catalog, pair.target(), pair.location(), source, options.method())
        : CowTable.existing(existing, source, options.method());
  }

  private Published unchanged(CowTable base, SyncMarker marker) {
    Snapshot head = base.metadata().currentSnapshot();
    long files = ResultBuilder.total(head, SnapshotSummary.TOTAL_DATA_FILES_PROP);
    Long noRows = options.method() == Method.CDC ? Long.valueOf(0) : null;
    return new Published(
        head.snapshotId(), marker, new Work(files, 0, 0, 0, false, noRows, noRows, null));
  }

  private boolean needsTrim(SyncRun run) {
    return History.hasExpired(run.base().metadata(), options.retain())
        || pins(run).anyUnusedBy(run.base().metadata());
  }

  /** Most tables of a scheduled run end here, with no further call to the catalog. */
  private ConversionResult asItIs(SyncRun run, Published same) {
    TableMetadata cow = run.base().metadata();
    if (options.method() == Method.REGISTER) {
      Checks.requireReadable(pair.target(), run.base().io(), cow.currentSnapshot());
      result.oldestPinAt(pins(run).oldestIn(run.source()));
    }
    return result
        .showing(same.marker(), cow.currentSnapshot(), cow.metadataFileLocation())
        .work(same.work())
        .end(SyncStatus.UP_TO_DATE, null);
  }

  private ConversionResult finish(SyncRun run, Published published, SyncStatus status) {
    LoadedTable cow = run.catalog().load(pair.target());
    lastSeen = CowVersion.of(cow);
    Snapshot snapshot = cow.metadata().snapshot(published.snapshotId());
    if (snapshot == null) {
      throw ErrorCode.CONFLICT.because("another sync overtook this one.");
    }
    if (options.method() == Method.REGISTER) {
      requirePinned(run, published.marker());
    }
    // Before the checks, so that a table which fails them every time piles up no pins.
    String trimFault = options.dryRun() ? null : trim(run, cow);
    if (options.method() == Method.REGISTER) {
      Checks.requireReadable(cow.name(), cow.io(), snapshot);
    }
    if (options.verify()) {
      Checks.requireSameRows(run.staged(), run.source().view(), cow.view(), snapshot.snapshotId());
    }
    if (options.method() == Method.REGISTER) {
      result.oldestPinAt(pins(run).oldestIn(run.catalog().reload(run.source())));
    }
    String metadataFile = run.catalog().reload(cow).metadata().metadataFileLocation();
    return result
        .showing(published.marker(), snapshot, requireNonNull(metadataFile))
        .work(published.work())
        .end(status, trimFault);
  }

  // A drop of the CoW table frees the pins of a first sync that is still under way.
  private void requirePinned(SyncRun run, SyncMarker marker) {
    if (!run.catalog().reload(run.source()).metadata().refs().keySet().containsAll(marker.pins())) {
      throw ErrorCode.CONFLICT.because("its pins were removed during the sync.");
    }
  }

  /** The table is right whether or not this works, so a fault is returned and not thrown. */
  private @Nullable String trim(SyncRun run, LoadedTable cow) {
    try {
      History.trim(run.catalog(), cow, options.retain());
      progress.accept(SyncStep.TRIMMED);
      if (options.method() == Method.REGISTER) {
        pins(run).releaseUnused(cow);
      }
      return null;
    } catch (RuntimeException e) {
      LOG.warn("Cannot trim {}", pair.target(), e);
      return "Old snapshots were not trimmed, and the next sync tries again: "
          + TableFailure.of(e).getMessage();
    }
  }

  private Pins pins(SyncRun run) {
    return new Pins(run.catalog(), run.source(), pair.target());
  }

  /** A run that overtakes this one may remove its files, and that shows as any kind of failure. */
  private boolean wasOvertaken() {
    try {
      return lastSeen != null
          && !lastSeen.equals(
              CowVersion.of(catalogs.get(pair.target().catalog()).find(pair.target())));
    } catch (RuntimeException e) {
      return false;
    }
  }
}
