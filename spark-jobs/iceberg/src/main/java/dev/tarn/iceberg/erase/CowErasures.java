package dev.tarn.iceberg.erase;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.cow.PinName;
import dev.tarn.iceberg.erase.check.HistoryCheck;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.TableScopes;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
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
      for (TableName name : withoutCow) {
        formerCows.deleteFiles(name, formerCows.foldersOfMissing(name));
        LoadedTable late = run.catalogs().get(name.catalog()).find(name);
        if (late != null && CowTables.belongs(late, run.baseline().source())) {
          throw ErrorCode.CONFLICT.because(
              "%s was created during the erasure. Erase again.".formatted(name));
        }
      }
    } catch (RuntimeException e) {
      doubt = TableFailure.of(e);
    }
  }

  /** The pins in the way that no table can need. */
  Set<String> ownerless(HistoryCheck check) {
    List<String> pins = new ArrayList<>(check.pinsInTheWay());
    pins.removeIf(pin -> ownerOf(pin) != null);
    // This comes before the search, which then shows any table that was created meanwhile.
    for (TableName name : pins.isEmpty() ? Set.<TableName>of() : withoutCow) {
      Set<String> coming = formerCows.stopFirstSyncs(name);
      pins.removeIf(pin -> coming.contains(requireNonNull(PinName.parse(pin)).table()));
    }
    return formerCows.ownerless(pins);
  }

  @Nullable CowErasure ownerOf(String pin) {
    return cows.values().stream().filter(cow -> cow.needs(pin)).findFirst().orElse(null);
  }
}
