package dev.tarn.iceberg.register;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.catalog.LoadedTable;
import dev.tarn.iceberg.check.RowBalance;
import dev.tarn.iceberg.cow.CowTable;
import dev.tarn.iceberg.cow.SyncMarker;
import dev.tarn.iceberg.cow.SyncMarker.Pinning;
import dev.tarn.iceberg.errors.ErrorCode;
import dev.tarn.iceberg.errors.TableFailure;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.Storage;
import dev.tarn.iceberg.publish.Content;
import dev.tarn.iceberg.register.SourceRewrite.Landed;
import dev.tarn.iceberg.resolve.Ledger;
import dev.tarn.iceberg.resolve.Resolution;
import dev.tarn.iceberg.resolve.SourceFile;
import dev.tarn.iceberg.sync.SyncMethod;
import dev.tarn.iceberg.sync.SyncRun;
import dev.tarn.iceberg.write.FilePlanner;
import dev.tarn.iceberg.write.Group;
import dev.tarn.iceberg.write.Output;
import dev.tarn.iceberg.write.Piece;
import dev.tarn.iceberg.write.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The REGISTER method: the CoW table lists the source's clean files and its own copies of the
 * others.
 */
public final class RegisterSync implements SyncMethod {
  private static final Logger LOG = LoggerFactory.getLogger(RegisterSync.class);

  private final SyncRun run;
  private final CowTable base;
  private final LoadedTable source;
  private final Pins pins;
  private final Pins.Run tags;
  private LoadedTable tagged;
  private boolean onlyRepins;
  private boolean compacted;

  public RegisterSync(SyncRun run) {
    this.run = run;
    this.base = run.base();
    this.source = run.source();
    this.pins = new Pins(run.catalog(), source, base.name());
    this.tags = pins.newRun(base.headId());
    this.tagged = source;
  }

  @Override
  public Upkeep upkeep(SyncMarker marker) {
    if (!isIntact() || !pins.areSettled(marker, base.metadata())) {
      return Upkeep.SYNC;
    }
    onlyRepins = erases() && marker.pins().unerased();
    return onlyRepins ? Upkeep.REPUBLISH : Upkeep.NONE;
  }

  @Override
  public void requireWorkable() {
    SharedFiles.requireWorkable(base);
  }

  @Override
  public void pin() {
    Long head = source.headId();
    try {
      if (head != null) {
        pins.pin(tags.onSource(), head);
      }
    } catch (RuntimeException e) {
      TableFailure failure = TableFailure.of(e);
      throw failure.code() == ErrorCode.UNSUPPORTED_CATALOG
              || failure.code() == ErrorCode.ACCESS_DENIED
          ? failure
              .code()
              .because(
                  "REGISTER must tag it. %s The answer was: %s"
                      .formatted(SharedFiles.USE_MIRROR, failure.getMessage()),
                  e)
          : e;
    }
  }

  @Override
  public Plan plan(Resolution resolved) {
    FilePlanner planner = new FilePlanner(base, resolved);
    // A file that is committed to the source must lie in its folder, so no copy is reused for that.
    return (writesIntoSource() ? planner : planner.reusingCopies(!isIntact()))
        .sharingCleanFiles(run.options().mergeSmallFiles() && !onlyRepins);
  }

  @Override
  public boolean writesIntoSource() {
    return run.options().compactSource() && !onlyRepins;
  }

  @Override
  public Content secure(Content checked, Resolution resolved, List<Output> outputs) {
    Content content = checked;
    List<String> held =
        new ArrayList<>(source.head() == null ? List.of() : List.of(tags.onSource()));
    if (writesIntoSource() && !outputs.isEmpty()) {
      SourceRewrite rewrite = rewriteWithout(content);
      Landed compaction = compact(rewrite, Output.filesOf(outputs));
      if (compaction == null) {
        content = withFilesMoved(content, resolved, outputs);
      } else if (rewrite.standsForSource(compaction.snapshot())) {
        return showing(compaction, content, resolved);
      } else {
        held.add(tags.onRewrite());
      }
    }

    Set<String> lossy =
        resolved.files().values().stream()
            .filter(resolved::hasLostRows)
            .map(SourceFile::location)
            .collect(Collectors.toSet());
    Set<String> erasing = erasing(lossy, resolved.earlier());
    if (!erasing.isEmpty()) {
      rewriteWithout(content).pinSharedFiles();
      held.set(0, tags.onShared());
    }
    Ledger ledger = compacted ? resolved.ledger(List.of()) : content.ledger();
    return content.with(
        ledger.withErasing(erasing),
        new Pinning(held, !erasing.equals(lossy), !erasing.isEmpty()),
        "");
  }

  @Override
  public boolean hasCompactedSource() {
    return compacted;
  }

