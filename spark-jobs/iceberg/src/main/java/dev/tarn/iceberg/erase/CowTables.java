package dev.tarn.iceberg.erase;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.cow.FormerSources;
import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.cow.SyncMarker;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.catalog.TableSearch;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds the CoW tables of sources: the pairs that the service lists, and those that a search shows.
 */
final class CowTables {
  private final LakeCatalogs catalogs;
  private final List<KnownPair> known;
  private final Map<String, Search> searches = new HashMap<>();

  /**
   * What one catalog showed.
   *
   * @param origins for each CoW table, the uuids of its sources and the name of the present one
   * @param ids of all tables, as Tarn's files and pins carry them
   */
  record Search(
      Map<TableName, Set<String>> origins,
      Set<String> ids,
      boolean sawAllTables,
      boolean hadFailure) {}

  CowTables(LakeCatalogs catalogs, List<KnownPair> known) {
    this.catalogs = catalogs;
    this.known = known;
  }

  /** The names that may hold a CoW table of the source now. */
  Set<TableName> candidatesOf(LoadedTable source) {
    Set<TableName> names = new LinkedHashSet<>(knownOf(source));
    search(source.name())
        .origins()
        .forEach(
            (name, origins) -> {
              if (includes(origins, source)) {
                names.add(name);
              }
            });
    names.add(defaultNameOf(source));
    return names;
  }

  List<TableName> knownOf(LoadedTable source) {
    return known.stream()
        .filter(pair -> pair.source().key().equals(source.name().key()))
        .map(KnownPair::target)
        .toList();
  }

  static TableName defaultNameOf(LoadedTable source) {
    TableName name = source.name();
    return new TableName(name.catalog(), name.schema(), name.table() + SyncEntry.COW_SUFFIX);
  }

  /** Whether the table follows the source's name, or has a snapshot from it under any name. */
  static boolean belongs(LoadedTable table, LoadedTable source) {
    return includes(originsOf(table), source);
  }

  /** The job's one search of that table's catalog. */
  Search search(TableName near) {
    Search search = searches.get(near.catalog());
    if (search != null) {
      return search;
    }
    // A table that was dropped just as it was being loaded fails only once.
    Search first = searchAgain(near);
    return first.hadFailure() ? searchAgain(near) : first;
  }

  /** Call this before deleting what seems to belong to no table, since that may be a new one. */
  Search searchAgain(TableName near) {
    Map<TableName, Set<String>> origins = new TreeMap<>(Comparator.comparing(TableName::toString));
    Set<String> ids = new HashSet<>();
    TableSearch tables = new TableSearch(catalogs.get(near.catalog()), near);
    tables.first(
        table -> {
          ids.add(RunFiles.idOf(table));
          if (SourceTables.isMadeByTarn(table)) {
            origins.put(table.name(), originsOf(table));
          }
          return false;
        });
    Search search = new Search(origins, ids, tables.sawAllTables(), tables.hadFailure());
    searches.put(near.catalog(), search);
    return search;
  }

  private static boolean includes(Set<String> origins, LoadedTable source) {
    return origins.contains(source.uuid()) || origins.contains(source.name().key());
  }

  private static Set<String> originsOf(LoadedTable table) {
    if (!SourceTables.isMadeByTarn(table)) {
      return Set.of();
    }
    Set<String> origins = FormerSources.of(table.metadata());
    table.metadata().snapshots().stream()
        .flatMap(snapshot -> Stream.ofNullable(SyncMarker.of(snapshot)))
        .forEach(marker -> origins.add(marker.sourceUuid()));
    try {
      origins.add(requireNonNull(Ownership.of(table)).source().key());
    } catch (TableFailure damaged) {
      // Its snapshots tell whose it is, and only that source's erasure is to fail for it.
      return origins;
    }
    return origins;
  }
}
