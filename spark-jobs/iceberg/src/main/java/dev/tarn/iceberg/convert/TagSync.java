package dev.tarn.iceberg.convert;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.iceberg.convert.cdc.CdcSync;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.CowVersion;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.mirror.MirrorSync;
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
import java.util.List;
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

  /**
   * Returns whether it added a snapshot.
   *
   * @param published the table, loaded after the snapshot was published
   */
  boolean run(LoadedTable published, Snapshot onMain) {
    LoadedTable cow = published;
    Snapshot last = onMain;
    String neighbour = SnapshotRef.MAIN_BRANCH;
    List<String> ledgers = new ArrayList<>();
    try {
      while (true) {
        CowTable pair = CowTable.existing(cow, main.source(), options());
        TagPlan plan = new TagPlan(pair);
        String tag = plan.nextMissing();
        if (tag == null) {
          return !ledgers.isEmpty();
        }
        if (!CowVersion.of(cow)
            .equals(new CowVersion(cow.uuid(), onMain.snapshotId(), last.sequenceNumber()))) {
          throw ErrorCode.CONFLICT.because("another sync overtook this one.");
        }
        if (!ledgers.isEmpty() && plan.lacks(neighbour)) {
          throw ErrorCode.UNSUPPORTED_CATALOG.because(
              "the catalog accepts the tag %s, and does not keep it.".formatted(neighbour));
        }
        last = build(pair, plan.pairFor(tag, neighbour), tag);
        ledgers.add(requireNonNull(requireNonNull(SyncMarker.of(last)).ledger()));
        progress.accept(SyncStep.PUBLISHED);
        neighbour = tag;
        cow = main.catalog().reload(cow);
      }
    } finally {
      if (main.base().ownership().mayDeleteFiles(cow.metadata())) {
        TableFiles.delete(ledgers, cow.io());
      }
    }
  }

  private Snapshot build(CowTable pair, CowTable atTag, String tag) {
    try {
      if (atTag.mustDropHistory()) {
        throw ErrorCode.UNSUPPORTED_TABLE.because(
            "a partition's column had another type then. Give tags that leave it out.");
      }
      SyncRun run = SyncRun.of(main.catalog(), main.workers(), atTag, options());
      SnapshotBuild.Built built =
          new SnapshotBuild(run, methodOf(run), result, progress)
              .publish(
                  new OffMain(pair, tag, run.listed().draft().metadata().schema()),
                  /* dropsDeleted= */ true);
      run.writer().deleteRunNote();
      result.addWrites(built.counts().filesRewritten(), built.counts().bytesWritten());
      return built.snapshot();
    } catch (Exception | FSError e) {
      TableFailure failure = TableFailure.of(e);
      throw failure
          .code()
          .because(
              "its rows are published, but not those of its tag %s: %s"
                  .formatted(tag, failure.getMessage()),
              e);
    }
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
