package dev.tarn.iceberg.convert;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.iceberg.convert.cdc.CdcSync;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.NewCowTable;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.mirror.MirrorSync;
import dev.tarn.iceberg.convert.publish.Publisher;
import dev.tarn.iceberg.convert.publish.SnapshotContent;
import dev.tarn.iceberg.convert.register.RegisterSync;
import dev.tarn.iceberg.convert.register.SourcePins;
import dev.tarn.iceberg.convert.sync.Checks;
import dev.tarn.iceberg.convert.sync.Comparison;
import dev.tarn.iceberg.convert.sync.FirstFormatCheck;
import dev.tarn.iceberg.convert.sync.Pinning;
import dev.tarn.iceberg.convert.sync.SyncMethod;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.Collection;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.Snapshot;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Syncs one pair of tables: compare, resolve deletes, write files, check, publish, trim. */
final class TableSync {
  private static final Logger LOG = LoggerFactory.getLogger(TableSync.class);
  private static final int MAX_ATTEMPTS = 8;

  private final SparkSession spark;
  private final LakeCatalogs catalogs;
  private final TablePair pair;
  private final SyncOptions options;
  private final Consumer<SyncStep> progress;
  private final ScopeCheck scopes;
  private final ResultBuilder result;
  private final RestartPolicy restart;
  private boolean republishes;

  TableSync(
      SparkSession spark, LakeCatalogs catalogs, TablePair pair, Consumer<SyncStep> progress) {
    this.spark = spark;
    this.catalogs = catalogs;
    this.pair = pair;
    this.options = pair.options();
    this.progress = progress;
    this.scopes = new ScopeCheck(catalogs.scopes());
    this.result = ResultBuilder.of(pair);
    this.restart = new RestartPolicy(catalogs, pair);
  }

  /** See {@link PairSync.Kind#REPUBLISH}. */
  TableSync republishing() {
    republishes = true;
    return this;
  }

  /**
   * Runs the sync, and starts it again if another run or an expiry got in its way. A failure is
   * returned as a result.
   */
  ConversionResult run() {
    SparkSession.setActiveSession(spark);
    for (int attempt = 1; ; attempt++) {
      try (FileWorkers workers = new FileWorkers(spark)) {
        scopes.ofPair(pair);
        ConversionResult idle = finishIfIdle(workers);
        return idle != null ? idle : sync(turnIntoMirrorIfAsked(begin(workers)));
      } catch (Exception | FSError e) {
        // Spark throws checked exceptions that it does not declare.
        TableFailure failure = TableFailure.of(e);
        if (attempt == MAX_ATTEMPTS || !prepareRestart(failure)) {
          return result.fail("sync " + pair.source(), restart.withFoldersIfDiskIsFull(failure));
        }
        LOG.info("Starting the sync of {} again: {}", pair.source(), failure.getMessage());
      }
    }
  }

  /** Returns warnings about excess storage and wrong manifest entries. */
  Collection<String> warnings() {
    return result.warnings();
  }

  private ConversionResult sync(SyncRun run) {
    SourcePins pins = new SourcePins(run);
    SyncMethod method = methodOf(run, pins, Comparison.isUpToDate(run.base()));
    Trim trim = new Trim(run, pins, result);

    boolean hasWork = method.hasWork() || republishes;
    Comparison.requireRefsSurvive(run.base());
    progress.accept(SyncStep.COMPARED);
    if (!hasWork) {
      return finishUpToDate(run, trim);
    }
    if (options.dryRun()) {
      return result.endPlanned(run, method.plan(resolve(run)).counts());
    }

    Pinning pinning = method.pinning();
    Publisher publisher = new Publisher(run.catalog(), run.base(), run.listed(), republishes);
    Snapshot published;
    try {
      pinning.pinSource();
      progress.accept(SyncStep.PINNED);

      Resolution source = resolve(run);
      RewritePlan plan = method.plan(source);
      TableView target = pinning.compactsSource() ? run.source().view() : run.listed().draft();
      WrittenFiles written = run.writer().write(plan, target);
      progress.accept(SyncStep.REWRITTEN);

      SnapshotContent content = SnapshotContent.of(run.source(), source, plan, written);
      new Checks(run).beforePublishing(content, written, source.rowCount());
      progress.accept(SyncStep.CHECKED);

      content = pinning.pinContent(content, source, written);
      progress.accept(SyncStep.SECURED);

      run.writer().requirePresent(content.all());
      published = publisher.publish(content, method.mergeKey());
      result.recordLag(run.base());
      result.recordWork(plan.counts().withBytesWritten(written.bytes()), content.sourceCompacted());
    } catch (Exception | FSError e) {
      if (!publisher.mayHaveLanded()) {
        cleanUp(run, pinning, publisher);
      }
      throw e;
    }
    progress.accept(SyncStep.PUBLISHED);

    trim(trim, run, published, requireNonNull(SyncMarker.of(published)));
    return result.end(SyncStatus.SYNCED, run.notes());
  }

