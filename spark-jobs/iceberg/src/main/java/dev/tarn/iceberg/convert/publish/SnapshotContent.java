package dev.tarn.iceberg.convert.publish;

import dev.tarn.iceberg.convert.cow.HeldPins;
import dev.tarn.iceberg.deletes.Ledger;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.rewrite.GroupOutput;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What the CoW table's next snapshot will hold.
 *
 * @param deletes at most one per data file
 * @param source the source's metadata, whose sequence numbers and row ids the files use
 * @param sourceSnapshotId the source snapshot that has the same rows
 * @param sourceCompacted whether this run committed its new files to the source
 */
public record SnapshotContent(
    List<ListedFile> files,
    List<ListedDelete> deletes,
    TableMetadata source,
    @Nullable Long sourceSnapshotId,
    Ledger ledger,
    HeldPins pins,
    boolean sourceCompacted) {
  /** Combines the files that the plan keeps with those that were written for it. */
  public static SnapshotContent of(
      LoadedTable source, Resolution resolved, RewritePlan plan, WrittenFiles written) {
    List<GroupOutput> outputs = written.outputs();
    // CDC's files are copies of no source file, so the ledger leaves them out.
    Stream<Ledger.Rewrite> copies =
        outputs.stream().map(GroupOutput::toRewrite).filter(copy -> !copy.inputs().isEmpty());
    return new SnapshotContent(
        Stream.concat(plan.kept().stream(), GroupOutput.filesOf(outputs).stream()).toList(),
        Stream.concat(plan.deletes().kept().stream(), written.deletes().stream()).toList(),
        source.metadata(),
        source.headId(),
        resolved.ledger(Stream.concat(plan.reused().stream(), copies).toList()),
        HeldPins.of(),
        false);
  }

  public SnapshotContent withFiles(List<ListedFile> other) {
    return new SnapshotContent(
        other, deletes, source, sourceSnapshotId, ledger, pins, sourceCompacted);
  }

  /** For a snapshot whose files were not compared with the table's present sort order. */
  SnapshotContent unsorted() {
    return withFiles(
        files.stream()
            .map(file -> new ListedFile(file.entry(), file.spec(), file.sequence(), false))
            .toList());
  }

  public SnapshotContent with(Ledger other) {
    return new SnapshotContent(
        files, deletes, source, sourceSnapshotId, other, pins, sourceCompacted);
  }

  public SnapshotContent with(HeldPins other) {
    return new SnapshotContent(
        files, deletes, source, sourceSnapshotId, ledger, other, sourceCompacted);
  }

  /** Records that the source was compacted, and which of its snapshots has the same rows now. */
  public SnapshotContent afterCompaction(TableMetadata table, @Nullable Long snapshotId) {
    return new SnapshotContent(files, deletes, table, snapshotId, ledger, pins, true);
  }

  public List<Listed> all() {
    List<Listed> all = new ArrayList<>(files);
    all.addAll(deletes);
    return all;
  }
}
