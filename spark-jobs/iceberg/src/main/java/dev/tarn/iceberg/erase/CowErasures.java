package dev.tarn.iceberg.erase;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.erase.check.HistoryCheck;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.TableScopes;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The erasures of one source's CoW tables, as far as those have been found. */
final class CowErasures {
  private final ErasureRun run;
  private final CowTables cowTables;
  private final FormerCowTables formerCows;

  /** By uuid, since a catalog may take several spellings of one name. */
  private final Map<String, CowErasure> cows = new LinkedHashMap<>();

  private final Set<TableName> withoutCow = new LinkedHashSet<>();
  private @Nullable TableFailure doubt;

  CowErasures(ErasureRun run, CowTables cowTables, Tally ofSource) {
    this.run = run;
    this.cowTables = cowTables;
    this.formerCows = new FormerCowTables(run, cowTables, ofSource);
  }

  Collection<CowErasure> all() {
    return cows.values();
  }

  /** Why a CoW table may have been missed, or null. */
  @Nullable TableFailure doubt() {
    return doubt;
  }

  /** Returns whether it found any that it did not know. */
  boolean findMore() {
    LoadedTable source = run.baseline().source();
    if (cowTables.search(source.name()).hadFailure()) {
      doubt =
          ErrorCode.UNAVAILABLE.because(
              "some tables of its catalog could not be loaded, and a CoW table of it may be among them.");
    }
    int before = cows.size();
    for (TableName name : cowTables.candidatesOf(source)) {
      boolean isInScope = run.catalogs().scopes().covers(TableScopes.of(name));
      try {
        LoadedTable table = run.catalogs().get(name.catalog()).find(name);
        if (table == null || !CowTables.belongs(table, source)) {
          if (isInScope) {
            withoutCow.add(name);
          }
        } else if (isInScope) {
          withoutCow.remove(name);
          cows.computeIfAbsent(table.uuid(), uuid -> new CowErasure(run, table));
        } else {
          doubt =
              ErrorCode.FORBIDDEN.because(
                  "it has a CoW table outside the job's scopes. Erase with scopes that cover all its CoW tables.");
        }
      } catch (RuntimeException e) {
        TableFailure failure = TableFailure.of(e);
        doubt =
            failure
                .code()
                .because(
                    isInScope
                        ? "%s, which may be its CoW table, cannot be loaded: %s"
                            .formatted(name, failure.getMessage())
                        : "a CoW table of it, outside the job's scopes, cannot be loaded.");
      }
    }
    return cows.size() > before;
  }

  void deleteFilesOfDropped() {
    try {
      withoutCow.forEach(name -> formerCows.deleteFiles(name, formerCows.foldersOfMissing(name)));
    } catch (RuntimeException e) {
      doubt = TableFailure.of(e);
    }
  }

  /** The pins in the way that no table can need. */
  Set<String> ownerless(HistoryCheck check) {
    return formerCows.ownerless(
        check.pinsInTheWay().stream().filter(pin -> ownerOf(pin) == null).toList());
  }

  @Nullable CowErasure ownerOf(String pin) {
    return cows.values().stream().filter(cow -> cow.needs(pin)).findFirst().orElse(null);
  }
}
