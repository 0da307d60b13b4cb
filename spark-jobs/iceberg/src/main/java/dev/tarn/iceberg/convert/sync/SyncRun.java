package dev.tarn.iceberg.convert.sync;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.iceberg.convert.cow.CowFiles;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.deletes.Resolution;
import dev.tarn.iceberg.rewrite.FilePlanner;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What one attempt at a sync works with.
 *
 * @param catalog the CoW table's, which is also the source's unless the method is MIRROR
 * @param notes sentences for the result's message
 */
public record SyncRun(
    LakeCatalog catalog,
    FileWorkers workers,
    RunWriter writer,
    CowTable base,
    CowFiles listed,
    SyncOptions options,
    List<String> notes) {

  public static SyncRun of(
      LakeCatalog catalog, FileWorkers workers, CowTable base, SyncOptions options) {
    List<String> notes = new ArrayList<>();
    if (options.pair().dropsHistory() && !base.deletes().rewrites()) {
      notes.add("Deleted rows stay in its data files. Run tarn erase to remove them.");
    }
    SyncMarker last = base.lastMarker();
    if (last != null && base.isSourceRecreated()) {
      notes.add(
          "%s is another table than at the last sync: its uuid was %s, and is %s."
              .formatted(base.source().name(), last.sourceUuid(), base.source().uuid()));
    }
    if (base.table().head() != null && base.mustDropHistory()) {
      notes.add("Its partition fields clash with the source's, so it keeps no earlier snapshot.");
    }
    if (base.isBecomingMirror()) {
      notes.add(
          "As a mirror it keeps its pins and gc.enabled=false until no kept snapshot lists a file of the source.");
    }
    notes.addAll(new ColumnNotes(base).sentences());
    CowFiles listed = new CowFiles(base);

    return new SyncRun(
        catalog, workers, new RunWriter(workers, base, listed), base, listed, options, notes);
  }

  public LoadedTable source() {
    return base.source();
  }

  public FilePlanner planner(Resolution source) {
    return new FilePlanner(source, base.deletes()).projecting(new MissingDefaults(this)::among);
  }

  /**
   * Returns a planner that reuses the last sync's copies and delete files.
   *
   * @param lost gives the ids of those of the last sync's files that may not be listed again
   */
  public FilePlanner plannerReusing(Resolution source, Function<List<Listed>, Set<String>> lost) {
    FilePlanner planner = planner(source);
    if (!source.earlier().wasRead()) {
      return planner;
    }
    List<Listed> last = new ArrayList<>(listed.of(requireNonNull(base.lastPublished())));
    Set<String> incomplete = new MissingDefaults(this).inLastSync();
    last.removeIf(file -> incomplete.contains(file.location()));
    Set<String> unusable = lost.apply(last);
    return planner.reusing(
        last,
        file ->
            base.owns(file.location()) && (unusable.isEmpty() || !unusable.contains(file.id())));
  }
}
