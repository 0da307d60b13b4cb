package dev.tarn.iceberg.erase;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.register.LeftoverPins;
import dev.tarn.iceberg.convert.trim.DeadFirstSyncs;
import dev.tarn.iceberg.convert.trim.Sweep;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.erase.files.OldMetadata;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.upkeep.expiry.UnlistedFiles;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.util.LocationUtil;

/**
 * Deletes the files and pins of CoW tables that were dropped without Tarn, or never came to exist.
 */
record FormerCowTables(ErasureRun run, CowTables cowTables, Tally tally) {

  /**
   * The folders that tables of this name had, though the name holds no CoW table of the source now.
   */
  List<TableFolder> foldersOfMissing(TableName name) {
    LoadedTable source = run.baseline().source();
    if (cowTables.knownOf(source).contains(name)) {
      LakeCatalog catalog = run.catalogs().get(name.catalog());
      if (!run.dryRun() || catalog.stagesWithoutCreating()) {
        return TableFolder.defaultsOf(catalog, name);
      }
    }
    // Some catalogs create a table when asked where they would put it, so this is only a guess.
    LoadedTable standIn = new LoadedTable(name, source.operations(), source.metadata());
    String beside =
        OldMetadata.folderOf(LocationUtil.stripTrailingSlash(source.metadata().location()))
            + "/"
            + name.table();
    return new TableFolder(standIn, RunFiles.of(standIn).in(beside)).withLaterFolders();
  }

  /** Deletes what other tables of that name left in the folders, unless they still exist. */
  void deleteFiles(TableName name, List<TableFolder> folders) {
    for (TableFolder folder : folders) {
      if (!folder.wasRead()) {
        tally.unseen(
            "The folder %s, where an earlier CoW table may have left files. It cannot be listed."
                .formatted(folder.location()));
      }
      Set<String> gone = new HashSet<>(folder.predecessors());
      if (!gone.isEmpty() && !cowTables.search(name).ids().containsAll(gone)) {
        CowTables.Search search = cowTables.searchAgain(name);
        gone.removeAll(search.ids());
        if (!search.origins().containsKey(name)
            && !Collections.disjoint(gone, folder.beingCreated())) {
          throw ErrorCode.CONFLICT.because(
              "a first sync may be about to create %s. Erase again when it has ended. If no sync is running, first drop that table with onlyLeftovers."
                  .formatted(name));
        }
        if (!gone.isEmpty() && !search.sawAllTables()) {
          throw (search.hadFailure() ? ErrorCode.UNAVAILABLE : ErrorCode.ACCESS_DENIED)
              .because(
                  "an earlier table named %s left files, and may be among the tables that the catalog does not show. If it is gone, drop it with onlyLeftovers."
                      .formatted(name));
        }
      } else {
        gone.clear();
      }
      delete(gone, folder);
      deleteFirstSyncs(name, folder);
    }
  }

  /** Deletes the files of first syncs that never tried to create their table. */
  void deleteFirstSyncs(TableName name, TableFolder folder) {
    Set<String> tables = folder.neverCreated();
    TableFolder closed = tables.isEmpty() || run.dryRun() ? folder : DeadFirstSyncs.close(folder);
    if (closed == null) {
      throw ErrorCode.CONFLICT.because(
          "a first sync of %s could not be stopped. Erase again.".formatted(name));
    }
    delete(tables, closed);
  }

  private void delete(Set<String> tables, TableFolder folder) {
    if (!tables.isEmpty()) {
      Sweep sweep = new Sweep(folder);
      List<String> files = sweep.filesOf(tables);
      tally.deleted(run.dryRun() ? files.size() : UnlistedFiles.delete(files, folder.io()));
      if (!run.dryRun()) {
        sweep.afterDrop(tables);
      }
    }
  }

  /**
   * Returns those of the source's pins that no table of its catalog can need. They must have been
   * set before this call.
   */
  Set<String> ownerless(List<String> pins) {
    LoadedTable source = run.baseline().source();
    if (pins.isEmpty() || !cowTables.searchAgain(source.name()).sawAllTables()) {
      return Set.of();
    }
    LakeCatalog catalog = run.catalogOf(source);
    Set<String> ownerless = new HashSet<>(pins);
    for (TableName name : cowTables.candidatesOf(source)) {
      LoadedTable cow = name.catalog().equals(source.name().catalog()) ? catalog.find(name) : null;
      if (cow != null) {
        ownerless.removeIf(pin -> new LeftoverPins(catalog, source, name).isNeededBy(cow, pin));
      }
    }
    return ownerless;
  }

  /**
   * Stops the first syncs under a name that holds no CoW table of the source, and returns the ids
   * of the tables that they may create all the same.
   */
  Set<String> stopFirstSyncs(TableName name) {
    Set<String> tables = new HashSet<>();
    for (TableFolder folder : foldersOfMissing(name)) {
      if (!run.dryRun()) {
        DeadFirstSyncs.close(folder);
      }
      tables.addAll(folder.readAgain().beingCreated());
    }
    return tables;
  }
}
