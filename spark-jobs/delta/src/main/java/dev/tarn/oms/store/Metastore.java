package dev.tarn.oms.store;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.oms.OmsTable;
import dev.tarn.contract.oms.SnapshotMode;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The engine's Hive metastore, if it has one. */
public record Metastore(SparkSession spark) {
  private static final String VIEW_OF = "tarn.oms.folder";

  // The watermark hides commits whose files a running or killed job has yet to write.
  private static final String VIEW =
      """
      SELECT f.data_path, f.puid, c.commit_version, c.commit_ts, c.commit_date, f.add_file, f.incarnation
      FROM %s f JOIN %s c ON c.puid = f.puid AND c.incarnation = f.incarnation
        AND c.commit_version >= f.added_version AND (f.is_live OR c.commit_version < f.removed_version)
      WHERE c.ingest_version <= (SELECT max(lastVersion) FROM %s WHERE tableName = %s)
      """;

  public boolean exists() {
    return spark.sharedState().conf().get("spark.sql.catalogImplementation", "").equals("hive");
  }

  public List<String> databases() {
    return VersionedCalls.get().databases(catalog());
  }

  public Path folderOf(String database) {
    return new Path(catalog().getDatabase(database).locationUri());
  }

  /** The tables and views of a database. */
  public List<MetastoreEntry> entriesOf(String database) {
    return new MetastoreClient(spark).entries(database);
  }

  public Optional<Path> folderOf(String database, String table) {
    return find(database, table).map(MetastoreEntry::folder);
  }

  /** Why the store's tables cannot get their names in this metastore, or null if they can. */
  @Nullable String obstacle(Store store, String database, Scopes scopes) {
    Scope needed = Scope.ofDatabase(database);
    if (!scopes.covers(needed)) {
      return "that needs the scope " + needed;
    }
    for (OmsTable table : OmsTable.values()) {
      if (find(database, store.name(table))
          .filter(entry -> !belongs(entry, store, table))
          .isPresent()) {
        return "the name %s.%s is another table's".formatted(database, store.name(table));
      }
    }
    return null;
  }

  /** Gives the store's tables their names, if there is a metastore and nothing is in the way. */
  public void register(Store store, String database, Scopes scopes, Consumer<String> warnings) {
    if (!exists()) {
      return;
    }
    String obstacle = obstacle(store, database, scopes);
    if (obstacle != null) {
      warnings.accept(
          "Cannot name the store's tables in the metastore: %s. Read them by path, under %s."
              .formatted(obstacle, store.folder()));
      return;
    }
    if (!catalog().databaseExists(database)) {
      spark.sql(
          "CREATE DATABASE IF NOT EXISTS `" + database + "` LOCATION " + literal(store.folder()));
    }
    if (store.snapshots() == SnapshotMode.NONE) {
      find(database, store.name(OmsTable.ACTION_SNAPSHOTS))
          .ifPresent(entry -> drop(database, entry));
    }
    for (OmsTable table : store.storedTables()) {
      if (freeName(store, database, table, false)) {
        create(
            "CREATE TABLE IF NOT EXISTS %s USING delta LOCATION %s"
                .formatted(name(store, database, table), literal(store.path(table))));
      }
    }
    if (store.snapshots() == SnapshotMode.VIEW
        && freeName(store, database, OmsTable.ACTION_SNAPSHOTS, true)) {
      create(
          "CREATE VIEW IF NOT EXISTS %s TBLPROPERTIES (%s = %s) AS %s"
              .formatted(
                  name(store, database, OmsTable.ACTION_SNAPSHOTS),
                  literal(VIEW_OF),
                  literal(store.folder()),
                  VIEW.formatted(
                      name(store, database, OmsTable.FILE_LIFETIMES),
                      name(store, database, OmsTable.COMMIT_INFO_SNAPSHOTS),
                      name(store, database, OmsTable.PROCESSED_HISTORY),
                      literal(store.name(OmsTable.FILE_LIFETIMES)))));
    }
  }

  void unregister(Store store, String database) {
    for (OmsTable table : exists() ? OmsTable.values() : new OmsTable[0]) {
      find(database, store.name(table))
          .filter(entry -> belongs(entry, store, table))
          .ifPresent(entry -> drop(database, entry));
    }
  }

  /** Whether the name is free, after dropping the entry of the other snapshot mode. */
  private boolean freeName(Store store, String database, OmsTable table, boolean forView) {
    Optional<MetastoreEntry> entry = find(database, store.name(table));
    if (entry.isPresent() && entry.get().isView() == forView) {
      return false;
    }
    entry.ifPresent(other -> drop(database, other));
    return true;
  }

  /** Runs a statement that creates a table or a view. */
  private void create(String statement) {
    new MetastoreClient(spark).prepareToCreate();
    spark.sql(statement);
  }

  // The tables are external, so this deletes no file.
  private void drop(String database, MetastoreEntry entry) {
    spark
        .sessionState()
        .catalog()
        .dropTable(new TableIdentifier(entry.name(), Option.apply(database)), true, false);
  }

  private static boolean belongs(MetastoreEntry entry, Store store, OmsTable table) {
    return store.folder().toString().equals(entry.properties().get(VIEW_OF))
        || store.path(table).equals(entry.folder());
  }

  private Optional<MetastoreEntry> find(String database, String table) {
    return catalog().databaseExists(database)
        ? new MetastoreClient(spark).entries(database, List.of(table)).stream().findFirst()
        : Optional.empty();
  }

  private ExternalCatalog catalog() {
    return spark.sharedState().externalCatalog();
  }

  private static String name(Store store, String database, OmsTable table) {
    return "`" + database + "`.`" + store.name(table) + "`";
  }

  private static String literal(Object text) {
    return "'" + text.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
