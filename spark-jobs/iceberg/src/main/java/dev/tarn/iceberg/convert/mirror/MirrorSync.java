package dev.tarn.iceberg.convert.mirror;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.convert.sync.SyncMethod;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.rewrite.FilePlanner;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.table.columns.LeftOut;
import dev.tarn.iceberg.table.files.Listed;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;

/**
 * The MIRROR method: the CoW table lists a copy of each source file, and the source is only read.
 */
public record MirrorSync(SyncRun run, boolean upToDate) implements SyncMethod {
  @Override
  public boolean hasWork() {
    return !upToDate || run.base().columns().outdates(requireNonNull(run.base().lastPublished()));
  }

  @Override
  public RewritePlan plan(Resolution source) {
    LeftOut leftOut = run.base().columns().leftOut();
    // The run may read an earlier snapshot than the head, which was checked with the options.
    leftOut.requirePossible(run.source());
    FilePlanner planner = run.plannerReusing(source, this::noLongerListed);
    boolean merges = run.base().options().mergeSmallFiles();
    return (leftOut.isAny() ? planner.projecting(all -> all) : planner).copyingFiles(merges);
  }

  /**
   * Reuses only files that are still listed. Iceberg's expiry deletes a file that the owner's
   * compaction replaced, even if a later snapshot lists it again.
   */
  private Set<String> noLongerListed(List<Listed> published) {
    Snapshot head = requireNonNull(run.base().table().head());
    if (SyncMarker.of(head) != null) {
      return Set.of();
    }
    Set<String> listed = run.listed().of(head).stream().map(Listed::id).collect(Collectors.toSet());
    return published.stream()
        .map(Listed::id)
        .filter(id -> !listed.contains(id))
        .collect(Collectors.toSet());
  }
}