  /**
   * Returns a result if the tables that listing the schema has just loaded show that there is
   * nothing to do. Most tables of a schema end here, with no further call to the catalog.
   */
  private @Nullable ConversionResult finishIfIdle(FileWorkers workers) {
    LoadedTable cow = catalogs.recent().take(pair.target());
    LoadedTable source = catalogs.recent().take(pair.source());
    if (cow == null || source == null) {
      return null;
    }
    restart.recordCowTable(cow);
    SourceTables.requireConvertible(source);
    CowTable base = existing(cow, source);
    if (!Comparison.isUpToDate(base)) {
      return null;
    }
    SyncRun run = runOn(base, workers);
    SourcePins pins = new SourcePins(run);
    Trim trim = new Trim(run, pins, result);
    if (methodOf(run, pins, /* upToDate= */ true).hasWork() || trim.isDue()) {
      return null;
    }
    new Checks(run).verifyUnchangedTable();
    trim.skip();
    return result.endUnchanged(run);
  }

  /**
   * Loads the CoW table before the source, so that the source is never older than what the CoW
   * table shows.
   */
  private SyncRun begin(FileWorkers workers) {
    LakeCatalog catalog = catalogs.get(pair.target().catalog());
    LoadedTable existing = catalog.find(pair.target());
    restart.recordCowTable(existing);
    LoadedTable source = catalogs.get(pair.source().catalog()).load(pair.source());
    SourceTables.requireConvertible(source);
    CowTable found =
        existing == null
            ? NewCowTable.stageOrCreate(catalog, pair.target(), pair.location(), source, options)
            : existing(existing, source);
    restart.recordStart(found);
    FirstFormatCheck checked = FirstFormatCheck.checkAndUpgrade(found, catalog, workers, options);
    CowTable base =
        options.dryRun()
            ? checked.table()
            : NewCowTable.commitSchemaIfEmpty(catalog, checked.table(), options);
    SyncRun run = runOn(base, workers);
    if (checked.note() != null) {
      run.notes().add(0, checked.note());
    }
    return run;
  }

  /**
   * Turns a REGISTER table into a mirror of the source snapshot that it already shows, and returns
   * a run for the source's later commits. The snapshot that turns it marks no file as deleted, so
   * its changelog is right only if it changes no row.
   */
  private SyncRun turnIntoMirrorIfAsked(SyncRun run) {
    CowTable earlier =
        run.base().isBecomingMirror() && !options.dryRun() ? run.base().asOfLastSync() : null;
    if (earlier == null) {
      return run;
    }
    result.addWritesOf(sync(runOn(earlier, run.workers())));
    SyncRun next = begin(run.workers());
    next.notes().addAll(run.notes());
    return next;
  }

  private CowTable existing(LoadedTable cow, LoadedTable source) {
    scopes.ofCowTable(cow, source.name());
    return CowTable.existing(cow, source, options);
  }

  private SyncRun runOn(CowTable base, FileWorkers workers) {
    result.recordStart(base);
    scopes.ofMethod(base);
    return SyncRun.of(catalogs.get(pair.target().catalog()), workers, base, options);
  }

  private static SyncMethod methodOf(SyncRun run, SourcePins pins, boolean upToDate) {
    return switch (run.base().method()) {
      case REGISTER -> new RegisterSync(run, pins, upToDate);
      case MIRROR -> new MirrorSync(run, upToDate);
      case CDC -> new CdcSync(run, upToDate);
    };
  }

  private Resolution resolve(SyncRun run) {
    Resolution source =
        new Resolution(
            run.workers(), run.source().view(), run.source().head(), run.base().readLedger());
    run.base().requireOutside(source.files().keySet());
    result.warn(source.warnings());
    return source;
  }

  private ConversionResult finishUpToDate(SyncRun run, Trim trim) {
    CowTable base = run.base();

    new Checks(run).verifyUnchangedTable();
    if (trim.isDue()) {
      run.catalog().commits().changeProperties(base.table(), base::withOptions);
      trim(trim, run, requireNonNull(base.table().head()), requireNonNull(base.lastMarker()));
    } else {
      trim.skip();
    }
    return result.endUnchanged(run);
  }

  private void trim(Trim trim, SyncRun run, Snapshot shown, SyncMarker marker) {
    LoadedTable cow = run.catalog().load(pair.target());
    restart.recordCowTable(cow);
    if (cow.metadata().snapshot(shown.snapshotId()) == null) {
      throw ErrorCode.CONFLICT.because("another sync overtook this one.");
    }
    trim.removeUnused(cow, shown, marker, () -> progress.accept(SyncStep.TRIMMED));
  }

  /** A sync that fails every time must not pile up files or pins. */
  private void cleanUp(SyncRun run, Pinning pinning, Publisher publisher) {
    try {
      TableFiles.delete(publisher.written(), run.base().io());
      run.writer().discard();
      pinning.release();
      run.writer().deleteRunNote();
    } catch (RuntimeException | FSError e) {
      LOG.warn("Cannot clean up after the failed sync of {}: {}", pair.source(), e.toString());
    }
  }

  /** Frees space if the disk was full, and returns whether a new attempt may work. */
  private boolean prepareRestart(TableFailure failure) {
    try {
      CowTable full = restart.tableToTrim(failure);
      return restart.isCauseGone(failure) || (full != null && freeDiskSpace(full));
    } catch (RuntimeException | FSError e) {
      LOG.info(
          "Cannot start the sync of {} again: {}", pair.source(), TableFailure.of(e).getMessage());
      return false;
    }
  }

  private boolean freeDiskSpace(CowTable base) {
    LoadedTable cow = catalogs.get(pair.target().catalog()).reload(base.table());
    try (FileWorkers workers = new FileWorkers(spark)) {
      SyncRun run = runOn(existing(cow, base.source()), workers);
      return new Trim(run, new SourcePins(run), result).makeRoom();
    }
  }
}
