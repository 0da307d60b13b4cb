package dev.tarn.oms;

import dev.tarn.api.ApiException;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.oms.OmsSource;
import dev.tarn.contract.oms.SnapshotMode;
import dev.tarn.contract.oms.StoreLocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The declared stores. */
@Repository
public class Stores {
  private final JdbcClient jdbc;
  private final JsonRows rows;

  Stores(JdbcClient jdbc, JsonRows rows) {
    this.jdbc = jdbc;
    this.rows = rows;
  }

  /** What a driver is told of a declared store. */
  record Known(
      long id,
      SnapshotMode snapshots,
      List<OmsSource> sources,
      @Nullable String lakeId,
      long reportedThrough,
      List<String> tables) {}

  List<OmsStore> list() {
    return rows.list(OmsStore.class, "SELECT * FROM oms_store ORDER BY name", Map.of());
  }

  Optional<OmsStore> find(String name) {
    return rows
        .list(OmsStore.class, "SELECT * FROM oms_store WHERE name = :name", Map.of("name", name))
        .stream()
        .findFirst();
  }

  OmsStore get(String name) {
    return find(name).orElseThrow(() -> missing(name));
  }

  /** The store_id of the store's tables and commits. */
  public long id(String name) {
    return jdbc.sql("SELECT id FROM oms_store WHERE name = ?")
        .param(name)
        .query(Long.class)
        .optional()
        .orElseThrow(() -> missing(name));
  }

  Optional<Known> at(String engine, StoreLocation location) {
    return rows
        .list(
            Known.class,
            "SELECT *, ARRAY(SELECT path FROM oms_table WHERE store_id = id AND gone_at IS NULL) AS tables FROM oms_store WHERE engine = :engine AND folder = :folder",
            Map.of("engine", engine, "folder", folder(location)))
        .stream()
        .findFirst();
  }

  @Transactional
  OmsStore put(OmsStore store) {
    Map<String, Object> parameters =
        Map.of(
            "name",
            store.name(),
            "engine",
            store.engine(),
            "folder",
            folder(store.location()),
            "store",
            JsonRows.write(store));
    // A store that moves gets a new id, so that jobs on the old place no longer report into it.
    jdbc.sql("DELETE FROM oms_store WHERE name = :name AND folder <> :folder")
        .params(parameters)
        .update();
    try {
      jdbc.sql(
              """
              INSERT INTO oms_store (name, engine, base_location, db_name, folder, snapshots, sources, updated_by, updated_at)
              SELECT name, engine, base_location, db_name, :folder, snapshots, sources, updated_by, updated_at
              FROM json_populate_record(NULL::oms_store, :store::json)
              ON CONFLICT (name) DO UPDATE SET engine = excluded.engine, snapshots = excluded.snapshots,
                  sources = excluded.sources, updated_by = excluded.updated_by, updated_at = excluded.updated_at
              """)
          .params(parameters)
          .update();
    } catch (DuplicateKeyException e) {
      throw ApiException.conflict(
          "LOCATION_TAKEN",
          "Cannot save the store "
              + store.name()
              + ": another one lies at "
              + store.location().folder()
              + ". Choose another baseLocation or dbName.");
    }
    return get(store.name());
  }

  void delete(String name) {
    if (jdbc.sql("DELETE FROM oms_store WHERE name = ?").param(name).update() == 0) {
      throw missing(name);
    }
  }

  /**
   * One spelling for a store's place. With every root allowed, a path may have none that is normal.
   */
  static String folder(StoreLocation location) {
    try {
      return AllowedRoots.normalize(location.folder());
    } catch (IllegalArgumentException e) {
      return location.folder();
    }
  }

  private static ApiException missing(String name) {
    return ApiException.notFound("the store", name);
  }
}
