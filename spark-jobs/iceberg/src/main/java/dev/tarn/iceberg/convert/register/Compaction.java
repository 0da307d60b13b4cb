package dev.tarn.iceberg.convert.register;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.convert.cow.HeldPins;
import dev.tarn.iceberg.convert.publish.SnapshotContent;
import dev.tarn.iceberg.convert.sync.SyncRun;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.check.RowCountCheck;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.ManifestCache;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.upkeep.commit.SourceCommits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits a sync's new files, which lie in the source's folder, to the source's main branch. */
record Compaction(SyncRun run, Pins.Run tags, Resolution resolved)
    implements SourceCommits.Amendment {
  private static final Logger LOG = LoggerFactory.getLogger(Compaction.class);

  /**
   * Commits the compaction, and returns the content to publish. The snapshot that was read stays
   * pinned unless the compaction landed with exactly the same rows.
   */
  SnapshotContent commit(SnapshotContent checked, List<GroupOutput> outputs) {
    List<ListedFile> written = GroupOutput.filesOf(outputs);
    run.base().requireOutside(Listed.locationsOf(written));
    SourceCommits commits =
        new SourceCommits(
            run.catalog(), run.workers(), run.source(), resolved, new ManifestCache());
    LoadedTable compacted;
    try {
      compacted = commits.commitAll(outputs, this).table();
    } catch (SourceCommits.Overtaken | CommitFailedException e) {
      LOG.info("Cannot compact {}: {}", run.source().name(), e.getMessage());
      run.notes().add("The source was not compacted, because a writer changed it during the sync.");
      return withFilesMoved(checked, outputs);
    } finally {
      if (commits.mayHaveLanded()) {
        run.writer().handOver();
      }
    }
    return hasRowsOfSnapshotRead(requireNonNull(compacted.head()))
        ? withRowIdsOf(compacted, checked)
        : checked
            .afterCompaction(checked.source(), checked.sourceSnapshotId())
            .with(resolved.ledger(List.of()))
            .with(HeldPins.of(tags.onSource(), tags.onRewrite()));
  }

  @Override
  public void check(LoadedTable latest) {
    if (latest.metadata().ref(tags.onSource()) == null) {
      throw ErrorCode.CONFLICT.because("another sync overtook this one.");
    }
  }

  /** Pins the compaction in the commit that makes it. */
  @Override
  public void apply(TableMetadata.Builder metadata, Snapshot compaction) {
    metadata.setRef(tags.onRewrite(), SourceTags.tagOn(compaction.snapshotId()));
    if (hasRowsOfSnapshotRead(compaction)) {
      metadata.removeRef(tags.onSource());
    }
  }

  private boolean hasRowsOfSnapshotRead(Snapshot compaction) {
    return Objects.equals(compaction.parentId(), run.source().headId());
  }

  /** The next sync takes the compaction as already synced, so the CoW table needs its row ids. */
  private SnapshotContent withRowIdsOf(LoadedTable compacted, SnapshotContent checked) {
    Map<String, ListedFile> committed = new HashMap<>();
    compacted
        .view()
        .dataFiles(compacted.head())
        .forEach(file -> committed.put(file.location(), file));
    List<ListedFile> files = new ArrayList<>();
    for (ListedFile file : checked.files()) {
      ListedFile listed = requireNonNull(committed.get(file.location()));
      files.add(file.withLineage(listed.entry().firstRowId(), listed.sequence()));
    }
    return checked
        .withFiles(files)
        .afterCompaction(compacted.metadata(), requireNonNull(compacted.headId()))
        .with(resolved.ledger(List.of()))
        .with(HeldPins.of(tags.onRewrite()));
  }

  /** Moves the new files to the CoW table's folder, out of reach of the source's orphan removal. */
  private SnapshotContent withFilesMoved(SnapshotContent checked, List<GroupOutput> outputs) {
    List<ListedFile> written = GroupOutput.filesOf(outputs);
    List<GroupOutput> copies = run.writer().copyToCowTable(written);
    RowCountCheck.require(run.workers(), run.listed().draft(), copies);
    TableFiles.delete(Listed.locationsOf(written), run.source().io());

    Iterator<ListedFile> moved = GroupOutput.filesOf(copies).iterator();
    List<GroupOutput> movedOutputs =
        outputs.stream()
            .map(
                output ->
                    new GroupOutput(
                        output.group(),
                        output.files().stream().map(file -> moved.next()).toList(),
                        output.tallies()))
            .toList();
    Stream<ListedFile> shared =
        checked.files().stream().filter(file -> resolved.files().containsKey(file.location()));
    return checked
        .withFiles(Stream.concat(shared, GroupOutput.filesOf(movedOutputs).stream()).toList())
        .with(resolved.ledger(movedOutputs.stream().map(GroupOutput::toRewrite).toList()))
        .with(HeldPins.of(tags.onSource()));
  }
}
