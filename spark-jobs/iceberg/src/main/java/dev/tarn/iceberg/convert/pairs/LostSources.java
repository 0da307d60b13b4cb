package dev.tarn.iceberg.convert.pairs;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.TableScopes;
import dev.tarn.iceberg.table.catalog.TableSearch;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks for the new names of sources that are gone, by the uuids that their CoW tables record. */
public final class LostSources {
  private static final Logger LOG = LoggerFactory.getLogger(LostSources.class);

  /** For the whole job. A source that was dropped is looked for at every run of its schedule. */
  private static final int MAX_REQUESTS = 500;

  private final LakeCatalogs catalogs;
  private final SeenTables seen;
  private final AtomicInteger requestsLeft = new AtomicInteger(MAX_REQUESTS);
  private final Map<TableName, String> searched = new HashMap<>();

  public LostSources(LakeCatalogs catalogs, SeenTables seen) {
    this.catalogs = catalogs;
    this.seen = seen;
  }

  /** Whether the pair's CoW table has gone on with its source's new name. */
  public boolean isCarriedOn(TablePair pair) {
    SeenTables.Cow cow = cowOf(pair);
    return cow != null
        && pair.source().toString().equals(cow.formerName())
        && !cow.source().key().equals(pair.source().key());
  }

  /** Says where the source went, as the reason of a failure. Null if it is not found. */
  public synchronized @Nullable String whereIs(TablePair pair) {
    SeenTables.Cow cow = cowOf(pair);
    if (cow == null
        || cow.lastSource() == null
        || !(cow.source().key().equals(pair.source().key()) || isCarriedOn(pair))) {
      return null;
    }
    TableName found = find(cow.lastSource(), pair.source());
    if (found == null) {
      return requestsLeft.get() >= 0
          ? null
          : "it is gone, and the catalog is too large to search for it. If it was renamed, give the new name as morTable, with the cowTable %s. Otherwise drop that table."
              .formatted(pair.target());
    }
    return found.equals(pair.source()) || !catalogs.scopes().covers(TableScopes.of(found))
        ? null
        : "it was renamed to %s. To carry its CoW table on, give the entry %s. If a schedule synced the pair, add that entry to it."
            .formatted(found, entryFor(found, pair.target()));
  }

  /** The entry that syncs these two tables, as a request or a batch file has it. */
  static String entryFor(TableName source, TableName target) {
    ObjectNode entry =
        JsonNodeFactory.instance
            .objectNode()
            .put("catalog", source.catalog())
            .put("schema", source.schema().toString())
            .put("morTable", source.table());
    if (!target.catalog().equals(source.catalog())) {
      entry.put("cowCatalog", target.catalog());
    }
    if (!target.schema().equals(source.schema())) {
      entry.put("cowSchema", target.schema().toString());
    }
    return entry.put("cowTable", target.table()).toString();
  }

  private @Nullable TableName find(String uuid, TableName near) {
    seen.all().forEach(table -> searched.put(table.name(), table.uuid()));
    for (Map.Entry<TableName, String> table : searched.entrySet()) {
      if (table.getValue().equals(uuid) && table.getKey().catalog().equals(near.catalog())) {
        return table.getKey();
      }
    }
    LoadedTable found =
        new TableSearch(
                catalogs.get(near.catalog()), near, Set.copyOf(searched.keySet()), requestsLeft)
            .first(
                table -> {
                  searched.put(table.name(), table.uuid());
                  return table.uuid().equals(uuid);
                });
    return found == null ? null : found.name();
  }

  private SeenTables.@Nullable Cow cowOf(TablePair pair) {
    try {
      return seen.cow(pair.target());
    } catch (RuntimeException e) {
      LOG.info("Cannot load {}: {}", pair.target(), TableFailure.of(e).getMessage());
      return null;
    }
  }
}
