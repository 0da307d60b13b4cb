package dev.tarn.iceberg.lake;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An Iceberg catalog with no cache, addressed by Tarn's names. */
public final class LakeCatalog {
  /** How often a commit to a table that others write is tried. */
  public static final int COMMIT_ATTEMPTS = 60;

  private static final Logger LOG = LoggerFactory.getLogger(LakeCatalog.class);
  private static final RetryPolicy<Object> ON_CONFLICT =
      RetryPolicy.builder()
          .handle(CommitFailedException.class)
          .withMaxAttempts(COMMIT_ATTEMPTS)
          .withBackoff(Duration.ofMillis(10), Duration.ofSeconds(1))
          .withJitter(0.5)
          .build();

  private final Catalog catalog;

  LakeCatalog(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Repeats a load and commit for as long as other writers get in between. */
  public static <T> T retryingConflicts(Supplier<T> loadAndCommit) {
    return Failsafe.with(ON_CONFLICT).get(loadAndCommit::get);
  }

  /** The table as it is now, or null if the name holds no Iceberg table. */
  public @Nullable LoadedTable find(TableName name) {
    try {
      return catalog.loadTable(identifier(name)) instanceof BaseTable table
          ? new LoadedTable(name, table.operations(), table.operations().current())
          : null;
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return null;
    }
  }

  public LoadedTable load(TableName name) {
    LoadedTable table = find(name);
    if (table == null) {
      requireSchema(name.schema());
      throw ErrorCode.TABLE_NOT_FOUND.because("there is no Iceberg table " + name + ".");
    }
    return table;
  }

  /** The same table as it is now. One that was re-created meanwhile is another table. */
  public LoadedTable reload(LoadedTable table) {
    LoadedTable now = load(table.name());
    if (!now.uuid().equals(table.uuid())) {
      throw ErrorCode.CONFLICT.because(table.name() + " was re-created during the sync.");
    }
    return now;
  }

  public void requireSchema(Namespace schema) {
    if (catalog instanceof SupportsNamespaces schemas && !schemas.namespaceExists(levels(schema))) {
      throw ErrorCode.SCHEMA_NOT_FOUND.because(
          "the catalog %s has no schema %s.".formatted(catalog.name(), schema));
    }
  }

  public List<String> tables(Namespace schema) {
    requireSchema(schema);
    return names(catalog.listTables(levels(schema)));
  }

  public List<String> views(Namespace schema) {
    try {
      return catalog instanceof ViewCatalog views
          ? names(views.listViews(levels(schema)))
          : List.of();
    } catch (UnsupportedOperationException e) {
      // A JDBC catalog keeps views only in its newer database layout.
      return List.of();
    }
  }

  /**
   * Asks where a new table would lie and how to write there, and creates nothing. A catalog that
   * vends credentials per table gives them only this way.
   */
  public Table stage(TableName name, @Nullable String location) {
    requireSchema(name.schema());
    Schema placeholder = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    Catalog.TableBuilder builder = catalog.buildTable(identifier(name), placeholder);
    try {
      builder.withLocation(location);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.BAD_LOCATION.because(
          "the catalog takes no cowLocation (%s).".formatted(e.getMessage()));
    }
    try {
      if (!isView(name)) {
        return builder.createTransaction().table();
      }
    } catch (NoSuchIcebergTableException e) {
      LOG.debug("{} is not an Iceberg table", name, e);
    }
    throw ErrorCode.TARGET_TAKEN.because(
        name + " exists and was not made by Tarn. Choose another cowTable.");
  }

  /** Creates a table from a metadata file that has this uuid. */
  public void register(TableName name, String metadataLocation, String uuid) {
    try {
      catalog.registerTable(identifier(name), metadataLocation);
    } catch (AlreadyExistsException | CommitFailedException e) {
      LoadedTable found = find(name);
      if (found == null || !found.uuid().equals(uuid)) {
        throw e;
      }
    }
  }

  /**
   * Commits a change that adds a snapshot. A refusal is checked, because callers then delete the
   * snapshot's files, and a request that a proxy sent twice is refused the second time.
   */
  public void commitSnapshot(LoadedTable table, TableMetadata updated, long snapshotId) {
    try {
      table.commit(updated);
    } catch (CommitFailedException e) {
      if (reload(table).metadata().snapshot(snapshotId) == null) {
        throw e;
      }
    }
  }

  /** Takes the table out of the catalog. A purge could reach files that the source shares. */
  public void dropWithoutPurge(TableName name) {
    catalog.dropTable(identifier(name), false);
  }

  void close() {
    if (catalog instanceof Closeable closeable) {
      try {
        closeable.close();
      } catch (IOException | RuntimeException e) {
        LOG.warn("Cannot close the catalog {}", catalog.name(), e);
      }
    }
  }

  private boolean isView(TableName name) {
    try {
      return catalog instanceof ViewCatalog views && views.viewExists(identifier(name));
    } catch (UnsupportedOperationException e) {
      return false;
    }
  }

  private static List<String> names(List<TableIdentifier> identifiers) {
    return identifiers.stream().map(TableIdentifier::name).sorted().toList();
  }

  private static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(levels(name.schema()), name.table());
  }

  private static org.apache.iceberg.catalog.Namespace levels(Namespace schema) {
    return org.apache.iceberg.catalog.Namespace.of(schema.levels().toArray(String[]::new));
  }
}
