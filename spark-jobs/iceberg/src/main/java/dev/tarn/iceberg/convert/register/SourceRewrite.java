package dev.tarn.iceberg.convert.register;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.iceberg.table.catalog.CommitOutcome;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Commits a tagged snapshot to the source that replaces some data files and drops all delete files.
 * That is a compaction.
 *
 * <p>Iceberg builds the snapshot but does not commit it, because after a failure it would delete
 * files without knowing whether the commit had landed.
 */
final class SourceRewrite {
  private final LakeCatalog catalog;
  private final LoadedTable source;
  private final Snapshot read;
  private final Pins.Run tags;
  private final List<DataFile> replaced;
  private final List<DeleteFile> deletes = new ArrayList<>();
  private boolean mayHaveLanded;

  /** A committed snapshot, and the source's metadata with it. */
  record Landed(Snapshot snapshot, TableMetadata source) {}

  /** The files to replace are those of the source that the CoW table does not list. */
  SourceRewrite(LakeCatalog catalog, LoadedTable source, Pins.Run tags, List<ListedFile> cowFiles) {
    this.catalog = catalog;
    this.source = source;
    this.read = requireNonNull(source.head());
    this.tags = tags;
    Set<String> shared = Set.copyOf(Listed.locationsOf(cowFiles));
    // Uses Iceberg's own specs, because Iceberg matches entries by the partition values it reads.
    Map<Integer, PartitionSpec> specs = source.metadata().specsById();
    this.replaced =
        read.dataManifests(source.io()).stream()
            .flatMap(manifest -> TableFiles.dataFiles(manifest, source.io(), specs).stream())
            .filter(file -> !shared.contains(file.location()))
            .toList();
    read.deleteManifests(source.io())
        .forEach(manifest -> deletes.addAll(TableFiles.deleteFiles(manifest, source.io(), specs)));
  }

  /** Whether a compaction has exactly the rows of the snapshot that was read. */
  boolean hasRowsOfSnapshotRead(Snapshot compaction) {
    return Objects.equals(compaction.parentId(), read.snapshotId());
  }

  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /**
   * Commits the new files to the main branch.
   *
   * @throws ValidationException if a writer's commit makes that unsafe
   */
  Landed compact(List<DataFile> added) {
    return whilePinned(
        latest -> {
          Snapshot snapshot = compaction(latest, added);
          TableMetadata.Builder builder =
              TableMetadata.buildFrom(latest.metadata())
                  .setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH)
                  .setRef(tags.onRewrite(), SourceTags.tagOn(snapshot.snapshotId()));
          return commit(
              latest,
              hasRowsOfSnapshotRead(snapshot) ? builder.removeRef(tags.onSource()) : builder,
              snapshot);
        });
  }

  /** Retries a commit on the latest source, unless another run has released this one's pin. */
  private Landed whilePinned(Function<LoadedTable, Landed> attempt) {
    return catalog
        .commits()
        .retrying(
            catalog.reload(source),
            latest -> {
              if (latest.metadata().ref(tags.onSource()) == null) {
                throw ErrorCode.CONFLICT.because("another sync overtook this one.");
              }
              return attempt.apply(latest);
            });
  }

  /** Iceberg checks for new position deletes, but not for a rollback or a format upgrade. */
  private Snapshot compaction(LoadedTable latest, List<DataFile> added) {
    Long headId = latest.headId();
    boolean unmoved = Objects.equals(headId, read.snapshotId());
    ValidationException.check(
        unmoved
            || (headId != null
                && SnapshotUtil.isAncestorOf(headId, read.snapshotId(), latest.metadata()::snapshot)
                && latest.metadata().formatVersion() == source.metadata().formatVersion()),
        "The source has moved on");
    if (rowsOf(added) <= rowsOf(replaced)) {
      return UncommittedTable.build(latest, table -> rewrite(table, added));
    }
    // The manifests undercount the replaced rows, and Iceberg refuses a rewrite that adds rows. A
    // row delta works only if nothing was committed since: it takes a new sequence number, so
    // equality deletes committed meanwhile would miss its files.
    ValidationException.check(unmoved, "The source has moved on");
    Snapshot delta =
        UncommittedTable.build(
            latest,
            table -> {
              RowDelta change = table.newRowDelta().validateFromSnapshot(read.snapshotId());
              replaced.forEach(change::removeRows);
              deletes.forEach(change::removeDeletes);
              added.forEach(change::addRows);
              return change;
            });
    return asReplace(delta);
  }

  private RewriteFiles rewrite(Table table, List<DataFile> added) {
    // Equality deletes that were committed meanwhile must apply to the new files too.
    RewriteFiles rewrite =
        table
            .newRewrite()
            .validateFromSnapshot(read.snapshotId())
            .dataSequenceNumber(read.sequenceNumber());
    replaced.forEach(rewrite::deleteFile);
    deletes.forEach(rewrite::deleteFile);
    added.forEach(rewrite::addFile);
    return rewrite;
  }

  /**
   * Marks the snapshot as a replace: no row changes, and streaming readers stop at an overwrite.
   */
  private static Snapshot asReplace(Snapshot snapshot) {
    try {
      ObjectNode json = (ObjectNode) new ObjectMapper().readTree(SnapshotParser.toJson(snapshot));
      ((ObjectNode) json.get("summary")).put("operation", DataOperations.REPLACE);
      return SnapshotParser.fromJson(json.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Landed commit(LoadedTable latest, TableMetadata.Builder change, Snapshot snapshot) {
    TableMetadata updated = change.build();
    mayHaveLanded = true;
    CommitOutcome outcome = catalog.commits().addSnapshot(latest, updated, snapshot);
    if (outcome.didNotLand()) {
      mayHaveLanded = false;
      TableFiles.delete(TableFiles.ownMetadata(snapshot, latest.io()), latest.io());
    }
    outcome.requireLanded();
    return new Landed(snapshot, updated);
  }

  private static long rowsOf(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }
}
