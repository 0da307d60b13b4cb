package dev.tarn.iceberg.convert.trim;

import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.table.catalog.CommitOutcome;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.MissingFiles;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops a CoW table, and deletes the files that are its own. */
public final class TableRemoval {
  private static final Logger LOG = LoggerFactory.getLogger(TableRemoval.class);

  private TableRemoval() {}

  /** Returns false if the storage kept files that it was asked to delete. */
  public static boolean drop(LakeCatalog catalog, LoadedTable cow, Ownership ownership) {
    TableMetadata metadata = cow.metadata();
    RunFiles run = RunFiles.of(cow);
    if (!ownership.mayDeleteFiles(metadata)) {
      // Otherwise a later drop would delete its files as leftovers.
      RunFiles.write(run.tableNote(false), cow.io());
      TableFiles.delete(List.of(run.tableNote(true)), cow.io());
      catalog.commits().drop(cow, false).requireLanded();
      return true;
    }
    // A Hadoop catalog deletes the table's folder, so its manifests are read first.
    List<String> files = new ArrayList<>();
    boolean listsOnlyItsOwn = false;
    try {
      files.addAll(History.filesOf(metadata, metadata.snapshots(), List.of(), cow.io()));
      listsOnlyItsOwn =
          !ownership.sharesFiles() && History.ownOnly(files, metadata).size() == files.size();
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
      LOG.warn(
          "{} is damaged, so some of its files may stay in {}", cow.name(), metadata.location(), e);
    }
    metadata.previousFiles().forEach(previous -> files.add(previous.file()));
    files.add(metadata.metadataFileLocation());

    // If this drop cannot tell whether it landed, the next one finds the files by this note.
    if (!cow.io().newInputFile(run.tableNote(true)).exists()) {
      RunFiles.write(run.tableNote(true), cow.io());
    }
    CommitOutcome outcome = catalog.commits().drop(cow, false);
    // S3 Tables drops only with a purge.
    if (outcome.didNotLand() && listsOnlyItsOwn && outcome.wasRejected()) {
      outcome = catalog.commits().drop(cow, true);
    }

    outcome.requireLanded();
    boolean deleted = TableFiles.delete(History.ownOnly(files, metadata), cow.io());
    return new Sweep(new TableFolder(cow, run)).afterDrop(Set.of(run.table())) && deleted;
  }
}
