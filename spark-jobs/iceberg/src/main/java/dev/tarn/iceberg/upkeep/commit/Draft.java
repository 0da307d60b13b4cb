package dev.tarn.iceberg.upkeep.commit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.rewrite.FileWriters;
import dev.tarn.iceberg.rewrite.RewritePlan;
import dev.tarn.iceberg.rewrite.RowSelection;
import dev.tarn.iceberg.rewrite.WrittenFiles;
import dev.tarn.iceberg.rewrite.check.DeleteFileCheck;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.DeletionVectors;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.Snapshots;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;

/**
 * The delete files, manifests and snapshots of one {@link Change}. It serves every attempt at the
 * commit, so that a later attempt is quick enough to get in between a stream's commits.
 *
 * <p>Rewrites make a {@code replace} snapshot. New position deletes and vectors make a {@code
 * delete} snapshot, because other compactors look for conflicts only in those and in overwrites.
 * One that missed them would bring back the rows of an equality delete that is gone.
 */
final class Draft {

  private final Change change;
  private final LoadedTable table;
  private final FileWorkers workers;
  private final FileWriters writers;
  private final UncommittedTable uncommitted;
  private final List<Step> steps = new ArrayList<>();
  private long bytes;

  /** One snapshot: how it is built, its operation, and how many delete files it removes. */
  private record Step(SnapshotUpdate<?> update, String operation, int removedDeletes) {}

  Draft(Change change, LoadedTable table, FileWorkers workers, String prefix) {
    this.change = change;
    this.table = table;
    this.workers = workers;
    this.writers = new FileWriters(workers, table.view(), prefix);
    this.uncommitted = new UncommittedTable(table, prefix);
  }

  /** Iceberg's operations keep the specs that they began with. */
  boolean serves(Change other, LoadedTable latest) {
    return change.identity().equals(other.identity())
        && table.metadata().currentSchemaId() == latest.metadata().currentSchemaId()
        && table.metadata().specsById().keySet().equals(latest.metadata().specsById().keySet());
  }

  /** Writes and checks the delete files. The data files get the sequence number that was read. */
  void write(long sequenceRead, Map<String, ListedFile> files) {
    List<ListedDelete> added = writeDeletes(files);
    List<ListedDelete> removed = change.cleanup().removed();
    if (change.marks().isEmpty()) {
      steps.add(replace(sequenceRead, removed, added));
      return;
    }
    Set<String> replaced = Change.idsOf(change.replaced());
    Map<Boolean, List<ListedDelete>> ofReplaced =
        removed.stream()
            .collect(
                Collectors.partitioningBy(
                    delete -> delete.isVector() && replaced.contains(delete.dataFile())));
    if (!replaced.isEmpty()) {
      steps.add(replace(sequenceRead, requireNonNull(ofReplaced.get(true)), List.of()));
    }
    List<ListedDelete> others = requireNonNull(ofReplaced.get(false));
    steps.add(step(delta(others, added), DataOperations.DELETE, others));
  }

  /** Builds the snapshots on the table's current one, oldest first. */
  List<Snapshot> snapshotsOn(LoadedTable latest) {
    List<Snapshot> snapshots = new ArrayList<>();
    for (Step step : steps) {
      LoadedTable base = latest.with(onMain(latest, snapshots).build());
      Snapshot snapshot = uncommitted.build(step.update(), base);
      long removed = Snapshots.summaryValue(snapshot, SnapshotSummary.REMOVED_DELETE_FILES_PROP);
      if (removed != step.removedDeletes()) {
        throw ErrorCode.VERIFY_FAILED.because(
            "%d delete files were to be dropped, and the new snapshot drops %d. It was not committed."
                .formatted(step.removedDeletes(), removed));
      }
      snapshots.add(withOperation(snapshot, step.operation()));
    }
    return snapshots;
  }

  static TableMetadata.Builder onMain(LoadedTable table, List<Snapshot> snapshots) {
    TableMetadata.Builder builder = TableMetadata.buildFrom(table.metadata());
    snapshots.forEach(snapshot -> builder.setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH));
    return builder;
  }

  /** The size of the new delete files. */
  long bytes() {
    return bytes;
  }

  /** Deletes what it wrote. Call this only if no commit of it can have landed. */
  void discard() {
    TableFiles.delete(writers.written(), table.io());
    TableFiles.delete(uncommitted.written(), table.io());
  }

  private List<ListedDelete> writeDeletes(Map<String, ListedFile> files) {
    List<RowSelection> wanted = new ArrayList<>(change.marks());
    wanted.addAll(
        TableFiles.mapInParallel(
            change.cleanup().moved(),
            vector ->
                RowSelection.ofSource(
                    requireNonNull(files.get(vector.dataFile())),
                    DeletionVectors.read(table.io(), vector.entry()))));
    Deletes kind = DeletePolicy.takesPositions(table) ? Deletes.POSITIONS : Deletes.VECTORS;
    WrittenFiles written = writers.write(RewritePlan.ofDeletes(wanted), kind, table.view());
    DeleteFileCheck.require(workers, written);
    bytes = written.bytes();
    return written.deletes();
  }

  private Step replace(long sequenceRead, List<ListedDelete> removed, List<ListedDelete> added) {
    if (Listed.rowsOf(change.added()) > Listed.rowsOf(change.replaced())) {
      // The manifests undercount the replaced rows, and Iceberg refuses a rewrite that adds rows.
      RowDelta delta = delta(removed, added);
      change.replaced().forEach(file -> delta.removeRows(file.entry()));
      change.added().forEach(file -> delta.addRows(file.entry()));
      return step(delta, DataOperations.REPLACE, removed);
    }
    // Equality deletes that were committed meanwhile must apply to the new files too.
    RewriteFiles rewrite = uncommitted.asTable().newRewrite().dataSequenceNumber(sequenceRead);
    change.replaced().forEach(file -> rewrite.deleteFile(file.entry()));
    change.added().forEach(file -> rewrite.addFile(file.entry()));
    removed.forEach(delete -> rewrite.deleteFile(delete.entry()));
    added.forEach(delete -> rewrite.addFile(delete.entry()));
    return step(rewrite, DataOperations.REPLACE, removed);
  }

  private RowDelta delta(List<ListedDelete> removed, List<ListedDelete> added) {
    RowDelta delta = uncommitted.asTable().newRowDelta().validateDeletedFiles();
    removed.forEach(delete -> delta.removeDeletes(delete.entry()));
    added.forEach(delete -> delta.addDeletes(delete.entry()));
    return delta;
  }

  private static Step step(SnapshotUpdate<?> update, String operation, List<ListedDelete> removed) {
    update.set(SourceTables.UPKEEP_MARK, "true");
    return new Step(update, operation, Change.idsOf(removed).size());
  }

  private static Snapshot withOperation(Snapshot snapshot, String operation) {
    if (operation.equals(snapshot.operation())) {
      return snapshot;
    }
    try {
      ObjectNode json = (ObjectNode) new ObjectMapper().readTree(SnapshotParser.toJson(snapshot));
      ((ObjectNode) json.get("summary")).put("operation", operation);
      return SnapshotParser.fromJson(json.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
