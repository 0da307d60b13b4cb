package dev.tarn.iceberg.convert;

import com.google.common.collect.Iterables;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.iceberg.convert.cdc.CdcSync;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.CowVersion;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.mirror.MirrorSync;
import dev.tarn.iceberg.convert.publish.Placement;
import dev.tarn.iceberg.convert.register.RegisterSync;
import dev.tarn.iceberg.convert.register.SourcePins;
import dev.tarn.iceberg.convert.sync.SyncMethod;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.convert.tags.OffMain;
import dev.tarn.iceberg.convert.tags.TagPlan;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;

/**
 * Gives a snapshot of its own to each tag whose rows no snapshot of the CoW table has. Each is an
 * ordinary sync, which starts from a neighbour and shares its files: the newest tag from main, and
 * each older one from the tag before.
 *
 * @param main the run that has just published on main. So main's sequence number is above the
 *     source's, and a catalog refuses a tag's snapshot if any other has come between
 */
record TagSync(SyncRun main, SourcePins pins, ResultBuilder result, Consumer<SyncStep> progress) {
  /** The faults that one old snapshot may have for good, and that must not hold up the others. */
  private static final Set<ErrorCode> OF_ONE_TAG =
      Set.of(
          ErrorCode.BAD_OPTIONS,
          ErrorCode.UNSUPPORTED_TABLE,
          ErrorCode.FILES_UNREADABLE,
          ErrorCode.FILE_MISSING);

  /**
   * Copies each tag that it can, and then fails if any could not be.
   *
   * @param published the table, loaded after the snapshot was published
   * @param trim runs last, if any snapshot was added
   */
  void run(LoadedTable published, Snapshot onMain, Runnable trim) {
    Map<String, TableFailure> failed = new LinkedHashMap<>();
    List<Snapshot> built = new ArrayList<>();
    try {
      buildAll(published, onMain, built, failed);
    } finally {
      if (main.base().ownership().mayDeleteFiles(published.metadata())) {
        TableFiles.delete(SyncMarker.ledgerFiles(built, List.of(onMain)), published.io());
      }
    }
    if (!built.isEmpty()) {
      trim.run();
    }
    if (!failed.isEmpty()) {
      Map.Entry<String, TableFailure> first = failed.entrySet().iterator().next();
      throw first
          .getValue()
          .code()
          .because(
              "its rows are published, but not those of its tag %s%s: %s To go without, give tags that do not match it."
                  .formatted(
                      first.getKey(),
                      failed.size() > 1 ? " and " + (failed.size() - 1) + " more" : "",
                      first.getValue().getMessage()),
              first.getValue());
    }
  }

  private void buildAll(
      LoadedTable published,
      Snapshot onMain,
      List<Snapshot> built,
      Map<String, TableFailure> failed) {
    LoadedTable cow = published;
    String neighbour = SnapshotRef.MAIN_BRANCH;
    while (true) {
      CowTable pair = CowTable.existing(cow, main.source(), options());
      TagPlan plan = new TagPlan(pair);
      String tag = plan.nextMissing(failed.keySet());
      if (tag == null) {
        return;
      }
      long sequence = Iterables.getLast(built, onMain).sequenceNumber();
      if (!CowVersion.of(cow).equals(new CowVersion(cow.uuid(), onMain.snapshotId(), sequence))) {
        throw ErrorCode.CONFLICT.because("another sync overtook this one.");
      }
      if (!built.isEmpty() && plan.lacks(neighbour)) {
        throw ErrorCode.UNSUPPORTED_CATALOG.because(
            "the catalog accepts the tag %s, and does not keep it.".formatted(neighbour));
      }
      try {
        built.add(build(pair, plan.pairFor(tag, neighbour), tag));
        neighbour = tag;
        progress.accept(SyncStep.PUBLISHED);
      } catch (Exception | FSError e) {
        TableFailure failure = TableFailure.of(e);
        if (!OF_ONE_TAG.contains(failure.code())) {
          throw e;
        }
        failed.put(tag, failure);
      }
      cow = main.catalog().reload(cow);
    }
  }

  private Snapshot build(CowTable pair, CowTable atTag, String tag) {
    if (atTag.mustDropHistory()) {
      throw ErrorCode.UNSUPPORTED_TABLE.because("a partition's column had another type then.");
    }
    SyncRun run = SyncRun.of(main.catalog(), main.workers(), atTag, options());
    Placement placement = new OffMain(pair, tag, atTag.shownSchema());
    SnapshotBuild.Built built;
    try {
      built = publish(run, methodOf(run), placement);
    } catch (TableFailure e) {
      if (e.code() != ErrorCode.NULL_KEY && e.code() != ErrorCode.DUPLICATE_KEY) {
        throw e;
      }
      // Nobody can mend the keys of an old snapshot, and a mirror needs none.
      built = publish(run, new MirrorSync(run, /* upToDate= */ false), placement);
    }
    run.writer().deleteRunNote();
    result.addWrites(built.counts().filesRewritten(), built.counts().bytesWritten());
    return built.snapshot();
  }

  private SnapshotBuild.Built publish(SyncRun run, SyncMethod method, Placement placement) {
    return new SnapshotBuild(run, method, result, progress)
        .publish(placement, /* dropsDeleted= */ true);
  }

  /**
   * With other columns, the key of a CDC pair may be missing, and the files of the source are
   * copied instead.
   */
  private SyncMethod methodOf(SyncRun run) {
    Method method = run.base().method();
    if (method == Method.REGISTER) {
      return new RegisterSync(run, pins, /* upToDate= */ false);
    }
    return method == Method.CDC
            && run.source().metadata().schema().sameSchema(main.source().metadata().schema())
        ? new CdcSync(run, /* upToDate= */ false)
        : new MirrorSync(run, /* upToDate= */ false);
  }

  /** The table has stored the request's options by now. */
  private SyncOptions options() {
    SyncOptions given = main.options();
    return new SyncOptions(
        PairOptions.NONE,
        given.newPairMethod(),
        /* compactSource= */ false,
        given.verify(),
        /* dryRun= */ false,
        given.ofSchema());
  }
}
