package dev.tarn.iceberg.convert;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.cdc.CdcSync;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.NewCowTable;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.mirror.MirrorSync;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.convert.publish.Succession;
import dev.tarn.iceberg.convert.register.RegisterSync;
import dev.tarn.iceberg.convert.register.SourcePins;
import dev.tarn.iceberg.convert.sync.Checks;
import dev.tarn.iceberg.convert.sync.Comparison;
import dev.tarn.iceberg.convert.sync.FirstFormatCheck;
import dev.tarn.iceberg.convert.sync.SyncMethod;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.convert.tags.OnMain;
import dev.tarn.iceberg.convert.tags.TagPlan;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.DriverCache;
import dev.tarn.iceberg.table.files.WriteProperties;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Syncs one pair of tables: compare, resolve deletes, write files, check, publish, trim, and copy
 * tags.
 */
final class TableSync {
  private static final Logger LOG = LoggerFactory.getLogger(TableSync.class);
  private static final int MAX_ATTEMPTS = 8;

  private final SparkSession spark;
  private final LakeCatalogs catalogs;
  private final TablePair pair;

  private final Consumer<SyncStep> progress;
  private final ScopeCheck scopes;
  private final ResultBuilder result;
  private final RestartPolicy restart;
  private final KeptCopies kept;
  private SyncOptions options;
  private PairOptions lastOptions = PairOptions.NONE;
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
    this.kept = new KeptCopies(spark, pair);
  }

  /** See {@link dev.tarn.contract.conversion.LastOptions}. */
  TableSync withLastOptions(PairOptions last) {
    lastOptions = last;
    return this;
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
    if (options.verify()) {
      // It must notice a manifest that is no longer on disk.
      DriverCache.forget(pair.target());
    }
    for (int attempt = 1; ; attempt++) {
      try (FileWorkers workers = new FileWorkers(spark)) {
        scopes.ofPair(pair);
        ConversionResult idle = finishIfIdle(workers);
        ConversionResult done = idle != null ? idle : sync(turnIntoMirrorIfAsked(begin(workers)));
        kept.discard();
        return done;
      } catch (Exception | FSError e) {
        // Spark throws checked exceptions that it does not declare.
        TableFailure failure = TableFailure.of(e);
        if (failure.code() == ErrorCode.STORAGE_FULL) {
          kept.discard();
        }
        if (attempt == MAX_ATTEMPTS || !prepareRestart(failure)) {
          TableFailure last =
              attempt == MAX_ATTEMPTS ? RestartPolicy.afterLastAttempt(failure) : failure;
          return result.fail(
              "sync " + pair.source(), kept.endWith(restart.withFoldersIfDiskIsFull(last)));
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

    TagPlan tags = new TagPlan(run.base());

    // Tags change only after a new snapshot, which stops every run that relies on the old ones.
    boolean hasWork = method.hasWork() || tags.hasWork() || republishes;
    tags.requireWorkable();
    Comparison.requireRefsSurvive(run.base());
    progress.accept(SyncStep.COMPARED);
    if (!hasWork) {
      run.notes().addAll(tags.describe(options.dryRun()));
      return finishUpToDate(run, trim);
    }
    SnapshotBuild build = new SnapshotBuild(kept.track(run), method, result, progress);
    noteLastingChanges(run);
    if (options.dryRun()) {
      run.notes().addAll(tags.describe(true));
      return result.endPlanned(run, build.plan());
    }

    SnapshotBuild.Built built = build.publish(new OnMain(run.base()), republishes);
    result.recordPublished(run, built.counts(), built.sourceCompacted());
    progress.accept(SyncStep.PUBLISHED);
    kept.discardInDefaultFolder(run);

    Snapshot published = built.snapshot();
    SyncMarker marker = requireNonNull(SyncMarker.of(published));
    LoadedTable trimmed = trim(trim, run, published, marker);
    new TagSync(run, pins, result, progress)
        .run(trimmed, published, () -> trim(trim, run, published, marker));
    run.notes().addAll(tags.describe(false));
    return result.end(SyncStatus.SYNCED, run.notes());
  }

  private void noteLastingChanges(SyncRun run) {
    TableName former = run.base().formerSourceName();
    if (former != null) {
      run.notes()
          .add(
              "Its source was renamed from %s. %s %s it on."
                  .formatted(former, pair.target(), options.dryRun() ? "would carry" : "carries"));
    }
    if (beginsNewHistory(run.base())) {
      run.notes()
          .add(
              "No changelog leads across this sync, so readers of changes must load the table again.");
    }
    TableMetadata source = run.source().metadata();
    run.notes()
        .addAll(WriteProperties.describe(SourceVersion.properties(source), source.location()));
    int format = run.listed().draft().metadata().formatVersion();
    Stream.ofNullable(Comparison.formatNotice(run.base(), format, options.dryRun()))
        .forEach(run.notes()::add);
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
    TagPlan tags = new TagPlan(base);
    if (methodOf(run, pins, /* upToDate= */ true).hasWork() || tags.hasWork() || trim.isDue()) {
      return null;
    }
    run.notes().addAll(tags.describe(options.dryRun()));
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
    if (existing == null) {
      options = options.over(lastOptions);
    } else {
      requireTakesSnapshots(existing);
    }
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
    // A new history reuses no file, since Iceberg's expiry may delete all that the old one added.
    SyncRun run =
        runOn(base.isBecomingMirror() && beginsNewHistory(base) ? base.untrusted() : base, workers);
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
    CowTable earlier = options.dryRun() ? null : turnWithSameRows(run.base());
    if (earlier == null) {
      return run;
    }
    ConversionResult turned = sync(runOn(earlier, run.workers()));
    result.carryOver(turned);
    SyncRun next = begin(run.workers());
    next.notes().addAll(run.notes());
    return next;
  }

  /** Returns the pair as of its last sync, if it is to become a mirror and can start from there. */
  private static @Nullable CowTable turnWithSameRows(CowTable base) {
    CowTable earlier = base.isBecomingMirror() ? base.asOfLastSync() : null;
    return earlier != null && Succession.of(earlier) == Succession.REPLACEMENT ? earlier : null;
  }

  private static void requireTakesSnapshots(LoadedTable cow) {
    String obstacle = SourceChanges.clockObstacle(cow.metadata());
    if (obstacle != null) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(cow.name() + " is ahead of the clock: " + obstacle);
    }
  }

  private static boolean beginsNewHistory(CowTable base) {
    return Succession.of(base) == Succession.NEW_HISTORY && turnWithSameRows(base) == null;
  }

  private CowTable existing(LoadedTable cow, LoadedTable source) {
    scopes.ofCowTable(cow, source.name());
    CowTable base = CowTable.existing(cow, source, options);
    TableName former = base.formerSourceName();
    // A table that was registered under a second name has the uuid of the first.
    if (former != null
        && source.isSameTable(
            catalogs
                .get(source.name().catalog())
                .find(new TableName(source.name().catalog(), former.schema(), former.table())))) {
      throw ErrorCode.TARGET_TAKEN.because(
          "%s is the CoW table of %s, which has the same uuid and still exists. Choose another cowTable."
              .formatted(cow.name(), former));
    }
    return base;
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

  private LoadedTable trim(Trim trim, SyncRun run, Snapshot shown, SyncMarker marker) {
    LoadedTable cow = run.catalog().load(pair.target());
    restart.recordCowTable(cow);
    if (cow.metadata().snapshot(shown.snapshotId()) == null) {
      throw ErrorCode.CONFLICT.because("another sync overtook this one.");
    }
    return trim.removeUnused(cow, shown, marker, () -> progress.accept(SyncStep.TRIMMED));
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