  @Override
  public void giveUp() {
    pins.release(
        run.catalog().reload(source), List.of(tags.onSource(), tags.onRewrite(), tags.onShared()));
  }

  // A drop of the CoW table frees the pins of a first sync that is still under way.
  @Override
  public void requireSecured(SyncMarker published) {
    tagged = run.catalog().reload(source);
    if (!Pins.areAllIn(tagged.metadata(), published)) {
      throw ErrorCode.CONFLICT.because("its pins were removed during the sync.");
    }
  }

  @Override
  public boolean hasLeftovers() {
    return pins.anyUnusedBy(base.metadata());
  }

  @Override
  public void release(LoadedTable beforeTrim) {
    tagged = pins.releaseUnused(tagged, beforeTrim);
  }

  @Override
  public @Nullable Instant oldestPinAt() {
    return pins.oldestIn(tagged);
  }

  private boolean erases() {
    return run.options().retain().isZero() && !run.options().dryRun();
  }

  /** Whether nobody wrote to the CoW table or freed its pins since the last sync. */
  private boolean isIntact() {
    SyncMarker marker = SyncMarker.of(base.table().head());
    return marker != null && Pins.areAllIn(source.metadata(), marker);
  }

  /**
   * The files with lost rows that no tag may hold, because somebody waits for those rows to leave
   * the disk.
   */
  private Set<String> erasing(Set<String> lossy, Ledger earlier) {
    SyncMarker last = base.lastMarker();
    boolean listIsLost = last != null && last.pins().erasing() && earlier.erasing().isEmpty();
    return erases() || listIsLost
        ? lossy
        : lossy.stream().filter(earlier.erasing()::contains).collect(Collectors.toSet());
  }

  private SourceRewrite rewriteWithout(Content content) {
    Set<String> shared = Set.copyOf(ListedFile.locationsOf(content.files()));
    return new SourceRewrite(run.catalog(), source, tags, location -> !shared.contains(location));
  }

  /** Returns null if a writer got in the way. */
  private @Nullable Landed compact(SourceRewrite rewrite, List<ListedFile> written) {
    base.requireOutside(ListedFile.locationsOf(written));
    Storage.requirePresent(ListedFile.locationsOf(written), source.io());
    try {
      Landed landed = rewrite.compact(written.stream().map(ListedFile::entry).toList());
      compacted = true;
      return landed;
    } catch (ValidationException | CommitFailedException e) {
      LOG.info("Cannot compact {}: {}", source.name(), e.getMessage());
      run.notes().add("The source was not compacted, because a writer changed it during the sync.");
      return null;
    } finally {
      if (rewrite.mayHaveLanded()) {
        run.writers().handOver();
      }
    }
  }

  /** The source does not list the new files, so its orphan removal would take them. */
  private Content withFilesMoved(Content content, Resolution resolved, List<Output> outputs) {
    List<ListedFile> written = Output.filesOf(outputs);
    List<Output> copies =
        run.writers()
            .write(
                written.stream()
                    .map(
                        file ->
                            new Group(List.of(new Piece(file, new RoaringBitmap(), false)), true))
                    .toList(),
                false);
    RowBalance.require(run.workers(), base.draft(), copies);
    Storage.delete(ListedFile.locationsOf(written), source.io());

    Iterator<ListedFile> moved = Output.filesOf(copies).iterator();
    Map<String, ListedFile> files = new LinkedHashMap<>();
    content.files().forEach(file -> files.put(file.location(), file));
    written.forEach(file -> files.put(file.location(), moved.next()));
    List<Ledger.Rewrite> rewrites =
        outputs.stream()
            .map(
                output ->
                    new Output(
                            output.group(),
                            output.files().stream()
                                .map(file -> requireNonNull(files.get(file.location())))
                                .toList(),
                            output.tallies())
                        .toRewrite())
            .toList();
    return new Content(
        List.copyOf(files.values()),
        content.source(),
        content.sourceSnapshotId(),
        resolved.ledger(rewrites),
        Pinning.NONE,
        "");
  }

  /** The next sync finds the compaction current, so the CoW table must show its row ids. */
  private Content showing(Landed compaction, Content content, Resolution resolved) {
    Map<String, ListedFile> committed = new HashMap<>();
    source
        .with(compaction.source())
        .view()
        .dataFiles(compaction.snapshot())
        .forEach(file -> committed.put(file.location(), file));
    List<ListedFile> files = new ArrayList<>();
    for (ListedFile file : content.files()) {
      ListedFile listed = requireNonNull(committed.get(file.location()));
      files.add(file.withLineage(listed.entry().firstRowId(), listed.sequence()));
    }
    return new Content(
        files,
        compaction.source(),
        compaction.snapshot().snapshotId(),
        resolved.ledger(List.of()),
        new Pinning(List.of(tags.onRewrite()), false, false),
        "");
  }
}
