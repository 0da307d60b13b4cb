package dev.tarn.iceberg.register;

import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.cow.Publisher;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.cow.SyncMethod;
import dev.tarn.iceberg.cow.SyncRun;
import dev.tarn.iceberg.cow.SyncStep;
import dev.tarn.iceberg.cow.Work;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.lake.Storage;
import dev.tarn.iceberg.lake.TableFailure;
import dev.tarn.iceberg.lake.TableView;
import dev.tarn.iceberg.register.Housing.Housed;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The REGISTER method: the CoW table lists the source's clean files and copies of the others. */
public final class RegisterSync implements SyncMethod {
  private static final Logger LOG = LoggerFactory.getLogger(RegisterSync.class);

  private final SyncRun run;
  private final CowTable base;
  private final LoadedTable source;
  private final Pins pins;
  private final Pins.Run tags;
  private final Publisher publisher;
  private final String ledgerFile;

  public RegisterSync(SyncRun run) {
    this.run = run;
    this.base = run.base();
    this.source = run.source();
    this.pins = new Pins(run.catalog(), source, base.name());
    this.tags = pins.newRun(base.headId());
    this.publisher = new Publisher(run.catalog(), base);
    this.ledgerFile = base.metadataFile("tarn-ledger-" + UUID.randomUUID() + ".json.gz");
  }

  @Override
  public @Nullable SyncMarker markerIfUpToDate() {
    SyncMarker marker = SyncMarker.of(base.metadata().currentSnapshot());
    return marker != null && base.showsSource(marker) && pins.areSettled(marker, base.metadata())
        ? marker
        : null;
  }

  @Override
  public Work plan() {
    RewritePlan plan = RewritePlan.of(run);
    return work(plan, plan.inputs().stream().map(FileScanTask::file).toList(), false, null);
  }

  @Override
  public Published sync() {
    try {
      pin();
      RewritePlan plan = RewritePlan.of(run);
      List<List<DataFile>> outputs = new Rewriter(run.staged(), source.view(), plan).rewrite();
      run.progress().accept(SyncStep.REWRITTEN);
      Housed housed = house(plan, flatten(outputs));
      return publish(plan, outputs, housed);
    } catch (Exception e) {
      // Spark throws checked exceptions that it does not declare.
      if (!publisher.mayHaveCommitted()) {
        giveUp();
      }
      throw e;
    }
  }

  private void pin() {
    Snapshot head = source.head();
    if (head != null) {
      pins.pin(tags.onSource(), head.snapshotId());
    }
    run.progress().accept(SyncStep.PINNED);
  }

  /** Returns null if no file is replaced: the pinned snapshot then lists every CoW file. */
  private @Nullable Housed house(RewritePlan plan, List<DataFile> written) {
    List<DataFile> replaced = plan.replacedFiles();
    Housed housed = null;
    try {
      Storage.requirePresent(written, source.io());
      if (!replaced.isEmpty() && run.options().compactSource()) {
        housed = tryOnMain(replaced, written);
      }
      if (!replaced.isEmpty() && housed == null) {
        housed =
            new Housing(run.catalog(), source, tags, replaced, false)
                .house(concat(plan.reusedFiles(), written));
      }
    } catch (RuntimeException e) {
      if (e instanceof CleanableFailure || e instanceof TableFailure) {
        Storage.delete(written.stream().map(DataFile::location).toList(), source.io());
      }
      throw e;
    }
    run.progress().accept(SyncStep.HOUSED);
    return housed;
  }

  private @Nullable Housed tryOnMain(List<DataFile> replaced, List<DataFile> written) {
    try {
      return new Housing(run.catalog(), source, tags, replaced, true).house(written);
    } catch (ValidationException | CommitFailedException e) {
      LOG.info("Cannot compact {}: {}", source.name(), e.getMessage());
      return null;
    }
  }

  private Published publish(
      RewritePlan plan, List<List<DataFile>> outputs, @Nullable Housed housed) {
    List<DataFile> written = flatten(outputs);
    List<DataFile> copies = concat(plan.reusedFiles(), written);
    boolean compacted = housed != null && housed.onMain();
    Snapshot head = source.head();
    Long shownId = head == null ? null : head.snapshotId();
    List<DataFile> files = concat(plan.cleanFiles(), copies);
    TableView origin = source.view();
    if (housed != null && compacted && housed.standsForSource()) {
      // The next sync finds this snapshot current, so the CoW table must show its row ids.
      shownId = housed.snapshotId();
      origin = new TableView(source.name(), housed.source(), source.io(), origin.locations());
      files = origin.files().values().stream().map(FileScanTask::file).toList();
    }
    base.requireOutside(files.stream().map(DataFile::location));
    Ledger ledger = compacted ? Ledger.EMPTY : plan.ledger(outputs);
    if (!ledger.files().isEmpty()) {
      ledger.write(ledgerFile, base.io());
    }
    SyncMarker marker =
        new SyncMarker(
            source.uuid(),
            shownId,
            source.metadata().lastColumnId(),
            heldTags(housed),
            ledger.files().isEmpty() ? null : ledgerFile,
            compacted ? 0 : Work.bytesOf(copies),
            "");
    long snapshotId = publisher.publish(files, origin.metadata(), marker);
    String note =
        housed != null && !compacted && run.options().compactSource()
            ? "The source was not compacted, because a writer changed it during the sync."
            : null;
    return new Published(snapshotId, marker, work(plan, written, compacted, note));
  }

  private List<String> heldTags(@Nullable Housed housed) {
    List<String> held = new ArrayList<>();
    if (source.head() != null && (housed == null || !housed.standsForSource())) {
      held.add(tags.onSource());
    }
    if (housed != null) {
      held.add(tags.onRewrite());
    }
    return held;
  }

  /** A sync that fails every time must not pile up pins. */
  private void giveUp() {
    try {
      pins.release(List.of(tags.onSource(), tags.onRewrite()));
      if (base.io().newInputFile(ledgerFile).exists()) {
        base.io().deleteFile(ledgerFile);
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot clean up after the failed sync of {}: {}", source.name(), e.toString());
    }
  }

  private static Work work(
      RewritePlan plan, List<DataFile> written, boolean compacted, @Nullable String note) {
    return new Work(
        (long) plan.cleanFiles().size() + plan.reusedFiles().size(),
        plan.inputs().size(),
        Work.bytesOf(written),
        Work.deleteFilesOf(plan.inputs()),
        compacted,
        null,
        null,
        note);
  }

  private static List<DataFile> flatten(List<List<DataFile>> groups) {
    return groups.stream().flatMap(List::stream).toList();
  }

  private static List<DataFile> concat(List<DataFile> first, List<DataFile> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
