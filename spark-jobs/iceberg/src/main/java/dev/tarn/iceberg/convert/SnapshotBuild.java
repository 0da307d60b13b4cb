package dev.tarn.iceberg.convert;

import dev.tarn.iceberg.convert.cow.CowIndex;
import dev.tarn.iceberg.convert.publish.Placement;
import dev.tarn.iceberg.convert.publish.Publisher;
import dev.tarn.iceberg.convert.publish.SnapshotContent;
import dev.tarn.iceberg.convert.sync.Checks;
import dev.tarn.iceberg.convert.sync.Pinning;
import dev.tarn.iceberg.convert.sync.SyncMethod;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.rewrite.Counts;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.files.TableView;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.Snapshot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes, checks and publishes one snapshot of a CoW table. If that fails, it leaves nothing behind
 * but a mirror's finished copies, which are up to {@link KeptCopies}.
 */
record SnapshotBuild(
    SyncRun run, SyncMethod method, ResultBuilder result, Consumer<SyncStep> progress) {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotBuild.class);

  /** What was published, and the work that it took. */
  record Built(Snapshot snapshot, Counts counts, boolean sourceCompacted) {}

  /** Returns the work that {@link #publish} would do. */
  Counts plan() {
    return method.plan(resolve(index(/* mayChange= */ false))).counts();
  }

  /**
   * With {@code dropsDeleted}, the snapshot keeps no earlier manifest that marks a file as deleted.
   */
  Built publish(Placement placement, boolean dropsDeleted) {
    Pinning pinning = method.pinning();
    Publisher publisher =
        new Publisher(run.catalog(), run.base(), run.listed(), placement, dropsDeleted);
    CowIndex index = index(/* mayChange= */ placement.tag() == null);
    try {
      pinning.pinSource();
      progress.accept(SyncStep.PINNED);

      run.writer().writeRunNote();
      Resolution source = resolve(index);
      index.deleteUnfit();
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
      Snapshot published =
          publisher.publish(
              content, method.mergeKey(), index.toSummary(), run.writer()::claimFiles);
      run.writer().deleteReceipts();
      index.save(source.files().keySet());
      return new Built(published, run.writer().countsOf(plan, written), content.sourceCompacted());
    } catch (Exception | FSError e) {
      if (!publisher.mayHaveLanded()) {
        cleanUp(pinning, publisher, index, TableFailure.of(e));
      }
      throw e;
    }
  }

  private CowIndex index(boolean mayChange) {
    return new CowIndex(run.workers(), run.base(), run.listed().draft(), mayChange);
  }

  private Resolution resolve(CowIndex index) {
    Resolution source =
        new Resolution(
            run.workers(),
            run.source().view(),
            run.source().head(),
            run.base().readLedger(),
            index.keys());
    run.base().requireOutside(source.files().keySet());
    result.warn(source.warnings());
    return source;
  }

  /** A sync that fails every time must not pile up files or pins. */
  private void cleanUp(Pinning pinning, Publisher publisher, CowIndex index, TableFailure failure) {
    try {
      run.writer().releaseClaims(failure);
      TableFiles.delete(publisher.written(), run.base().io());
      run.writer().discard();
      pinning.release();
      index.keys().discard();
      run.writer().deleteRunNote();
    } catch (RuntimeException | FSError e) {
      LOG.warn(
          "Cannot clean up after the failed sync of {}: {}", run.source().name(), e.toString());
    }
  }
}
