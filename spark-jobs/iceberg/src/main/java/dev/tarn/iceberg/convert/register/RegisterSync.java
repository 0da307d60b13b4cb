package dev.tarn.iceberg.convert.register;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.CowVersion;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.sync.Pinning;
import dev.tarn.iceberg.convert.sync.SyncMethod;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.deletes.SourceFile;
import dev.tarn.iceberg.rewrite.FilePlanner;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.table.catalog.SourceChanges;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The REGISTER method: the CoW table lists the source's data files, and its own copies of those
 * that must be rewritten.
 */
public final class RegisterSync implements SyncMethod {
  private final SyncRun run;
  private final CowTable base;
  private final Pins pins;
  private final boolean upToDate;

  public RegisterSync(SyncRun run, SourcePins sourcePins, boolean upToDate) {
    this.run = run;
    this.base = run.base();
    this.pins = sourcePins.of(base.table());
    this.upToDate = upToDate;
  }

  @Override
  public boolean hasWork() {
    SharedFiles.requireWorkable(base, upToDate);
    if (compactsSource() && !base.source().isOnMain()) {
      throw ErrorCode.BAD_OPTIONS.because(
          "it is synced from the branch %s, and compactSource works only on main. Leave compactSource out."
              .formatted(base.source().ref()));
    }
    boolean hasWork =
        !upToDate || !isIntact() || !pins.areCurrent(requireNonNull(base.lastMarker()));
    if (hasWork && compactsSource()) {
      SourceChanges.requireTakesSnapshots(base.source().metadata());
    }
    if (base.named().dropsHistory() && !(hasWork && compactsSource())) {
      requireNoLostRows();
    }
    return hasWork;
  }

  @Override
  public RewritePlan plan(Resolution source) {
    // A file that is committed to the source must lie in its folder, so no copy is reused for that.
    FilePlanner planner =
        compactsSource() ? run.planner(source) : run.plannerReusing(source, this::missing);
    return planner.sharingFiles(base.options().mergeSmallFiles());
  }

  @Override
  public Pinning pinning() {
    return new TagPinning(run, pins, pins.newRun(CowVersion.of(base).headId()), compactsSource());
  }

  /** Scripts give retain 0s to erase rows, which the pin would silently prevent. */
  private void requireNoLostRows() {
    Resolution source =
        new Resolution(run.workers(), run.source().view(), run.source().head(), base.readLedger());
    if (source.files().values().stream().anyMatch(SourceFile::hasLostRows)) {
      throw ErrorCode.BAD_OPTIONS.because(
          "retain 0s does not erase, since the pin of a REGISTER pair would keep the deleted rows on disk. Run tarn erase to remove them, or give retainCount 0 to keep no history.");
    }
  }

  private boolean compactsSource() {
    return run.options().compactSource();
  }

  private Set<String> missing(List<Listed> published) {
    if (isIntact()) {
      return Set.of();
    }
    List<Listed> own = published.stream().filter(file -> base.owns(file.location())).toList();
    Set<String> gone = TableFiles.missing(Set.copyOf(Listed.locationsOf(own)), base.io());
    return own.stream()
        .filter(file -> gone.contains(file.location()))
        .map(Listed::id)
        .collect(Collectors.toSet());
  }

  /** Whether nobody has written to the CoW table or removed its pins since the last sync. */
  private boolean isIntact() {
    SyncMarker marker = SyncMarker.of(base.table().head());
    return marker != null && SourceTags.areAllIn(run.source().metadata(), marker);
  }
}
