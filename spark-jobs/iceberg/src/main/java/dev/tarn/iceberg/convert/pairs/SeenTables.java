package dev.tarn.iceberg.convert.pairs;

import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.cow.ColumnChoice;
import dev.tarn.iceberg.convert.cow.FormerName;
import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.cow.ReplacedSources;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.ParsedMetadata;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one job has learned of tables before it syncs any. It keeps no metadata, so it can hold
 * thousands.
 */
public final class SeenTables {
  /**
   * One table. {@code cow} is null unless Tarn made it, and its properties have no {@code damage}.
   */
  record Seen(TableName name, String uuid, @Nullable Cow cow, @Nullable TableFailure damage) {}

  /**
   * What a CoW table says of its source.
   *
   * @param formerName that of the source before a rename, if the table was carried on
   * @param lastSource the source's uuid at the last sync
   * @param sources that uuid, and those of earlier sources whose columns it left out
   * @param storedLists those of the job's options whose list of columns it has
   */
  public record Cow(
      TableName source,
      @Nullable String formerName,
      @Nullable String lastSource,
      Set<String> sources,
      boolean choosesColumns,
      Set<PairOptions> storedLists) {}

  private final LakeCatalogs catalogs;
  private final List<PairOptions> lists;
  private final boolean verifies;
  private final Map<TableName, Optional<Seen>> tables = new ConcurrentHashMap<>();
  private final Map<String, List<String>> listings = new ConcurrentHashMap<>();

  public SeenTables(LakeCatalogs catalogs, List<PairOptions> ofEntries, boolean verifies) {
    this.verifies = verifies;
    this.catalogs = catalogs;
    this.lists = ofEntries.stream().filter(PairOptions::choosesColumns).distinct().toList();
  }

  /** Lists the schema, unless it has done so. */
  public List<String> tablesOf(String catalog, Namespace schema) {
    return listings.computeIfAbsent(
        Namespace.quote(catalog) + "." + schema, absent -> catalogs.get(catalog).tables(schema));
  }

  /** Loads the table, and leaves it for its sync. Null if the name holds no Iceberg table. */
  public @Nullable LoadedTable load(TableName name) {
    LakeCatalog catalog = catalogs.get(name.catalog());
    LoadedTable table = verifies ? catalog.find(name) : ParsedMetadata.find(catalog, name);
    if (table != null) {
      catalogs.recent().add(table);
    }
    tables.put(name, Optional.ofNullable(table).map(this::summary));
    return table;
  }

  /** Loads the table only if it has not been seen. */
  @Nullable Seen get(TableName name) {
    if (!tables.containsKey(name)) {
      load(name);
    }
    return tables.getOrDefault(name, Optional.empty()).orElse(null);
  }

  /** Null unless the name holds a CoW table. */
  public @Nullable Cow cow(TableName name) {
    Seen table = get(name);
    if (table != null && table.damage() != null) {
      throw table.damage();
    }
    return table == null ? null : table.cow();
  }

  Stream<Seen> all() {
    return tables.values().stream().flatMap(Optional::stream);
  }

  private Seen summary(LoadedTable table) {
    try {
      return new Seen(table.name(), table.uuid(), cowOf(table), null);
    } catch (TableFailure e) {
      return new Seen(table.name(), table.uuid(), null, e);
    }
  }

  private @Nullable Cow cowOf(LoadedTable table) {
    Ownership ownership = Ownership.of(table);
    String last = SourceTables.lastSourceOf(table);
    return ownership == null
        ? null
        : new Cow(
            ownership.source(),
            FormerName.of(table.metadata()),
            last,
            Stream.concat(Stream.ofNullable(last), ReplacedSources.of(table.metadata()).stream())
                .collect(Collectors.toUnmodifiableSet()),
            ColumnChoice.isIn(table.metadata()),
            lists.stream()
                .filter(list -> ColumnChoice.isStored(list, table.metadata()))
                .collect(Collectors.toUnmodifiableSet()));
  }
}
